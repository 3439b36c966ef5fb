# This program revises a text many times, wraps each draft into lines, and lists the lines that changed.
VOCABULARY = %w[the a river town morning slowly bridge under old market carried light stone and of boats].freeze
WIDTH = 48
DRAFTS = 30

def below(dice, limit)
  dice[:seed] = (dice[:seed] * 1_103_515_245 + 12_345) % 2_147_483_648
  dice[:seed] / 256 % limit
end

def paragraph(dice)
  Array.new(20 + below(dice, 40)) { VOCABULARY[below(dice, VOCABULARY.size)] }.join(" ")
end

def revise(dice, draft)
  paragraphs = draft.dup
  6.times do
    place = below(dice, paragraphs.size)
    case below(dice, 4)
    when 0 then paragraphs.insert(place, paragraph(dice))
    when 1 then paragraphs.delete_at(place)
    when 2 then paragraphs[place] = paragraphs[place].gsub("old", "ancient")
    else paragraphs[place] += " at last"
    end
  end
  paragraphs
end

def wrap(text)
  text.split.each_with_object([]) do |word, lines|
    if lines.empty? || lines.last.size + word.size >= WIDTH
      lines << word
    else
      lines.last << " " << word
    end
  end
end

def layout(paragraphs) = paragraphs.flat_map { |text| wrap(text) + [""] }

def diff(before, after)
  common = Array.new(before.size + 1) { Array.new(after.size + 1, 0) }
  (before.size - 1).downto(0) do |i|
    (after.size - 1).downto(0) do |j|
      common[i][j] = before[i] == after[j] ? common[i + 1][j + 1] + 1 : [common[i + 1][j], common[i][j + 1]].max
    end
  end
  changes = []
  i = j = 0
  while i < before.size || j < after.size
    if before[i] == after[j]
      i += 1
      j += 1
    elsif j == after.size || (i < before.size && common[i + 1][j] >= common[i][j + 1])
      changes << { sign: "-", line: i + 1, text: before[i] }
      i += 1
    else
      changes << { sign: "+", line: j + 1, text: after[j] }
      j += 1
    end
  end
  changes
end

dice = { seed: 3 }
drafts = [Array.new(45) { paragraph(dice) }]
(DRAFTS - 1).times { drafts << revise(dice, drafts.last) }
diffs = drafts.map { |draft| layout(draft) }.each_cons(2).map { |before, after| diff(before, after) }
signs = diffs.flatten.map { |change| change[:sign] }.tally
puts "#{DRAFTS} drafts added #{signs["+"]} lines and removed #{signs["-"]}."
diffs.max_by(&:size).first(5).each do |change|
  printf("%s%4d |%s\n", change[:sign], change[:line], change[:text])
end
