// The side that is not meant overflows, or divides what its rule does not cover.
function trapOverflowOnTheOtherSide(x, y) {
  r = y;
  if (y < 1) { r = x + x; }
  return r;
}

function trapProductOnTheOtherSide(x, y) {
  r = 0;
  if (x < 1) { r = y * y; } else { r = x - 1; }
  return r;
}

function trapUnsignedQuotientOfANegative(x, y) {
  r = 0;
  if (x > 0) { r = x / 3; } else { r = 0 - x; }
  return r;
}

function trapChoiceThatIsTestedAgain(x, y) {
  a = 2; b = y;
  if (x < y) { a = 1; b = x; }
  if (a == 1) { return b; }
  return b - a;
}
