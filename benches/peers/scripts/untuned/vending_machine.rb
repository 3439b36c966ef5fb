# This program sells snacks from a vending machine that takes coins, gives change and is refilled now and then.

COINS = [200, 100, 50, 20, 10, 5].freeze

class Dice
  def initialize(seed) = @state = seed
  def pick(items)
    @state = (@state * 1664525 + 1013904223) % 4294967296
    items[@state / 65536 % items.size]
  end
end

class Slot
  attr_accessor :name, :price, :left, :sold
  def initialize(name, price) = (@name, @price, @left, @sold = name, price, 0, 0)
  def to_s = format("%-9s %6d sold for %8d", @name, @sold, @sold * @price)

  def dispense
    @left -= 1
    @sold += 1
  end
end

class CoinBox
  def initialize = @counts = Hash.new(0)
  def total = @counts.sum { |coin, count| coin * count }
  def put(coins) = coins.each { |coin| @counts[coin] += 1 }
  def give(coins) = coins.each { |coin| @counts[coin] -= 1 }
  def reset = COINS.each { |coin| @counts[coin] = 6 }

  # The largest coins go first, and the result is nil if the amount cannot be paid that way.
  def change_for(amount)
    change = []
    COINS.each do |coin|
      count = [amount / coin, @counts[coin]].min
      count.times { change << coin }
      amount -= count * coin
    end
    change if amount == 0
  end
end

class Machine
  attr_reader :slots, :banked, :coins_returned
  def initialize(slots) = (@slots, @box, @banked, @coins_returned = slots, CoinBox.new, 0, 0)

  def service
    @slots.each_value { |slot| slot.left = 12 }
    before = @box.total
    @box.reset
    @banked += before - @box.total
  end

  def buy(code, coins)
    slot = @slots[code]
    return "sold out" if slot.left == 0
    @box.put(coins)
    change = @box.change_for(coins.sum - slot.price)
    if change.nil?
      @box.give(coins)
      return "no change"
    end
    @box.give(change)
    @coins_returned += change.size
    slot.dispense
    change.empty? ? "exact" : "with change"
  end
end

machine = Machine.new({
  A1: Slot.new("water", 95), A2: Slot.new("juice", 160), A3: Slot.new("cola", 145),
  B1: Slot.new("crisps", 120), B2: Slot.new("peanuts", 85), B3: Slot.new("chocolate", 135)
})
dice = Dice.new(5)
codes = machine.slots.keys
outcomes = Hash.new(0)

120000.times do |customer|
  machine.service if customer % 70 == 0
  code = dice.pick(codes)
  coins = []
  coins << dice.pick(COINS) while coins.sum < machine.slots[code].price
  outcomes[machine.buy(code, coins)] += 1
end
machine.service

machine.slots.values.sort_by { |slot| [-slot.sold, slot.name] }.first(3).each { |slot| puts slot }
puts outcomes.sort.map { |outcome, count| "#{outcome} #{count}" }.join(", ")
puts "banked #{machine.banked}, coins returned #{machine.coins_returned}"
