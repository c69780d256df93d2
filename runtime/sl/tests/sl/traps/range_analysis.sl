// A fact from the end of an inner loop is not about the rounds before it.
function trapSumFromAnInnerLoop(x, y) {
  s = 0; i = 0;
  while (i < 3) {
    j = 1; p = 0;
    while (j != 0) { p = s + j; if (j == 1 && x != 1) { j = x; } else { j = 0; } }
    s = p; i = i + 1;
  }
  return s / 7;
}

// The same for a counter: it seems to rise in each round, and so to limit the rounds.
function trapCounterFromAnInnerLoop(x, y) {
  s = 0; i = 0; left = 9;
  while (i < 2 && left != 0) {
    j = 2; next = i + 1;
    while (j != 1) { next = i + j; if (j == 2) { j = 0; } else { j = 1; } }
    i = next; s = s + 500000000; left = left / 2 + left / 3;
    if (s > 1900000000) { s = s + 1000000000; }
  }
  return s / 7 + x;
}

function trapDifferenceFromALoopThatEndsOnData(x, y) {
  s = 5; i = 3;
  while (i > 0) {
    j = x; p = s;
    while (j != 0) { p = s - j; j = j / 4294967296; }
    s = p; i = i - 1;
  }
  return s / 3;
}

// The term's range is narrower on the side that goes round than on the side that added it.
function trapTermBoundedOnOneSide(x, y) {
  s = 0; i = 0;
  while (i < 4) { if (x < 3) { s = s + 1; } else { s = s + x; } i = i + 1; }
  return s / 5;
}

// A counter that may stand still limits nothing.
function trapCounterThatStandsStill(x, y) {
  s = 0; i = 0; once = 1;
  while (i < 2) { s = s + 1000000000; if (once == 1) { once = 0; } else { i = i + 1; } }
  return s / 7 + y;
}

function trapSumThatIsItsOwnTerm(x, y) {
  s = 536870912; i = 0;
  while (i < 4) { s = s + s; i = i + 1; }
  return s / 3 + x;
}

function trapCounterThatPassesTheGreatestInteger(x, y) {
  i = x; n = 0;
  while (i <= y && n < 3) { i = i + 1; n = n + 1; }
  return i;
}

function trapVariablesThatSwap(x, y) {
  a = 1; b = x; i = 0;
  while (i < 3) { c = a; a = b + 1; b = c; i = i + 1; }
  return a / 2 - b / 2;
}

function trapWhatADivisionLeaves(x, y) {
  if (y == 0) { return 0; }
  r = x - x / y * y;
  if (r < 0) { return r - 1; }
  return r / 3 + (y - x / y * y);
}

function trapInequalityAtTheEndOfARange(x, y) {
  if (x >= 0 && x != 0 && y <= 0 && y != 0) { return (x - 1) / (0 - y) + (y + 1) / 2; }
  return x - y;
}

// Dividing by one makes no node, and still takes the place of one whose range was narrowed.
function trapQuotientThatIsItsDividend(x, y) {
  s = 0;
  if (x < 3) { s = y / 1 * (0 - 1); }
  return s + y / 1 * (0 - 1) + y / 1 * (0 - 1);
}
