// The digits of pi from an unbounded spigot, on fractions of big integers.

function transform(q, r, t) {
  self = new();
  self.q = q;
  self.r = r;
  self.t = t;
  return self;
}

function extract(state, x) {
  return (state.q * x + state.r) / state.t;
}

function consume(state, k) {
  odd = 2 * k + 1;
  return transform(state.q * k, (state.q * 2 + state.r) * odd, state.t * odd);
}

function produce(state, digit) {
  return transform(state.q * 10, (state.r - state.t * digit) * 10, state.t);
}

function work() {
  state = transform(1, 0, 1);
  k = 0;
  count = 0;
  sum = 0;
  while (count < 1200) {
    k = k + 1;
    state = consume(state, k);
    if (state.q <= state.r) {
      digit = extract(state, 3);
      if (digit == extract(state, 4)) {
        state = produce(state, digit);
        count = count + 1;
        sum = sum + digit * count;
      }
    }
  }
  return sum;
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
