"use strict";
// A balanced search tree, with keys put in and taken out at random.

function height(node) {
  if (node === null) {
    return 0;
  }
  return node.height;
}

function measured(node) {
  const left = height(node.left);
  const right = height(node.right);
  if (left > right) {
    node.height = left + 1;
  } else {
    node.height = right + 1;
  }
  return node;
}

function rotateRight(node) {
  const top = node.left;
  node.left = top.right;
  top.right = measured(node);
  return measured(top);
}

function rotateLeft(node) {
  const top = node.right;
  node.right = top.left;
  top.left = measured(node);
  return measured(top);
}

function lean(node) {
  return height(node.left) - height(node.right);
}

function balanced(node) {
  if (lean(node) > 1) {
    if (lean(node.left) < 0) {
      node.left = rotateLeft(node.left);
    }
    return rotateRight(node);
  }
  if (lean(node) + 1 < 0) {
    if (lean(node.right) > 0) {
      node.right = rotateRight(node.right);
    }
    return rotateLeft(node);
  }
  return measured(node);
}

function insert(node, key) {
  if (node === null) {
    const leaf = {};
    leaf.key = key;
    leaf.left = null;
    leaf.right = null;
    leaf.height = 1;
    return leaf;
  }
  if (key < node.key) {
    node.left = insert(node.left, key);
  } else {
    if (key > node.key) {
      node.right = insert(node.right, key);
    }
  }
  return balanced(node);
}

function remove(node, key) {
  if (node === null) {
    return node;
  }
  if (key < node.key) {
    node.left = remove(node.left, key);
    return balanced(node);
  }
  if (key > node.key) {
    node.right = remove(node.right, key);
    return balanced(node);
  }
  if (node.right === null) {
    return node.left;
  }
  let least = node.right;
  while (least.left !== null) {
    least = least.left;
  }
  node.key = least.key;
  node.right = remove(node.right, least.key);
  return balanced(node);
}

function sum(node) {
  if (node === null) {
    return 0;
  }
  return sum(node.left) + node.key + sum(node.right);
}

function work() {
  let root = null;
  let seed = 7;
  let i = 0;
  while (i < 150000) {
    seed = ((seed * 48271) % 2147483647);
    const key = ((seed) % 20000);
    if (((i) % 3) === 2) {
      root = remove(root, key);
    } else {
      root = insert(root, key);
    }
    i++;
  }
  return sum(root) + " " + height(root);
}

require("./rounds.js")(work);
