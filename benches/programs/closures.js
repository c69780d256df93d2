"use strict";
// The twin of closures.enso.

const add = (a) => (b) => a + b;
const twice = (f) => (x) => f(f(x));
const andThen = (f, g) => (x) => g(f(x));

function fold(count, total, f) {
  for (let i = 0; i < count; i++) total = f(total, i);
  return total;
}

function pipeline(count) {
  return fold(count, 0, (total, i) => {
    const step = andThen(andThen(add(i), twice((x) => (x * 3) % 1009)), (x) => x + 7);
    return (total + step(total)) % 1000003;
  });
}

function formula(depth, seed) {
  if (depth === 0) return seed % 2 === 0 ? (x) => x : () => seed;
  const left = formula(depth - 1, (seed * 31 + 1) % 1009);
  const right = formula(depth - 1, (seed * 31 + 2) % 1009);
  switch (seed % 3) {
    case 0: return (x) => (left(x) + right(x)) % 10007;
    case 1: return (x) => (left(x) * right(x)) % 10007;
    default: return (x) => right(left(x) + 1);
  }
}

function fibonacci(n, next) {
  return n < 2 ? next(n) : fibonacci(n - 1, (a) => fibonacci(n - 2, (b) => next(a + b)));
}

function work() {
  const f = formula(9, 1);
  const applied = fold(1000, 0, (total, x) => total + f(x));
  const continued = fold(500, 0, (total, i) => total + fibonacci(12, (x) => x + i));
  return pipeline(1000000) + applied + continued;
}

require("./rounds.js")(work);
