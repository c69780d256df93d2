// Code that the compiler has no trouble with: no function here should get advice.

function square(n) {
  return n * n;
}

function sumOfSquares(prices) {
  total = 0;
  i = 0;
  while (i < 2000) {
    total = total + square(prices[i]);
    i = i + 1;
  }
  return total;
}

function walk() {
  total = 0;
  i = 0;
  while (i < 2000) {
    point = new();
    point.x = i;
    point.y = i + 1;
    total = total + point.x * point.y;
    i = i + 1;
  }
  return total;
}

function main() {
  prices = new();
  i = 0;
  while (i < 2000) {
    prices[i] = i - i / 97 * 97;
    i = i + 1;
  }
  total = 0;
  end = nanoTime() + 1000000000;
  while (nanoTime() < end) { total = sumOfSquares(prices) + walk(); }
  println(total);
}
