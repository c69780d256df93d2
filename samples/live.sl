// Run this with --watch, then change `divisor` and save: the answer comes at once, because the
// sieve's result is reused. Change `limit` or `countPrimes`, and it is computed again.

function countPrimes(limit) {
  crossed = new();
  n = 0;
  while (n <= limit) {
    crossed[n] = 1 == 0;
    n = n + 1;
  }
  count = 0;
  n = 2;
  while (n <= limit) {
    if (crossed[n] == (1 == 0)) {
      count = count + 1;
      multiple = n * n;
      while (multiple <= limit) {
        crossed[multiple] = 1 == 1;
        multiple = multiple + n;
      }
    }
    n = n + 1;
  }
  return count;
}

function main() {
  limit = 10000000;
  primes = countPrimes(limit);
  divisor = 100;
  share = primes * divisor / limit;
  println(primes + " primes up to " + limit + ": " + share + " in " + divisor);
}
