def empty = { words: 0, children: Array.new(6) }

def added(node, word, at)
  node ||= empty
  node[:words] += 1
  if at < word.length
    letter = word[at].ord - 97
    node[:children][letter] = added(node[:children][letter], word, at + 1)
  end
  node
end

def with_prefix(node, prefix)
  prefix.each_char do |letter|
    node = node[:children][letter.ord - 97]
    return 0 unless node
  end
  node[:words]
end

def word_of(number)
  word = +""
  while number > 0
    word << "abcdef"[number % 6]
    number /= 7
  end
  word
end

root = empty
found = 0
(1..60000).each do |n|
  root = added(root, word_of(n * 7919 % 200003), 0)
  found += with_prefix(root, word_of(n))
end
puts found
