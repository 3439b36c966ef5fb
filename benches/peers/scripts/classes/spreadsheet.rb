# This program fills a spreadsheet with formulas, edits its numbers, and recomputes only the cells that depend on them.
require "set"

COLUMNS = %w[A B C D E F].freeze
ROWS = 60
EDITS = 1400

class Cell
  attr_accessor :text, :value, :readers

  def initialize
    @text = "0"
    @value = nil
    @readers = Set.new
  end
end

class Sheet
  attr_reader :computed

  def initialize
    @cells = {}
    @computed = 0
  end

  def set(name, text)
    cell(name).text = text
    forget(name)
  end

  def value(name)
    cell = cell(name)
    cell.value ||= compute(name, cell.text)
  end

  private

  def cell(name) = @cells[name] ||= Cell.new

  def forget(name)
    cell = cell(name)
    return if cell.value.nil?
    cell.value = nil
    cell.readers.each { |reader| forget(reader) }
  end

  def expand(argument)
    return [argument] unless argument.include?(":")
    first, last = argument.split(":")
    (first[1..].to_i..last[1..].to_i).map { |row| "#{first[0]}#{row}" }
  end

  def compute(name, text)
    @computed += 1
    return text.to_i unless text.start_with?("=")
    operation, arguments = text.match(/^=(\w+)\((.*)\)$/).captures
    sources = arguments.split(",").flat_map { |argument| expand(argument) }
    sources.each { |source| cell(source).readers << name }
    values = sources.map { |source| value(source) }
    case operation
    when "SUM" then values.sum
    when "PRODUCT" then values.inject(:*)
    when "MAX" then values.max
    when "AVERAGE" then values.sum / values.size
    else raise "unknown function #{operation}"
    end
  end
end

seed = 11
below = lambda do |limit|
  seed = (seed * 1_103_515_245 + 12_345) % 2_147_483_648
  seed / 256 % limit
end

sheet = Sheet.new
(1..ROWS).each do |row|
  sheet.set("A#{row}", below.(20).to_s)
  sheet.set("B#{row}", below.(500).to_s)
  sheet.set("C#{row}", "=PRODUCT(A#{row},B#{row})")
  sheet.set("D#{row}", row == 1 ? "=SUM(C1)" : "=SUM(D#{row - 1},C#{row})")
  sheet.set("E#{row}", "=AVERAGE(C#{[row - 4, 1].max}:C#{row})")
end
sheet.set("F1", "=MAX(E1:E#{ROWS})")
sheet.set("F2", "=SUM(F1,D#{ROWS})")

history = (1..EDITS).map do
  sheet.set("#{COLUMNS[below.(2)]}#{1 + below.(ROWS)}", below.(300).to_s)
  sheet.value("F2")
end
(1..3).each do |row|
  puts COLUMNS.map { |column| sheet.value("#{column}#{row}").to_s.rjust(9) }.join
end
puts "The total ranged from #{history.min} to #{history.max}, after #{sheet.computed} computations."
