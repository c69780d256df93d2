"use strict";
// The twin of atoms.enso.

class Tree {
  constructor(isRed, left, key, right) {
    this.isRed = isRed;
    this.left = left;
    this.key = key;
    this.right = right;
  }
}

const red = (left, key, right) => new Tree(true, left, key, right);
const black = (left, key, right) => new Tree(false, left, key, right);
const isRed = (tree) => tree !== null && tree.isRed;

function insert(tree, key) {
  const grown = grow(tree, key);
  return grown.isRed ? black(grown.left, grown.key, grown.right) : grown;
}

function grow(tree, added) {
  if (tree === null) return red(null, added, null);
  const { left, key, right } = tree;
  if (added < key) return tree.isRed ? red(grow(left, added), key, right) : balanceLeft(grow(left, added), key, right);
  if (key < added) return tree.isRed ? red(left, key, grow(right, added)) : balanceRight(left, key, grow(right, added));
  return tree;
}

function balanceLeft(left, key, right) {
  if (!isRed(left)) return black(left, key, right);
  const { left: first, right: second } = left;
  if (isRed(first)) return red(black(first.left, first.key, first.right), left.key, black(second, key, right));
  if (isRed(second)) return red(black(first, left.key, second.left), second.key, black(second.right, key, right));
  return black(left, key, right);
}

function balanceRight(left, key, right) {
  if (!isRed(right)) return black(left, key, right);
  const { left: first, right: second } = right;
  if (isRed(first)) return red(black(left, key, first.left), first.key, black(first.right, right.key, second));
  if (isRed(second)) return red(black(left, key, first), right.key, black(second.left, second.key, second.right));
  return black(left, key, right);
}

function sum(tree, depth) {
  if (tree === null) return 0;
  return sum(tree.left, depth + 1) + tree.key + (tree.isRed ? depth : 0) + sum(tree.right, depth + 1);
}

const [LITERAL, VARIABLE, SUM, PRODUCT, CHOICE] = [0, 1, 2, 3, 4];
const term = (kind, value, first, second, third) => ({ kind, value, first, second, third });

function evaluate(term, x) {
  switch (term.kind) {
    case LITERAL: return term.value;
    case VARIABLE: return x;
    case SUM: return (evaluate(term.first, x) + evaluate(term.second, x)) % 10007;
    case PRODUCT: return (evaluate(term.first, x) * evaluate(term.second, x)) % 10007;
    default: return evaluate(term.first, x) % 2 === 0 ? evaluate(term.second, x) : evaluate(term.third, x);
  }
}

function makeTerm(depth, seed) {
  if (depth === 0) return term(seed % 2 === 0 ? VARIABLE : LITERAL, seed, null, null, null);
  const part = (n) => makeTerm(depth - 1, (seed * 31 + n) % 1009);
  switch (seed % 3) {
    case 0: return term(SUM, 0, part(1), part(2), null);
    case 1: return term(PRODUCT, 0, part(1), part(2), null);
    default: return term(CHOICE, 0, part(1), part(2), part(3));
  }
}

function work() {
  let tree = null;
  for (let i = 0; i < 100000; i++) tree = insert(tree, (i * 7919) % 20011);
  const made = makeTerm(10, 1);
  let total = sum(tree, 0);
  for (let x = 0; x < 2000; x++) total += evaluate(made, x);
  return total;
}

require("./rounds.js")(work);
