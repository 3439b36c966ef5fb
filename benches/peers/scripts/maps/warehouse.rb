# frozen_string_literal: true

KINDS = %w[tools paint timber garden lamps].freeze

def stock_of(size)
  stock = {}
  size.times do |n|
    stock["item-#{n}"] = { kind: KINDS[n % 5], price: 100 + n * 37 % 900, held: 40, sold: 0, refills: 0 }
  end
  stock
end

def order_of(number, size)
  state = number * 7919 + 1
  lines = []
  (1 + number % 5).times do
    state = state * 48271 % 2147483647
    lines << { item: "item-#{state % size}", count: 1 + state % 7 }
  end
  { customer: "customer-#{state % 211}", lines: lines, urgent: number % 9 == 0 }
end

def price_of(order, stock)
  price = order[:urgent] ? 500 : 0
  order[:lines].each do |line|
    amount = stock[line[:item]][:price] * line[:count]
    price += line[:count] >= 5 ? amount * 9 / 10 : amount
  end
  price
end

def fill(order, stock)
  order[:lines].each do |line|
    item = stock[line[:item]]
    if item[:held] < line[:count]
      item[:held] += 40
      item[:refills] += 1
    end
    item[:held] -= line[:count]
    item[:sold] += line[:count]
  end
end

def report(stock, accounts)
  takings = Hash.new(0)
  stock.each_value { |item| takings[item[:kind]] += item[:sold] * item[:price] }
  KINDS.each { |kind| puts "#{kind}: #{takings[kind]}" }
  accounts.sort_by { |name, account| [-account[:spent], name] }.first(3).each do |name, account|
    puts "#{name}: #{account[:orders]} orders, #{account[:spent]} in all, #{account[:log].length} marks"
  end
  puts stock.sum { |_, item| item[:refills] }
end

stock = stock_of(2000)
accounts = Hash.new { |hash, name| hash[name] = { orders: 0, spent: 0, log: +"" } }
100000.times do |number|
  order = order_of(number, 2000)
  account = accounts[order[:customer]]
  account[:spent] += price_of(order, stock)
  account[:orders] += 1
  account[:log] << (order[:urgent] ? "!" : ".")
  fill(order, stock)
end
report(stock, accounts)
