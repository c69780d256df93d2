// Five functions that are slow, each for one reason. A comment names the line to blame.

function manyShapes(parcels) {
  total = 0;
  i = 0;
  while (i < 2000) {
    total = total + parcels[i].weight; // shapes
    i = i + 1;
  }
  return total;
}

function bigNumbers(unused) {
  hash = 1;
  i = 0;
  while (i < 2000) {
    hash = (hash + i) * 4611686018427387 / 4611686018427; // big
    if (hash > 1000000000) { hash = 1000000; }
    i = i + 1;
  }
  return hash;
}

function keepsHistory(owner) {
  owner.history = 0;
  i = 0;
  while (i < 2000) {
    step = new(); // escapes
    step.number = i;
    step.earlier = owner.history;
    owner.history = step;
    i = i + 1;
  }
}

function sparseTable(unused) {
  table = new();
  i = 0;
  while (i < 2000) {
    table[i * 1000003] = i; // sparse
    i = i + 1;
  }
}

function freshCode(unused) {
  defineFunction("function sum() { t = 0; i = 0; while (i < 300) { t = t + i; i = i + 1; } return t; }"); // fresh
  return sum();
}

// Its first property gives a parcel one of six shapes.
function parcel(number) {
  made = new();
  kind = number - number / 6 * 6;
  if (kind == 0) { made.a = 0; }
  if (kind == 1) { made.b = 0; }
  if (kind == 2) { made.c = 0; }
  if (kind == 3) { made.d = 0; }
  if (kind == 4) { made.e = 0; }
  made.weight = number;
  return made;
}

// Each gets the same time, so that none hides behind another.
function forAWhile(work, argument) {
  end = nanoTime() + 20000000;
  while (nanoTime() < end) { work(argument); }
}

function main() {
  parcels = new();
  i = 0;
  while (i < 2000) {
    parcels[i] = parcel(i);
    i = i + 1;
  }
  round = 0;
  while (round < 30) {
    forAWhile(manyShapes, parcels);
    forAWhile(bigNumbers, 0);
    forAWhile(keepsHistory, new());
    forAWhile(sparseTable, 0);
    forAWhile(freshCode, 0);
    round = round + 1;
  }
  println("done");
}
