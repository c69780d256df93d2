// good.sl with one more line, which makes one of its two objects escape.

function distance(log, steps) {
  sum = 0;
  i = 0;
  while (i < steps) {
    from = new();
    from.x = i;
    to = new();
    to.x = i * 3;
    log.last = to;
    sum = sum + to.x - from.x;
    i = i + 1;
  }
  return sum;
}

function main() {
  log = new();
  log.last = log;
  total = 0;
  round = 0;
  while (round < 3000) {
    total = total + distance(log, 10);
    round = round + 1;
  }
  println(total);
}
