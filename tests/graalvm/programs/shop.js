// Each function named hot… holds one thing for Seaglass to find, on the line whose comment names it.

/** @type {unknown} */
let kept;

/** @param {number} price */
function tax(price) {
  return price >> 3; // inlined
}

/** @param {number} price */
function hotInline(price) {
  return price + tax(price); // inlining
}

/** @type {((price: number) => number)[]} */
const discounts = [(p) => p - 1, (p) => p - 2, (p) => p - 3, (p) => p - 4, (p) => p - 5, (p) => p - 6];

/** @param {number} price */
function hotIndirect(price) {
  const discount = discounts[price % 6];
  return discount(price); // indirect
}

/** @param {number} depth @returns {number} */
function hotRecursive(depth) {
  if (depth <= 0) return 0;
  return 1 + hotRecursive(depth - 1); // recursive
}

/** @param {number} price */
function hotBoundary(price) {
  const exact = price + 0.5;
  return exact.toFixed(2); // boundary
}

/** @param {number} price */
function hotEscape(price) {
  const item = { price }; // escaping
  kept = item;
}

/** @param {number} price */
function hotRemoved(price) {
  const item = { price, count: 2 };
  return item.price * item.count;
}

/** @param {number} price */
function hotBox(price) {
  return price + 0.25; // box
}

/** @param {number[]} prices */
function hotLoop(prices) {
  let total = 0;
  for (let index = 0; index < prices.length; index++) {
    total += prices[index]; // loop
  }
  return total;
}

/** @param {number} price */
function hotDeopt(price) {
  const count = 2;
  return price * count; // deopt
}

function* hotGenerator() {
  for (let serial = 0; ; serial++) {
    yield serial; // generator
  }
}

function hotSpin() {
  let mixed = 0;
  for (let round = 0; round < 3000; round++) {
    mixed ^= round;
  }
  return mixed;
}

const serials = hotGenerator();
const prices = [3, 1, 4, 1, 5, 9, 2, 6];
for (let price = 0; price < 600; price++) {
  hotInline(price);
  hotIndirect(price);
  hotRecursive(8);
  hotBoundary(price);
  hotEscape(price);
  hotRemoved(price);
  hotBox(price);
  hotLoop(prices);
  hotDeopt(price);
  serials.next();
}
hotSpin();
hotDeopt(2 ** 30 | 0);
