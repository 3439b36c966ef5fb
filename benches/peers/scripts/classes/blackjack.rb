# This program plays many rounds of blackjack and compares three ways of playing.
RANKS = %w[A 2 3 4 5 6 7 8 9 10 J Q K].freeze
SUITS = %w[clubs diamonds hearts spades].freeze
ROUNDS = 12_000

class Card
  def initialize(rank, suit)
    @rank = rank
    @suit = suit
  end

  def ace? = @rank == "A"

  def points
    case @rank
    when "A" then 1
    when "J", "Q", "K" then 10
    else @rank.to_i
    end
  end
end

class Shoe
  def initialize(seed)
    @seed = seed
    refill
  end

  def draw = @cards.pop
  def low? = @cards.size < 60

  def refill
    @cards = (1..6).flat_map { RANKS.product(SUITS).map { |rank, suit| Card.new(rank, suit) } }
    (@cards.size - 1).downto(1) do |i|
      @seed = (@seed * 1_103_515_245 + 12_345) % 2_147_483_648
      j = @seed / 256 % (i + 1)
      @cards[i], @cards[j] = @cards[j], @cards[i]
    end
  end
end

class Player
  attr_reader :name, :hand, :results

  def initialize(name)
    @name = name
    @hand = []
    @results = Hash.new(0)
  end

  def hard_total = @hand.sum(&:points)
  def soft? = @hand.any?(&:ace?) && hard_total <= 11
  def total = soft? ? hard_total + 10 : hard_total
  def wants_card?(_shown) = total < 17
  def deal(shoe) = @hand = [shoe.draw, shoe.draw]

  def play(shoe, shown)
    @hand << shoe.draw while wants_card?(shown)
  end

  def outcome(dealer)
    mine, theirs = total, dealer.total
    return :bust if mine > 21
    return :win if theirs > 21 || mine > theirs
    mine == theirs ? :tie : :loss
  end
end

class Timid < Player
  def wants_card?(_shown) = total < 12
end

class Careful < Player
  def wants_card?(shown)
    return total < 18 if soft?
    total < (shown.points.between?(2, 6) ? 13 : 17)
  end
end

shoe = Shoe.new(2024)
dealer = Player.new("dealer")
players = [Player.new("copycat"), Timid.new("timid"), Careful.new("careful")]
ROUNDS.times do
  shoe.refill if shoe.low?
  dealer.deal(shoe)
  shown = dealer.hand.first
  players.each do |player|
    player.deal(shoe)
    player.play(shoe, shown)
  end
  dealer.play(shoe, shown)
  players.each { |player| player.results[player.outcome(dealer)] += 1 }
end
players.sort_by { |player| -player.results[:win] }.each do |player|
  counts = player.results.sort.map { |outcome, count| "#{outcome} #{count}" }
  puts "#{player.name.ljust(8)} #{counts.join(", ")}"
end
