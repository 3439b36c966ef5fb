# This program keeps a bank's accounts through months of payments, fees and interest, and then checks the books.
MONTHS = 24
PAYMENTS = 2500
PURPOSES = %w[rent food travel books repairs].freeze

class Dice
  def initialize(seed) = @seed = seed

  def below(limit)
    @seed = (@seed * 1_103_515_245 + 12_345) % 2_147_483_648
    @seed / 256 % limit
  end

  def pick(items) = items[below(items.size)]
end

Entry = Struct.new(:month, :purpose, :cents)

class Refused < StandardError; end

class Account
  attr_reader :name, :balance, :entries

  def initialize(name)
    @name = name
    @balance = 0
    @entries = []
  end

  def available = @balance

  def post(month, purpose, cents)
    @entries << Entry.new(month, purpose, cents)
    @balance += cents
  end

  def transfer(other, month, purpose, cents)
    raise Refused, "#{@name} has too little money" if cents > available
    post(month, purpose, -cents)
    other.post(month, purpose, cents)
  end

  def sound? = @entries.sum(&:cents) == @balance
end

class Checking < Account
  def available = super + 20_000

  def close_month(month)
    payments = @entries.count { |entry| entry.month == month && entry.cents < 0 }
    post(month, "fees", -[payments * 10, 250].min)
  end
end

class Savings < Account
  def close_month(month) = post(month, "interest", @balance * 3 / 1000)
end

def money(cents)
  format("%s%d.%02d", cents < 0 ? "-" : "", cents.abs / 100, cents.abs % 100)
end

dice = Dice.new(7)
accounts = (1..200).map { |n| n % 3 == 0 ? Savings.new("S-#{n}") : Checking.new("C-#{n}") }
accounts.each { |account| account.post(0, "opening", 50_000 + dice.below(100_000)) }
refused = 0
(1..MONTHS).each do |month|
  PAYMENTS.times do
    payer, payee = dice.pick(accounts), dice.pick(accounts)
    next if payer == payee
    begin
      payer.transfer(payee, month, dice.pick(PURPOSES), 100 + dice.below(15_000))
    rescue Refused
      refused += 1
    end
  end
  accounts.each { |account| account.close_month(month) }
end

entries = accounts.flat_map(&:entries)
puts "#{entries.size} entries, #{refused} refused, sound: #{accounts.all?(&:sound?)}"
entries.select { |entry| entry.cents < 0 }.group_by(&:purpose).sort_by(&:first).each do |purpose, group|
  puts "#{purpose.ljust(8)} #{money(group.sum(&:cents)).rjust(14)}"
end
richest = accounts.max_by(&:balance)
puts "#{richest.name} holds the most, #{money(richest.balance)}"
