// A recursive function: the compiler inlines it a few levels deep, and then leaves calls.

function fib(n) {
  if (n < 2) {
    return n;
  }
  return fib(n - 1) + fib(n - 2);
}

function main() {
  println(fib(22));
}
