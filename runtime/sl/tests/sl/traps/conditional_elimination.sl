// A kind only reaches the variable in a late round, by way of another variable.
function trapKindThatArrivesLate(x, y) {
  a = 1; b = 2; c = x; i = 0;
  while (i < 3) { a = b; b = c; c = "text"; i = i + 1; }
  return a + y;
}

function nothing() {}

function trapKindFromIdentity(x, y) {
  a = x; b = y;
  if (x < 0) { a = nothing(); }
  if (y < 0) { b = nothing(); }
  if (a == b) { return isNull(b); }
  if (isNull(a)) { return isNull(b); }
  return b + "" + a;
}

// That not both are small says nothing of either.
function trapOneOfTwoIsBig(x, y) { s = x + y; return (x - 1) + (y - 1) - s; }

// A test of the last round's value is not one of this round's.
function trapTestOfAnEarlierRound(x, y) {
  now = x; before = y; n = 0; i = 0;
  while (i < 3) { if (now < 2) { if (before < 2) { n = n + 1; } } before = now; now = 1 - now; i = i + 1; }
  return n;
}
