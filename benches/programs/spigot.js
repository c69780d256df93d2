"use strict";
// The digits of pi from an unbounded spigot, on fractions of big integers.

function transform(q, r, t) {
  let self;
  self = {};
  self.q = q;
  self.r = r;
  self.t = t;
  return self;
}

function extract(state, x) {
  return (state.q * x + state.r) / state.t;
}

function consume(state, k) {
  let odd;
  odd = 2n * k + 1n;
  return transform(state.q * k, (state.q * 2n + state.r) * odd, state.t * odd);
}

function produce(state, digit) {
  return transform(state.q * 10n, (state.r - state.t * digit) * 10n, state.t);
}

function work() {
  let state, k, count, sum, digit;
  state = transform(1n, 0n, 1n);
  k = 0n;
  count = 0n;
  sum = 0n;
  while (count < 1200n) {
    k = k + 1n;
    state = consume(state, k);
    if (state.q <= state.r) {
      digit = extract(state, 3n);
      if (digit === extract(state, 4n)) {
        state = produce(state, digit);
        count = count + 1n;
        sum = sum + digit * count;
      }
    }
  }
  return sum;
}

require("./rounds.js")(work);
