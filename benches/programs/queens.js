"use strict";
// Backtracking: counts the ways to place queens, and tours of a knight on a small board.

function filled(size, value) {
  const items = [];
  let i = 0;
  while (i < size) {
    items[i] = value;
    i++;
  }
  return items;
}

function place(board, row) {
  if (row === board.size) {
    return 1;
  }
  let count = 0;
  let column = 0;
  while (column < board.size) {
    const rising = row + column;
    const falling = row - column + board.size;
    if (board.columns[column] && board.rising[rising] && board.falling[falling]) {
      mark(board, column, rising, falling, 1 === 0);
      count = count + place(board, row + 1);
      mark(board, column, rising, falling, 1 === 1);
    }
    column++;
  }
  return count;
}

function mark(board, column, rising, falling, free) {
  board.columns[column] = free;
  board.rising[rising] = free;
  board.falling[falling] = free;
}

function queens(size) {
  const board = {};
  board.size = size;
  board.columns = filled(size, 1 === 1);
  board.rising = filled(2 * size, 1 === 1);
  board.falling = filled(2 * size, 1 === 1);
  return place(board, 0);
}

function jump(dx, dy, next) {
  const self = {};
  self.dx = dx - 2;
  self.dy = dy - 2;
  self.next = next;
  return self;
}

function tours(seen, jumps, size, x, y, left) {
  if (x < 0 || y < 0 || x >= size || y >= size || seen[y][x] === 1) {
    return 0;
  }
  if (left === 1) {
    return 1;
  }
  seen[y][x] = 1;
  let count = 0;
  let each = jumps;
  while (each !== null) {
    count = count + tours(seen, jumps, size, x + each.dx, y + each.dy, left - 1);
    each = each.next;
  }
  seen[y][x] = 0;
  return count;
}

function work() {
  const jumps = jump(0, 1, jump(0, 3, jump(1, 0, jump(1, 4, jump(3, 0, jump(3, 4, jump(4, 1, jump(4, 3, null))))))));
  const seen = [];
  let y = 0;
  while (y < 5) {
    seen[y] = filled(5, 0);
    y++;
  }
  return queens(10) + " " + tours(seen, jumps, 5, 2, 2, 25);
}

require("./rounds.js")(work);
