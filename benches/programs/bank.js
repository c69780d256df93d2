"use strict";
// A simulation of a bank's queues: events in a leftist heap, each with the function that handles it.

function rank(heap) {
  if (heap === null) {
    return 0;
  }
  return heap.rank;
}

function heapNode(event, left, right) {
  let self;
  if (rank(left) < rank(right)) {
    return heapNode(event, right, left);
  }
  self = {};
  self.event = event;
  self.left = left;
  self.right = right;
  self.rank = rank(right) + 1;
  return self;
}

function merge(a, b) {
  if (a === null) {
    return b;
  }
  if (b === null) {
    return a;
  }
  if (b.event.time < a.event.time) {
    return heapNode(b.event, b.left, merge(a, b.right));
  }
  return heapNode(a.event, a.left, merge(a.right, b));
}

function random(world, bound) {
  let seed;
  seed = world.seed * 16807;
  seed = seed % 2147483647;
  world.seed = seed;
  return seed % bound;
}

function schedule(world, delay, handle, desk) {
  let event;
  event = {};
  event.time = world.now + delay;
  event.handle = handle;
  event.desk = desk;
  world.events = merge(world.events, heapNode(event, null, null));
}

function arrive(world, desk) {
  desk.waiting = desk.waiting + 1;
  if (desk.waiting === 1) {
    schedule(world, 1 + random(world, 70), leave, desk);
  }
  schedule(world, 1 + random(world, 100), arrive, desk);
}

function leave(world, desk) {
  desk.waiting = desk.waiting - 1;
  world.served = world.served + 1;
  if (desk.waiting > 0) {
    schedule(world, 1 + random(world, 70), leave, desk);
  }
}

function audit(world, desk) {
  world.seen = world.seen + desk.waiting;
  schedule(world, 250, audit, desk);
}

function work() {
  let world, i, desk, event;
  world = {};
  world.now = 0; world.seed = 42; world.served = 0; world.seen = 0; world.events = null;
  i = 0;
  while (i < 100) {
    desk = {};
    desk.waiting = 0;
    schedule(world, random(world, 100), arrive, desk);
    schedule(world, i, audit, desk);
    i = i + 1;
  }
  while (world.now < 40000) {
    event = world.events.event;
    world.events = merge(world.events.left, world.events.right);
    world.now = event.time;
    event.handle(world, event.desk);
  }
  return world.served + " " + world.seen;
}

require("./rounds.js")(work);
