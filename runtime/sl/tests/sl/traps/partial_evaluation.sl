function counter() { o = new(); o.n = 0; return o; }
function next(o, v) { o.n = o.n + 1; return v; }

// Whichever operation overflows, no effect before it may be repeated or lost.
function trapEffectsAmongOperands(x, y) {
  o = counter();
  r = next(o, x) + next(o, y) * next(o, x) - next(o, next(o, y) + y);
  return r + ":" + o.n;
}

function trapAssignmentsAmongOperands(x, y) { return x + (x = y) * (y = x + 1) - x + ":" + y; }

function trapShortCircuits(x, y) {
  o = counter();
  b = next(o, x + x) < y && next(o, y * y) > 3 || next(o, x - y) == 0;
  return b + ":" + o.n;
}

function firstAbove(o, start, bound) {
  while (o.n < 3) { if (next(o, start = start + start) > bound) { return start; } }
  return 0;
}

function trapReturnFromAnInlinedLoop(x, y) {
  o = counter();
  return (x - 1) + firstAbove(o, x, y) + ":" + o.n;
}

function second(a, b) { return b; }

function trapMissingAndExtraArguments(x, y) {
  o = counter();
  return second(x + y) + ":" + second(x, y, next(o, x * y)) + ":" + o.n;
}

function trapFramesSeenFromInside(x, y) {
  o = counter(); sum = x + y;
  if (x == y) { return second(o = 0, stacktrace()); }
  return sum;
}

// The builtin writes a variable of its caller, whose old value is still an operand.
function trapVariableWrittenFromOutside(x, y) {
  hello = x; seen = ""; i = 0;
  while (i < 3) {
    if (i < y) { seen = seen + hello + second(helloEqualsWorld(), hello); }
    seen = seen + hello; hello = x + i; i = i + 1;
  }
  return seen;
}

function appendOne(o) { o.n = o.n * 10 + 1; }
function appendTwo(o) { o.n = o.n * 10 + 2; }
function appendThree(o) { o.n = o.n * 10 + 3; }
function often(o) { appendOne(o); }
function always(o) { appendTwo(o); }
function seldom(o) { appendThree(o); }

function appendSome(o, first, last) {
  if (second(0, first)) { often(o); }
  always(o);
  if (second(0, last)) { seldom(o); }
  return o.n;
}

// Once the branches fold, three calls share a block, and the middle one is the first to be inlined.
function trapCallsInlinedOutOfOrder(x, y) {
  return appendSome(counter(), x < 3, x < 0) + ":" + appendSome(counter(), 0 < 1, 0 < 1);
}
