"use strict";
// Dynamic programming: the edit distance of two sequences, and the best load of a knapsack.

function sequence(length, start, letters) {
  const items = [];
  let seed = start;
  let i = 0;
  while (i < length) {
    seed = ((seed * 48271) % 2147483647);
    items[i] = ((seed) % letters);
    i++;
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
  const table = [];
  let i = 0;
  while (i <= length) {
    const row = [];
    let j = 0;
    while (j <= length) {
      if (i === 0 || j === 0) {
        row[j] = i + j;
      } else {
        let replaced = table[i - 1][j - 1];
        if (first[i - 1] !== second[j - 1]) {
          replaced++;
        }
        row[j] = least(replaced, least(table[i - 1][j], row[j - 1]) + 1);
      }
      j++;
    }
    table[i] = row;
    i++;
  }
  return table[length][length];
}

function knapsack(weights, values, count, room) {
  const best = sequence(room + 1, 1, 1);
  let i = 0;
  while (i < count) {
    let load = room;
    while (load > weights[i]) {
      const taken = best[load - weights[i] - 1] + values[i];
      if (taken > best[load]) {
        best[load] = taken;
      }
      load--;
    }
    i++;
  }
  return best[room];
}

function work() {
  const edits = distance(sequence(1200, 3, 4), sequence(1200, 5, 4), 1200);
  return edits + " " + knapsack(sequence(400, 7, 300), sequence(400, 9, 1000), 400, 20000);
}

require("./rounds.js")(work);
