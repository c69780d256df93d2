// Peeling and unrolling give each way out several sources.
function trapManyWaysOut(x, y) {
  i = 0; last = 0;
  while (i < 5) {
    i = i + 1;
    if (i == x) { break; }
    if (i == y) { continue; }
    last = i * 2;
    if (last == x + y) { return 0 - last; }
  }
  return i * 100 + last;
}

function trapQuotientUsedPastItsLoop(x, y) {
  n = x; d = 3;
  while (1 == 1) { q = n / d; if (q < 2) { return n - q * d; } n = q; d = d * 256; }
}

// The guard and the load of a loop that never runs must not leave it.
function trapInvariantsOfALoopThatNeverRuns(x, y) {
  o = new(); o.v = 7; s = 0; i = 0;
  if (y <= 0) { o = y; }
  while (i < y && i < 3) { s = s + o.v / y; i = i + 1; }
  return s;
}

function trapEveryNumberOfRounds(x, y) {
  a = x; b = y; n = x - x / 7 * 7;
  while (n > 0) { c = a; a = b; b = c; n = n - 1; }
  return a + ":" + b;
}

function trapUnboxedVariableThatOverflows(x, y) {
  a = x + 0; i = 0;
  while (i != 6) { a = a - y; i = i + 1; }
  return a;
}
