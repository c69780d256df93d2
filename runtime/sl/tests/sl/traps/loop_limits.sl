// The guard stands before the loop, and has to resume with every variable as it was there.
function trapSumsThatStartNearOverflow(x, y) {
  a = x + 0; b = y + 0; i = 0;
  while (i < 5) { a = a + 576460752303423488; b = b - i; i = i + 1; }
  return a + ":" + b;
}

function trapStateWithARemovedObject(x, y) {
  o = new(); o.sum = x + 0; o.self = o; i = 0;
  while (i < 4) { o.self.sum = o.sum + 3; i = i + 1; }
  return o.sum;
}

function trapInnerLoopEnteredAgain(x, y) {
  s = x + 0; n = 0;
  while (n != 3) {
    i = 0;
    while (i < 3) { s = s + 288230376151711744; i = i + 1; }
    n = n + 1;
  }
  return s;
}
