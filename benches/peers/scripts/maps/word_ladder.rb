# This program makes up a dictionary and finds the shortest ladders between words, changing one letter at a time.
require "set"

CONSONANTS = "bcdfghklmnprstvw"
VOWELS = "aeiou"
WORDS = 5000
PUZZLES = 20

def below(dice, limit)
  dice[:seed] = (dice[:seed] * 1_103_515_245 + 12_345) % 2_147_483_648
  dice[:seed] / 256 % limit
end

def pick(dice, items) = items[below(dice, items.size)]

def make_words(count)
  dice = { seed: 5 }
  words = Set.new
  words << (0...5).map { |i| pick(dice, i.even? ? CONSONANTS : VOWELS) }.join while words.size < count
  words.to_a
end

def patterns(word)
  (0...word.size).map { |i| word[0...i] + "_" + word[i + 1..] }
end

def build_index(words)
  index = Hash.new { |hash, key| hash[key] = [] }
  words.each do |word|
    patterns(word).each { |pattern| index[pattern] << word }
  end
  index
end

def trace(parents, word)
  path = []
  while word
    path.unshift(word)
    word = parents[word]
  end
  path
end

def ladder(index, start, goal)
  parents = { start => nil }
  queue = [start]
  until queue.empty?
    word = queue.shift
    return trace(parents, word) if word == goal
    patterns(word).flat_map { |pattern| index[pattern] }.each do |other|
      next if parents.key?(other)
      parents[other] = word
      queue << other
    end
  end
  nil
end

words = make_words(WORDS)
index = build_index(words)
dice = { seed: 77 }
ladders = (1..PUZZLES).filter_map { ladder(index, pick(dice, words), pick(dice, words)) }
puts "#{ladders.size} of #{PUZZLES} puzzles have a ladder."
puts "Lengths: " + ladders.map(&:size).tally.sort.map { |size, count| "#{size}:#{count}" }.join(" ")
puts "Longest: " + ladders.max_by(&:size).join(" > ")
pattern, group = index.max_by { |_, members| members.size }
puts "The pattern #{pattern} fits #{group.sort.join(", ")}."
