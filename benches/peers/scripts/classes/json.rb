# frozen_string_literal: true
# Ruby needs linear time to index text that is not ASCII, so the parser takes its characters first.

class Parser
  def initialize(text); @text = text.chars; @at = 0; end
  def parse
    result = value
    skip_spaces
    raise "text left at #{@at}" if @at < @text.length
    result
  end

  private

  def peek = @text[@at]
  def advance; c = peek; @at += 1; c; end
  def accept(wanted)
    skip_spaces
    return false if peek != wanted
    @at += 1
    true
  end
  def expect(wanted); raise "expected #{wanted} at #{@at}" unless accept(wanted); end
  def skip_spaces; @at += 1 while peek == " " || peek == "\n"; end
  def value
    skip_spaces
    case peek
    when "{" then object
    when "[" then array
    when '"' then string
    when "t" then word("true", true)
    when "f" then word("false", false)
    when "n" then word("null", nil)
    else number
    end
  end
  def word(word, value)
    word.each_char { |c| raise "expected #{word}" if advance != c }
    value
  end
  def object
    members = {}
    expect("{")
    return members if accept("}")
    while true
      key = string
      expect(":")
      members[key] = value
      break unless accept(",")
    end
    expect("}")
    members
  end
  def array
    items = []
    expect("[")
    return items if accept("]")
    while true
      items << value
      break unless accept(",")
    end
    expect("]")
    items
  end
  def string
    expect('"')
    text = +""
    while true
      c = advance
      return text if c == '"'
      text << (c == "\\" ? advance : c)
    end
  end
  def digit?; c = peek; c && c >= "0" && c <= "9"; end
  def number
    sign = accept("-") ? -1 : 1
    start = @at
    @at += 1 while digit?
    sign * @text[start...@at].join.to_i
  end
end

def weight(value)
  case value
  when Hash then value.sum { |key, member| key.length + weight(member) }
  when Array then value.sum { |item| weight(item) }
  when String then value.length
  when Integer then value
  else 1
  end
end

records = (0...400).map do |n|
  scores = (0...6).map { |k| (n * k * 37) % 101 - 20 }
  %({"id": #{n}, "name": "player \\"#{n * 7}\\"", "active": #{n.even?}, "scores": #{scores},
  "home": {"city": "Zürich", "floor": #{n % 9}, "lift": null, "tags": []}})
end
text = "[#{records.join(", ")}]"
puts (0...12).sum { |round| weight(Parser.new(text).parse) + round }
