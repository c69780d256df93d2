// A simulation of a bank's queues: events in a leftist heap, each with the function that handles it.

function nothing() {}

function rank(heap) {
  if (isNull(heap)) {
    return 0;
  }
  return heap.rank;
}

function heapNode(event, left, right) {
  if (rank(left) < rank(right)) {
    return heapNode(event, right, left);
  }
  self = new();
  self.event = event;
  self.left = left;
  self.right = right;
  self.rank = rank(right) + 1;
  return self;
}

function merge(a, b) {
  if (isNull(a)) {
    return b;
  }
  if (isNull(b)) {
    return a;
  }
  if (b.event.time < a.event.time) {
    return heapNode(b.event, b.left, merge(a, b.right));
  }
  return heapNode(a.event, a.left, merge(a.right, b));
}

function random(world, bound) {
  seed = world.seed * 16807;
  seed = seed - seed / 2147483647 * 2147483647;
  world.seed = seed;
  return seed - seed / bound * bound;
}

function schedule(world, delay, handle, desk) {
  event = new();
  event.time = world.now + delay;
  event.handle = handle;
  event.desk = desk;
  world.events = merge(world.events, heapNode(event, nothing(), nothing()));
}

function arrive(world, desk) {
  desk.waiting = desk.waiting + 1;
  if (desk.waiting == 1) {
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
  world = new();
  world.now = 0; world.seed = 42; world.served = 0; world.seen = 0; world.events = nothing();
  i = 0;
  while (i < 100) {
    desk = new();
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
