// Once compiled, `spin` is one loop with no call and no safepoint in it. A sampler that
// waits for either cannot tell `costly` from `cheap`. Try: seaglass run --cpusampler
function costly(x) {
  x = 2000000000 / (x + 3);
  x = 2000000000 / (x + 5);
  x = 2000000000 / (x + 7);
  return 2000000000 / (x + 9);
}

function cheap(x) {
  return x + 1;
}

function spin(rounds) {
  x = 1;
  while (rounds > 0) {
    x = cheap(costly(x));
    rounds = rounds - 1;
  }
  return x;
}

function main() {
  println(spin(50000000));
}
