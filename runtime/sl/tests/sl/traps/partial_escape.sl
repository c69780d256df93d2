function box(v) { o = new(); o.v = v; return o; }

function trapObjectUnderTwoNames(x, y) {
  a = box(x); b = a;
  if (x < y) { b = box(y); }
  b.v = b.v + 1;
  return a.v + ":" + (a == b);
}

function trapObjectsThatSwap(x, y) {
  a = box(x); b = box(y); first = a; i = 0;
  while (i < 3) { c = a; a = b; b = c; a.v = a.v + 1; i = i + 1; }
  return first.v + ":" + (first == a) + ":" + b.v;
}

function trapObjectOfTheRoundBefore(x, y) {
  now = box(x); before = now; same = 0; i = 0;
  while (i < 3) { if (now == before) { same = same + 1; } before = now; if (i < y) { now = box(now.v + 1); } i = i + 1; }
  return same + ":" + before.v + ":" + now.v;
}

function trapChainThatGrows(x, y) {
  head = box(0); i = 0;
  while (i < 3) { head = box(head); i = i + 1; }
  head.v.v.v.v = x;
  return head.v.v.v.v + y;
}

// An overflow rebuilds a cycle, and an object with more fields than its cell holds.
function trapCycleRebuiltHalfway(x, y) {
  a = box(x); a.b = 1; a.c = 2; a.d = 3; a.e = 4; a.other = box(a); a.g = y;
  a.other.v.v = a.v * a.g;
  if (x < y) { a.other[0] = a; }
  return a.v + ":" + (a.other.v == a) + ":" + a.e;
}

function trapEscapeInOneRoundOfAnInnerLoop(x, y) {
  kept = box(0); kept[0] = kept; a = box(x); i = 0;
  while (i < 2) {
    j = 0;
    while (j < 2) { if (i + j == y) { kept[0] = a; } a.v = a.v + 1; j = j + 1; }
    a = box(a.v); i = i + 1;
  }
  return kept[0].v + ":" + a.v;
}
