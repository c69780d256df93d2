// A quotient's range holds in its branch alone, though its replacement is shared.
function trapRangeOfASharedQuotient(x, y) {
  a = 0;
  if (x < 4 && x >= 0) { a = (x / 2 + 1) * 3 + 1; }
  if ((x / 2 + 1) * 3 + 1 > 9) { return a + 1; }
  return a;
}

function least(a, b) { if (a < b) { return a; } return b; }

// The same for a phi that loses an input.
function trapRangeOfAPhiThatGoes(x, y) {
  a = 0;
  if (x < 3) { a = least(x, 5) + 1; }
  if (x + 1 > 4) { return a + 1; }
  return a;
}

function trapLeastIntegerOverMinusOne(x, y) {
  if (y == 0) { return x / (0 - 1) * (0 - 1); }
  return x / y * y;
}

function trapDivisibility(x, y) {
  return (x / 4 * 4 == x) + " " + (x / 4 * 4 == y) + " " + (x / (0 - 4) * (0 - 4) == x) + " " + (x / 4 * 2 == x);
}

function trapIdentities(x, y) { return (x - x) + (0 - y) * 1 + x * 0 + (0 - 0) / (y * 2 + 1); }

function not(b) { return b == (1 == 0); }

// Jumps are threaded through booleans that are also kept, negated and compared.
function trapBooleansThatAreKept(x, y) {
  b = x < y && y < 3;
  c = not(b) || x == 0;
  if (not(c) == b) { if (b) { return c; } return not(not(c)); }
  return b + " " + c;
}

// The merge that gives `b` is threaded away, though a later phi, which nothing uses, names it.
function trapThreadedPhiWithADeadUse(x, y) {
  r = x + y;
  b = x < 1 && y < 1;
  if (b) { r = 1; } else { b = 0; r = 2; }
  return r;
}
