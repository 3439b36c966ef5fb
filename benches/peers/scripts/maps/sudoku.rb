# This program makes sudoku puzzles and solves each by always filling the square that has the fewest choices.
PUZZLES = 48
BLANKS = 52
DIGITS = [1, 2, 3, 4, 5, 6, 7, 8, 9].freeze

def box_of(square) = square / 27 * 3 + square % 9 / 3

def peers?(a, b)
  a != b && (a / 9 == b / 9 || a % 9 == b % 9 || box_of(a) == box_of(b))
end

PEERS = (0...81).map { |a| (0...81).select { |b| peers?(a, b) } }

def below(dice, limit)
  dice[:seed] = (dice[:seed] * 1_103_515_245 + 12_345) % 2_147_483_648
  dice[:seed] / 256 % limit
end

def shuffled(dice, items)
  items.sort_by { |item| below(dice, 100_000) * 100 + item }
end

def make_puzzle(dice)
  labels = shuffled(dice, DIGITS)
  grid = (0...81).map { |square| labels[(square / 9 * 3 + square / 27 + square % 9) % 9] }
  shuffled(dice, 0...81).first(BLANKS).each { |square| grid[square] = 0 }
  grid
end

def choices(grid, square)
  DIGITS - PEERS[square].map { |peer| grid[peer] }
end

def fill(grid, counts)
  open = (0...81).select { |square| grid[square] == 0 }
  return grid if open.empty?
  square, digits = open.map { |place| [place, choices(grid, place)] }.min_by { |_, left| left.size }
  counts[digits.size > 1 ? :guesses : :forced] += 1
  digits.each do |digit|
    grid[square] = digit
    return grid if fill(grid, counts)
  end
  grid[square] = 0
  counts[:retreats] += 1
  nil
end

def solved?(grid)
  (0...81).all? { |square| choices(grid, square) == [grid[square]] }
end

def show(grid)
  grid.each_slice(9).map { |row| row.join.tr("0", ".") }.join("/")
end

dice = { seed: 31 }
results = (1..PUZZLES).map do |number|
  puzzle = make_puzzle(dice)
  counts = Hash.new(0)
  { number:, puzzle:, solution: fill(puzzle.dup, counts), counts: }
end
puts "#{results.count { |result| solved?(result[:solution]) }} of #{PUZZLES} puzzles are solved."
%i[forced guesses retreats].each do |kind|
  puts "#{kind}: #{results.sum { |result| result[:counts][kind] }}"
end
hardest = results.max_by { |result| result[:counts][:guesses] }
puts "Puzzle #{hardest[:number]} was the hardest."
puts show(hardest[:puzzle])
puts show(hardest[:solution])
