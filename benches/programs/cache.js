"use strict";
// A cache of pages under their addresses, which drops the one that has gone unused the longest.

function cacheCreate(room) {
  const self = {};
  self.room = room;
  self.size = 0;
  self.hits = 0;
  self.entries = new Map();
  self.ring = entryCreate("", "");
  self.ring.older = self.ring;
  self.ring.newer = self.ring;
  return self;
}

function entryCreate(address, page) {
  const self = {};
  self.address = address;
  self.page = page;
  self.older = null;
  self.newer = null;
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
  let entry = self.entries.get(address);
  if (entry !== null) {
    self.hits = self.hits + 1;
    unlink(entry);
  } else {
    entry = entryCreate(address, render(address));
    self.entries.set(address, entry);
    self.size = self.size + 1;
  }
  linkNewest(self.ring, entry);
  if (self.size > self.room) {
    const oldest = self.ring.newer;
    const dropped = oldest.address;
    unlink(oldest);
    self.entries.set(dropped, null);
    self.size = self.size - 1;
  }
  return entry.page;
}

function renderPage(address) {
  return "<h1>" + address + "</h1>";
}

function addressOf(number) {
  return "/shop/" + ((number) % 40) + "/item/" + Math.trunc(number / 40);
}

function work() {
  const cache = cacheCreate(800);
  let i = 0;
  while (i < 6000) {
    const address = addressOf(i);
    cache.entries.set(address, null);
    i++;
  }
  let seed = 11;
  let page = "";
  i = 0;
  while (i < 200000) {
    seed = ((seed * 48271) % 2147483647);
    const range = 1 + ((seed) % 6000);
    const draw = Math.trunc(seed / 6000);
    page = fetch(cache, addressOf(((draw) % range)), renderPage);
    i++;
  }
  return cache.hits + " " + page;
}

require("./rounds.js")(work);
