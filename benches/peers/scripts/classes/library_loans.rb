# This program lends out a library's books day by day, with waiting lists and fines for late returns.

class Dice
  def initialize(seed) = @state = seed
  def roll(sides)
    @state = @state * 48271 % 2147483647
    @state % sides
  end
end

class Book
  attr_accessor :title, :on_shelf, :waiting, :times_lent
  def initialize(title, copies) = (@title, @on_shelf, @waiting, @times_lent = title, copies, [], 0)
end

class Member
  attr_accessor :card, :loans, :owed
  def initialize(card) = (@card, @loans, @owed = card, [], 0)
  def may_borrow? = @loans.size < 4 && @owed < 300
  def has?(book) = @loans.any? { |loan| loan.book == book }
end

class Loan
  attr_reader :book, :back
  def initialize(book, day, kept) = (@book, @due, @back = book, day + 21, day + kept)
  def fine = [@back - @due, 0].max * 20
end

class Library
  attr_reader :books, :members, :outcomes, :collected

  def initialize(dice)
    @dice = dice
    @books = (1..400).map { |n| Book.new("Volume #{n}", 1 + dice.roll(3)) }
    @members = (1..250).map { |card| Member.new(card) }
    @outcomes = Hash.new(0)
    @collected = 0
  end

  def open(day)
    @members.each do |member|
      member.loans.select { |loan| loan.back == day }.each { |loan| take_back(member, loan, day) }
      @outcomes[visit(member, day)] += 1 if @dice.roll(6) == 0
    end
  end

  private

  # The smaller of two rolls makes the first books the popular ones.
  def visit(member, day)
    if member.owed > 0 && @dice.roll(3) == 0
      @collected += member.owed
      member.owed = 0
    end
    book = @books[[@dice.roll(400), @dice.roll(400)].min]
    return "blocked" unless member.may_borrow?
    return "repeated" if member.has?(book) || book.waiting.include?(member)
    if book.on_shelf > 0
      lend(book, member, day)
      return "lent"
    end
    return "gave up" if book.waiting.size >= 5
    book.waiting << member
    "reserved"
  end

  def lend(book, member, day)
    book.on_shelf -= 1
    book.times_lent += 1
    member.loans << Loan.new(book, day, 3 + @dice.roll(28))
  end

  def take_back(member, loan, day)
    member.loans.delete(loan)
    member.owed += loan.fine
    book = loan.book
    book.on_shelf += 1
    while book.on_shelf > 0 && !book.waiting.empty?
      reader = book.waiting.shift
      lend(book, reader, day) if reader.may_borrow?
    end
  end
end

library = Library.new(Dice.new(77))
2500.times { |day| library.open(day) }

puts library.outcomes.sort.map { |outcome, count| "#{outcome} #{count}" }.join(", ")
puts "fines collected #{library.collected}, still owed #{library.members.sum(&:owed)}"
library.books.sort_by { |book| [-book.times_lent, book.title] }.first(3).each do |book|
  puts "#{book.title}: lent #{book.times_lent} times, #{book.waiting.size} waiting"
end
debtor = library.members.max_by(&:owed)
puts "card #{debtor.card} owes the most: #{debtor.owed}"
