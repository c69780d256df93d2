// Code that the compiler has no trouble with: no function here should get advice.
const prices = new Int32Array(2000).map((_, i) => i % 97);

/** @param {number} n */
function square(n) {
  return n * n;
}

function sumOfSquares() {
  let total = 0;
  for (let i = 0; i < prices.length; i++) total = (total + square(prices[i])) | 0;
  return total;
}

function walk() {
  let total = 0;
  for (let i = 0; i < 2000; i++) {
    const point = { x: i, y: i + 1 };
    total = (total + point.x * point.y) | 0;
  }
  return total;
}

function batch() {
  let total = 0;
  for (let i = 0; i < 50; i++) total ^= sumOfSquares() + walk();
  return total;
}

const seconds = Number(Reflect.get(globalThis, "Java").type("java.lang.System").getenv("SECONDS_TO_RUN") ?? 10);
// In tenths, so that a wait for the compiler does not use up the time.
for (let tenths = 0; tenths < seconds * 10; tenths++) {
  const next = Date.now() + 100;
  while (Date.now() < next) batch();
}
