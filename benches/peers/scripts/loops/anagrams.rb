letters = "abcdefghijklmnop"
words = []
state = 1
300000.times do
  word = +""
  5.times do
    state = state * 48271 % 2147483647
    word << letters[state % 16]
  end
  words.push(word)
end
groups = Hash.new { |hash, key| hash[key] = [] }
for word in words
  groups[word.chars.sort.join("")].push(word)
end
puts "#{groups.length} #{groups.values.map { |group| group.length }.max}"
