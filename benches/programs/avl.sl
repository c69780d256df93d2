// A balanced search tree, with keys put in and taken out at random.

function modulo(a, m) {
  return a - a / m * m;
}

function nothing() {}

function height(node) {
  if (node == nothing()) {
    return 0;
  }
  return node.height;
}

function measured(node) {
  left = height(node.left);
  right = height(node.right);
  if (left > right) {
    node.height = left + 1;
  } else {
    node.height = right + 1;
  }
  return node;
}

function rotateRight(node) {
  top = node.left;
  node.left = top.right;
  top.right = measured(node);
  return measured(top);
}

function rotateLeft(node) {
  top = node.right;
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
  if (node == nothing()) {
    leaf = new();
    leaf.key = key;
    leaf.left = nothing();
    leaf.right = nothing();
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
  if (node == nothing()) {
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
  if (node.right == nothing()) {
    return node.left;
  }
  least = node.right;
  while (least.left != nothing()) {
    least = least.left;
  }
  node.key = least.key;
  node.right = remove(node.right, least.key);
  return balanced(node);
}

function sum(node) {
  if (node == nothing()) {
    return 0;
  }
  return sum(node.left) + node.key + sum(node.right);
}

function work() {
  root = nothing();
  seed = 7;
  i = 0;
  while (i < 150000) {
    seed = modulo(seed * 48271, 2147483647);
    key = modulo(seed, 20000);
    if (modulo(i, 3) == 2) {
      root = remove(root, key);
    } else {
      root = insert(root, key);
    }
    i = i + 1;
  }
  return sum(root) + " " + height(root);
}

// Output: "checksum <value>" once, then "round <n> <nanoseconds> ns" for each round.
function main() {
  round = 1;
  expected = 0;
  while (round <= 20) {
    start = nanoTime();
    result = work();
    elapsed = nanoTime() - start;
    if (round == 1) {
      expected = result;
      println("checksum " + result);
    }
    if (result != expected) {
      println("MISMATCH in round " + round + ": " + result);
    }
    println("round " + round + " " + elapsed + " ns");
    round = round + 1;
  }
}
