// Conway's Life on a torus, with two boards that swap.

function board(size) {
  rows = new();
  y = 0;
  while (y < size) {
    row = new();
    x = 0;
    while (x < size) {
      row[x] = 0;
      x = x + 1;
    }
    rows[y] = row;
    y = y + 1;
  }
  return rows;
}

function wrapped(index, size) {
  if (index < 0) {
    return index + size;
  }
  if (index >= size) {
    return index - size;
  }
  return index;
}

function neighbours(cells, size, x, y) {
  count = 0 - cells[y][x];
  dy = 0 - 1;
  while (dy <= 1) {
    dx = 0 - 1;
    while (dx <= 1) {
      count = count + cells[wrapped(y + dy, size)][wrapped(x + dx, size)];
      dx = dx + 1;
    }
    dy = dy + 1;
  }
  return count;
}

function step(from, to, size) {
  alive = 0;
  y = 0;
  while (y < size) {
    x = 0;
    while (x < size) {
      count = neighbours(from, size, x, y);
      if (count == 3 || count == 2 && from[y][x] == 1) {
        to[y][x] = 1;
        alive = alive + 1;
      } else {
        to[y][x] = 0;
      }
      x = x + 1;
    }
    y = y + 1;
  }
  return alive;
}

function work() {
  size = 120;
  from = board(size);
  to = board(size);
  i = 0;
  while (i < 5000) {
    place = i * i * 31 + i * 7;
    place = place - place / 14389 * 14389;
    from[place / size][place - place / size * size] = 1;
    i = i + 1;
  }
  total = 0;
  i = 0;
  while (i < 100) {
    total = total + step(from, to, size);
    older = from;
    from = to;
    to = older;
    i = i + 1;
  }
  return total;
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
