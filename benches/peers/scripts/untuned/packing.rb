# Packs a text by the method of Lempel, Ziv and Welch, with a hash for each side's state, and unpacks it.

LETTERS = "abcdefgh "

def add_entry(packer, text)
  return unless packer[:size] < 4096

  packer[:codes][text] = packer[:size]
  packer[:size] += 1
end

def packed(text)
  packer = { codes: {}, size: 0, output: [] }
  LETTERS.each_char { |letter| add_entry(packer, letter) }
  run = ""
  text.each_char do |letter|
    longer = run + letter
    if packer[:codes].key?(longer)
      run = longer
    else
      packer[:output] << packer[:codes][run]
      add_entry(packer, longer)
      run = letter
    end
  end
  packer[:output] << packer[:codes][run]
end

def unpacked(codes)
  state = { entries: LETTERS.chars, text: +"", last: nil }
  codes.each do |code|
    entry = code < state[:entries].size ? state[:entries][code] : state[:last] + state[:last][0]
    state[:entries] << state[:last] + entry[0] if state[:last] && state[:entries].size < 4096
    state[:text] << entry
    state[:last] = entry
  end
  state[:text]
end

def sample(seed, length)
  text = +""
  state = seed
  length.times do
    state = state * 48_271 % 2_147_483_647
    text << LETTERS[state % 9 * (state % 5) / 4]
  end
  text
end

size = 0
(1..30).each do |seed|
  text = sample(seed, 30_000)
  codes = packed(text)
  raise "text #{seed} has changed" if unpacked(codes) != text

  size += codes.size
end
puts size
