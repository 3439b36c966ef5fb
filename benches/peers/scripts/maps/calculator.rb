# frozen_string_literal: true

def digit?(c) = c >= "0" && c <= "9"
def letter?(c) = c >= "a" && c <= "z"

def scan(text)
  tokens = []
  i = 0
  while i < text.length
    start = i
    if text[i] == " "
      i += 1
    elsif digit?(text[i])
      i += 1 while i < text.length && digit?(text[i])
      tokens << { kind: :number, value: text[start...i].to_i }
    elsif letter?(text[i])
      i += 1 while i < text.length && letter?(text[i])
      tokens << { kind: :name, value: text[start...i] }
    else
      tokens << { kind: :symbol, value: text[i] }
      i += 1
    end
  end
  tokens
end

def accept(parser, symbol)
  return false if parser[:at] == parser[:tokens].length || parser[:tokens][parser[:at]][:kind] != :symbol
  return false if parser[:tokens][parser[:at]][:value] != symbol
  parser[:at] += 1
  true
end

def operand(parser)
  if accept(parser, "(")
    inner = terms(parser)
    raise "a bracket is not closed" unless accept(parser, ")")
    return inner
  end
  parser[:at] += 1
  parser[:tokens][parser[:at] - 1]
end

def product_of(parser)
  tree = operand(parser)
  tree = { kind: :times, left: tree, right: operand(parser) } while accept(parser, "*")
  tree
end

def terms(parser)
  tree = product_of(parser)
  while true
    if accept(parser, "+")
      tree = { kind: :plus, left: tree, right: product_of(parser) }
    elsif accept(parser, "-")
      tree = { kind: :minus, left: tree, right: product_of(parser) }
    else
      return tree
    end
  end
end

def evaluate(tree, names)
  case tree[:kind]
  when :number then tree[:value]
  when :name then names[tree[:value]]
  when :plus then (evaluate(tree[:left], names) + evaluate(tree[:right], names)) % 10007
  when :minus then (evaluate(tree[:left], names) + 10007 - evaluate(tree[:right], names)) % 10007
  when :times then evaluate(tree[:left], names) * evaluate(tree[:right], names) % 10007
  end
end

def formula(depth, seed)
  return ["width", "height", "#{seed % 1000}"][seed % 3] if depth == 0
  symbol = ["+", "-", "*"][seed % 3]
  text = "#{formula(depth - 1, seed * 7 % 1009)} #{symbol} #{formula(depth - 1, seed * 11 % 1013)}"
  seed.even? ? "(#{text})" : text
end

total = 0
(1..120).each do |seed|
  tree = terms({ tokens: scan(formula(9, seed)), at: 0 })
  8.times { |width| total += evaluate(tree, { "width" => width, "height" => seed }) }
end
puts total
