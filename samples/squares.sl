// A short program to try coverage and the Insight scripts on. Some of it never runs.

function square(n) {
  return n * n;
}

function unused(a) {
  return a + 1;
}

function main() {
  total = 0;
  i = 0;
  while (i < 3) {
    total = total + square(i);
    i = i + 1;
  }
  if (total > 100) { println("big"); }
  println("total " + total);
}
