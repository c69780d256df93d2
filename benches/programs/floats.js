"use strict";
// The twin of floats.enso. Its tail calls and folds are plain loops here.

function escapeTime(cx, cy) {
  let x = 0, y = 0, count = 0;
  while (count !== 100 && !(x * x + y * y > 4)) {
    const next = x * x - y * y + cx;
    y = 2 * x * y + cy;
    x = next;
    count++;
  }
  return count;
}

function mandelbrot(size) {
  let total = 0;
  for (let row = 0; row < size; row++) {
    for (let column = 0; column < size; column++) {
      total += escapeTime((3 * column) / size - 2, (2 * row) / size - 1);
    }
  }
  return total;
}

class Point {
  constructor(x, y) {
    this.x = x;
    this.y = y;
  }

  plus(that) { return new Point(this.x + that.x, this.y + that.y); }
  scaled(factor) { return new Point(this.x * factor, this.y * factor); }
  length() { return Math.sqrt(this.x * this.x + this.y * this.y); }
}

function orbit(position, velocity, steps) {
  for (; steps !== 0; steps--) {
    const distance = position.length();
    velocity = velocity.plus(position.scaled(-0.001 / (distance * distance * distance)));
    position = position.plus(velocity.scaled(0.001));
  }
  return position.length();
}

function integral(f, steps) {
  let sum = 0;
  for (let i = 0; i < steps; i++) sum += f((i + 0.5) / steps);
  return sum / steps;
}

function work() {
  const radius = orbit(new Point(1, 0), new Point(0, 1.1), 1000000);
  const pi = integral((x) => 4 / (1 + x * x), 3000000);
  return mandelbrot(400) + Math.floor(radius * 1000000) + Math.floor(pi * 1000000);
}

require("./rounds.js")(work);
