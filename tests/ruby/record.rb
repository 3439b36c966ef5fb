# Writes values.transcript from lines.txt, with what Ruby itself prints and gives for each line:
#
#     ruby tests/ruby/record.rb
require "prime"
require "set"
require "stringio"

ESCAPES = { "\n" => "\\n", "\t" => "\\t", "\r" => "\\r", "\\" => "\\\\", '"' => '\\"' }.freeze

# A value as guesswork's prompt shows it.
def shown(value)
  case value
  when String then "\"#{value.gsub(/[\n\t\r\\"]/, ESCAPES)}\""
  when Float then value.to_s.sub(/(\.0)?e\+?(-?)0*/, 'e\2').sub("Infinity", "inf")
  when Rational then value.to_s
  when Array then "[#{value.map { |item| shown(item) }.join(', ')}]"
  when Set then "Set#{shown(value.to_a)}"
  when Hash then "{#{value.map { |key, item| "#{shown(key)} => #{shown(item)}" }.join(', ')}}"
  when Range then "#{value.begin}#{value.exclude_end? ? '..' : '..='}#{value.end}"
  when Proc then "#<closure>"
  when Integer, true, false, nil then value.inspect
  else raise TypeError, "guesswork has no #{value.class}"
  end
end

# What irb would show for the line, in a scope of its own.
def screen(line)
  $stdout = StringIO.new
  value = Object.new.instance_eval(line)
  "#{$stdout.string}=> #{shown(value)}\n"
ensure
  $stdout = STDOUT
end

if $PROGRAM_NAME == __FILE__
  lines = File.readlines(File.join(__dir__, "lines.txt"), chomp: true).reject(&:empty?)
  # The comment keeps a line that is also valid Rhai from running as Rhai.
  runs = lines.map { |line| "$ guesswork\n>> #{line} # Ruby\n#{screen(line)}" }
  heading = "Written by record.rb with Ruby #{RUBY_VERSION}.\n"
  File.write(File.join(__dir__, "values.transcript"), [heading, *runs].join("\n"))
end
