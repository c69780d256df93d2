// A cache of pages under their addresses, which drops the one that has gone unused the longest.

function modulo(a, m) {
  return a - a / m * m;
}

function nothing() {}

function cacheCreate(room) {
  self = new();
  self.room = room;
  self.size = 0;
  self.hits = 0;
  self.entries = new();
  self.ring = entryCreate("", "");
  self.ring.older = self.ring;
  self.ring.newer = self.ring;
  return self;
}

function entryCreate(address, page) {
  self = new();
  self.address = address;
  self.page = page;
  self.older = nothing();
  self.newer = nothing();
  return self;
}

function unlink(entry) {
  entry.older.newer = entry.newer;
  entry.newer.older = entry.older;
}

function linkNewest(ring, entry) {
  entry.older = ring.older;
  entry.newer = ring;
  ring.older.newer = entry;
  ring.older = entry;
}

function fetch(self, address, render) {
  entry = self.entries[address];
  if (entry != nothing()) {
    self.hits = self.hits + 1;
    unlink(entry);
  } else {
    entry = entryCreate(address, render(address));
    self.entries[address] = entry;
    self.size = self.size + 1;
  }
  linkNewest(self.ring, entry);
  if (self.size > self.room) {
    oldest = self.ring.newer;
    dropped = oldest.address;
    unlink(oldest);
    self.entries[dropped] = nothing();
    self.size = self.size - 1;
  }
  return entry.page;
}

function renderPage(address) {
  return "<h1>" + address + "</h1>";
}

function addressOf(number) {
  return "/shop/" + modulo(number, 40) + "/item/" + number / 40;
}

function work() {
  cache = cacheCreate(800);
  i = 0;
  while (i < 6000) {
    address = addressOf(i);
    cache.entries[address] = nothing();
    i = i + 1;
  }
  seed = 11;
  page = "";
  i = 0;
  while (i < 200000) {
    seed = modulo(seed * 48271, 2147483647);
    range = 1 + modulo(seed, 6000);
    draw = seed / 6000;
    page = fetch(cache, addressOf(modulo(draw, range)), renderPage);
    i = i + 1;
  }
  return cache.hits + " " + page;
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
