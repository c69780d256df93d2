// Each constant takes another way through strength reduction or instruction selection.
function trapDivisors(x, y) {
  return x / 2 + ":" + x / (0 - 8) + ":" + x / 7 + ":" + y / 2147483647 + ":" + y / 4611686018427387903 + ":"
    + y / (0 - 4611686018427387903 - 1);
}

function trapFactors(x, y) { return x * 2 + ":" + x * 3 + ":" + x * (0 - 1) + ":" + y * 9 + ":" + y * 2147483648; }

function trapProduct(x, y) { return x * y; }

function trapQuotient(x, y) { if (y == 0) { return 0; } return x / y; }

function trapTerms(x, y) { return x + 2147483648 + ":" + (y + (0 - 4611686018427387903 - 1)) + ":" + (1 - y); }

function trapComparisons(x, y) {
  return (2147483648 < x) + " " + (x <= 4294967295) + " " + (0 - 2147483649 >= y) + " " + (x != 4611686018427387903);
}

// Six arguments go in memory, and are read after the recursive call has passed its own.
function six(n, a, b, c, d, e) { if (n == 0) { return a - e; } return six(n - 1, e, a, b, c, d) - b + d; }

function trapArgumentsInMemory(x, y) { return six(4, x, y, 1, 2, 3); }
