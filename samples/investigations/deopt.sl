// getX is compiled for one shape of object, and then meets another.

function getX(point) {
  return point.x;
}

function main() {
  flat = new();
  flat.x = 1;
  total = 0;
  while (total < 20000) {
    total = total + getX(flat);
  }
  solid = new();
  solid.z = 3;
  solid.x = 2;
  println(total + getX(solid));
}
