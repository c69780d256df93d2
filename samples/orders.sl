// Three of these functions are slow, each for a reason of its own. To see which and why:
//     seaglass record --view -- seaglass run samples/orders.sl

function onBooks(price) { return price / 20; }
function onFood(price) { return price / 50; }
function onToys(price) { return price / 5; }
function onTools(price) { return price / 6; }
function onWine(price) { return price / 3; }
function onFuel(price) { return price / 2; }

function totalTax(items, count) {
  total = 0;
  i = 0;
  while (i < count) {
    item = items[i];
    total = total + item.tax(item.price);
    i = i + 1;
  }
  return total;
}

function totalPrice(items, count) {
  total = 0;
  i = 0;
  while (i < count) {
    total = total + items[i].price;
    i = i + 1;
  }
  return total;
}

function receipt(items, count) {
  lines = 0;
  i = 0;
  while (i < count) {
    line = new();
    line.price = items[i].price;
    line.before = lines;
    lines = line;
    i = i + 1;
  }
  return lines;
}

function checksum(items, count) {
  sum = 1;
  i = 0;
  while (i < count / 10) {
    sum = (sum + items[i].price) * 4611686018427387 / 4611686018427 / 1000;
    i = i + 1;
  }
  return sum;
}

function stock(count) {
  taxes = new();
  taxes[0] = onBooks; taxes[1] = onFood; taxes[2] = onToys;
  taxes[3] = onTools; taxes[4] = onWine; taxes[5] = onFuel;
  items = new();
  i = 0;
  while (i < count) {
    item = new();
    item.price = 1000 + i;
    item.tax = taxes[i - i / 6 * 6];
    items[i] = item;
    i = i + 1;
  }
  return items;
}

function main() {
  items = stock(2000);
  tax = 0; price = 0; sum = 0;
  end = nanoTime() + 3000000000;
  while (nanoTime() < end) {
    tax = totalTax(items, 2000);
    price = totalPrice(items, 2000);
    receipt(items, 2000);
    sum = checksum(items, 2000);
  }
  println("price " + price + ", tax " + tax + ", checksum " + sum);
}
