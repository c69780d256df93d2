// Five functions that are slow, each for one reason. A comment names the line to blame.
const ROUNDS = 2000;

/** @type {{ weight: number }[]} */
const shapes = [];
for (let i = 0; i < ROUNDS; i++) {
  shapes.push({ ["tag" + (i % 24)]: i, weight: i % 7 });
}

function manyShapes() {
  let total = 0;
  for (let i = 0; i < ROUNDS; i++) {
    total += shapes[i].weight; // shapes
  }
  return total;
}

function bigNumbers() {
  let hash = 1n;
  for (let i = 0; i < ROUNDS; i++) {
    hash = (hash * 6364136223846793005n) % 170141183460469231731687303715884105727n; // big
  }
  return hash;
}

/** @type {unknown} */
let history = null;
function keepsHistory() {
  history = null;
  for (let i = 0; i < ROUNDS; i++) {
    history = { step: i, earlier: history }; // escapes
  }
}

/** @param {number} n */
function checked(n) {
  if (n % 4 === 0) throw new RangeError("a multiple of four"); // thrown
  return n;
}

function throwsOften() {
  let failures = 0;
  for (let i = 0; i < ROUNDS; i++) {
    try {
      checked(i);
    } catch {
      failures++;
    }
  }
  return failures;
}

let made = 0;
function freshCode() {
  const sum = new Function(`let t = ${made++}; for (let i = 0; i < 300; i++) t += i % 7; return t;`); // fresh
  return sum();
}

// Each gets the same time, so that none hides behind another.
const seconds = Number(Reflect.get(globalThis, "Java").type("java.lang.System").getenv("SECONDS_TO_RUN") ?? 10);
for (let tenths = 0; tenths < seconds * 10; tenths++) {
  for (const work of [manyShapes, bigNumbers, keepsHistory, throwsOften, freshCode]) {
    const next = Date.now() + 20;
    while (Date.now() < next) work();
  }
}
