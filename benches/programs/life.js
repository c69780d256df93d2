"use strict";
// Conway's Life on a torus, with two boards that swap.

function board(size) {
  let rows, y, row, x;
  rows = [];
  y = 0;
  while (y < size) {
    row = [];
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
  let count, dy, dx;
  count = 0 - cells[y][x];
  dy = -1;
  while (dy <= 1) {
    dx = -1;
    while (dx <= 1) {
      count = count + cells[wrapped(y + dy, size)][wrapped(x + dx, size)];
      dx = dx + 1;
    }
    dy = dy + 1;
  }
  return count;
}

function step(from, to, size) {
  let alive, y, x, count;
  alive = 0;
  y = 0;
  while (y < size) {
    x = 0;
    while (x < size) {
      count = neighbours(from, size, x, y);
      if (count === 3 || count === 2 && from[y][x] === 1) {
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
  let size, from, to, i, place, total, older;
  size = 120;
  from = board(size);
  to = board(size);
  i = 0;
  while (i < 5000) {
    place = i * i * 31 + i * 7;
    place = place % 14389;
    from[(place / size) | 0][place % size] = 1;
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

require("./rounds.js")(work);
