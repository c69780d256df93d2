// The 100,000th prime, from a lazy generator of natural numbers and a linked list of filters.

function naturalNext(self) {
  value = self.value;
  self.value = value + 1;
  return value;
}

function naturalCreate() {
  self = new();
  self.value = 2;
  self.next = naturalNext;
  return self;
}

function filterAcceptAndAdd(self, candidate) {
  filter = self;
  while (filter.prime * filter.prime <= candidate) {
    if (candidate / filter.prime * filter.prime == candidate) {
      return 0 == 1;
    }
    filter = filter.rest;
  }
  added = filterCreate(candidate);
  self.last.rest = added;
  self.last = added;
  return 1 == 1;
}

function filterCreate(prime) {
  self = new();
  self.prime = prime;
  self.rest = self;
  self.last = self;
  self.acceptAndAdd = filterAcceptAndAdd;
  return self;
}

function primesNext(self) {
  while (1 == 1) {
    candidate = self.natural.next(self.natural);
    if (self.count == 0) {
      self.filters = filterCreate(candidate);
      self.count = 1;
      return candidate;
    }
    if (self.filters.acceptAndAdd(self.filters, candidate)) {
      self.count = self.count + 1;
      return candidate;
    }
  }
}

function primesCreate(natural) {
  self = new();
  self.natural = natural;
  self.count = 0;
  self.filters = self;
  self.next = primesNext;
  return self;
}

function work() {
  primes = primesCreate(naturalCreate());
  prime = 0;
  while (primes.count < 100000) {
    prime = primes.next(primes);
  }
  return prime;
}

function main() {
  round = 1;
  while (round <= 20) {
    start = nanoTime();
    prime = work();
    milliseconds = (nanoTime() - start) / 1000000;
    println("Round " + round + ": the 100,000th prime is " + prime + " (" + milliseconds + " ms)");
    round = round + 1;
  }
}
