// A program to try the debugger on. Its loop gets hot, `point` and `lengthSquared` are inlined
// into it, and no point is ever allocated. Try a breakpoint on line 13 with `p.x == 150000`.

function point(x, y) {
  self = new();
  self.x = x;
  self.y = y;
  return self;
}

function lengthSquared(p) {
  squared = p.x * p.x + p.y * p.y;
  return squared;
}

function sumOfSquares(count) {
  sum = 0;
  i = 0;
  while (i < count) {
    sum = sum + lengthSquared(ensureVirtualized(point(i, 1)));
    i = i + 1;
  }
  return sum;
}

function main() {
  count = 200000;
  sum = sumOfSquares(count);
  println("The sum is " + sum);
}
