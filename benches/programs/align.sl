// Dynamic programming: the edit distance of two sequences, and the best load of a knapsack.

function modulo(a, m) {
  return a - a / m * m;
}

function sequence(length, start, letters) {
  items = new();
  seed = start;
  i = 0;
  while (i < length) {
    seed = modulo(seed * 48271, 2147483647);
    items[i] = modulo(seed, letters);
    i = i + 1;
  }
  return items;
}

function least(a, b) {
  if (a < b) {
    return a;
  }
  return b;
}

function distance(first, second, length) {
  table = new();
  i = 0;
  while (i <= length) {
    row = new();
    j = 0;
    while (j <= length) {
      if (i == 0 || j == 0) {
        row[j] = i + j;
      } else {
        replaced = table[i - 1][j - 1];
        if (first[i - 1] != second[j - 1]) {
          replaced = replaced + 1;
        }
        row[j] = least(replaced, least(table[i - 1][j], row[j - 1]) + 1);
      }
      j = j + 1;
    }
    table[i] = row;
    i = i + 1;
  }
  return table[length][length];
}

function knapsack(weights, values, count, room) {
  best = sequence(room + 1, 1, 1);
  i = 0;
  while (i < count) {
    load = room;
    while (load > weights[i]) {
      taken = best[load - weights[i] - 1] + values[i];
      if (taken > best[load]) {
        best[load] = taken;
      }
      load = load - 1;
    }
    i = i + 1;
  }
  return best[room];
}

function work() {
  edits = distance(sequence(1200, 3, 4), sequence(1200, 5, 4), 1200);
  return edits + " " + knapsack(sequence(400, 7, 300), sequence(400, 9, 1000), 400, 20000);
}

// Output: "checksum <value>" once, then "round <n> <nanoseconds> ns" for each round.
function main() {
  round = 1;
  expected = 0;
  while (round <= 20) {
    start = nanoTime();
    result = work();
    elapsed = nanoTime() - start;
    if (round == 1) {
      expected = result;
      println("checksum " + result);
    }
    if (result != expected) {
      println("MISMATCH in round " + round + ": " + result);
    }
    println("round " + round + " " + elapsed + " ns");
    round = round + 1;
  }
}
