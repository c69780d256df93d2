# Each method named hot_… holds one thing for Seaglass to find, on the line whose comment names it.

class Item
  attr_reader :price

  def initialize(price)
    @price = price
  end
end

KEPT = [Item.new(0)]
DISCOUNTS = [
  ->(price) { price - 1 }, ->(price) { price - 2 }, ->(price) { price - 3 }, ->(price) { price - 4 },
  ->(price) { price - 5 }, ->(price) { price - 6 }, ->(price) { price - 7 }, ->(price) { price - 8 },
  ->(price) { price - 9 }, ->(price) { price - 10 }
].freeze

def tax(price)
  price >> 3 # inlined
end

def hot_inline(price)
  price + tax(price) # inlining
end

def hot_indirect(price)
  discount = DISCOUNTS[price % 10]
  discount.call(price) # indirect
end

def hot_recursive(depth)
  return 0 if depth <= 0

  1 + hot_recursive(depth - 1) # recursive
end

def hot_boundary(price)
  exact = price + 0.5
  exact.to_s # boundary
end

def hot_escape(price)
  KEPT[0] = Item.new(price) # escaping
  nil
end

def hot_removed(price)
  item = Item.new(price)
  item.price.positive?
end

def hot_box(price)
  price + 0.25 # box
end

def hot_loop(prices)
  total = 0
  prices.each do |price|
    total += price # loop
  end
  total
end

def hot_deopt(price)
  count = 2
  price * count # deopt
end

def hot_spin
  mixed = 0
  step = 0
  mixed ^= step while (step += 1) < 3000
  mixed
end

prices = [3, 1, 4, 1, 5, 9, 2, 6]
600.times do |price|
  hot_inline(price)
  hot_indirect(price)
  hot_recursive(8)
  hot_boundary(price)
  hot_escape(price)
  hot_removed(price)
  hot_box(price)
  hot_loop(prices)
  hot_deopt(price)
end
hot_spin
hot_deopt(1_073_741_824)
