"use strict";
// The twin of vectors.enso.

function vector(length, itemAt) {
  const items = new Array(length);
  for (let index = 0; index < length; index++) items[index] = itemAt(index);
  return items;
}

function pipeline(numbers, shift) {
  return numbers.map((n) => n * 3 + shift).filter((n) => n % 2 === 0).reduce((total, n) => total + n, 0);
}

const matrix = (size, seed) => vector(size, (row) => vector(size, (column) => ((row * seed + column) % 17) / 4));

function product(a, b) {
  return a.map((row) => vector(b.length, (column) => {
    let sum = 0;
    for (let k = 0; k < row.length; k++) sum += row[k] * b[k][column];
    return sum;
  }));
}

function work() {
  const numbers = vector(50000, (i) => (i * 7919) % 10007);
  let piped = 0;
  for (let shift = 0; shift < 20; shift++) piped += pipeline(numbers, shift);
  const median = numbers.toSorted((a, b) => a - b)[25000];
  const squared = product(matrix(150, 3), matrix(150, 5));
  return piped + median + Math.floor(squared.reduce((total, row) => row.reduce((a, b) => a + b, total), 0));
}

require("./rounds.js")(work);
