function box(v) { o = new(); o.v = v; return o; }
function either(c, a, b) { if (c) { return a; } return b; }

// An element makes an object real.
function real(o) { o[0] = 0; return o; }

function trapStoreThroughAnAlias(x, y) {
  a = real(box(1)); b = either(x < y, a, real(box(2)));
  first = a.v; b.v = x;
  return first + ":" + a.v;
}

function trapStoreLaterInTheLoop(x, y) {
  a = real(box(x)); b = either(x < y, a, real(box(2))); s = 0; i = 0;
  while (i < 3) { s = s + a.v; j = 0; while (j < i) { b.v = y; j = j + 1; } i = i + 1; }
  return s;
}

function trapShapeThatGrowsThroughAnAlias(x, y) {
  a = real(box(1)); b = either(x < y, a, real(box(2)));
  b.first = x; a.second = y; b.first = b.first + 1;
  return a.second + ":" + b.first + ":" + a.v;
}

function trapFieldWrittenByAComputedKey(x, y) {
  a = real(box(1)); first = a.v; a[either(x < y, "v", "w")] = y;
  return first + ":" + a.v;
}

function trapIndicesThatAreEqual(x, y) {
  a = real(new()); a[1] = 1; i = either(x < y, 0, 1);
  a[0] = x; a[i] = y;
  return a[0] + ":" + a[1];
}

function trapElementsThatMove(x, y) {
  a = real(new()); a[0] = x; first = a[0]; a[either(x < y, 1, 9)] = 1; a[0] = y;
  return first + ":" + a["0"] + ":" + a[0];
}

function trapKeyAtEveryBoundary(x, y) { a = real(new()); a[x] = 1; a[y] = 2; return a[x] + a[0]; }
