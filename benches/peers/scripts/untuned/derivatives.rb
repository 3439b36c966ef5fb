class Constant
  def initialize(value); @value = value; end
  def at(_x) = @value
  def derivative = Constant.new(0)
  def zero? = @value == 0
end

class Term
  def zero? = false
end

class Unknown < Term
  def at(x) = x
  def derivative = Constant.new(1)
end

class Sum < Term
  def initialize(left, right); @left = left; @right = right; end
  def at(x) = (@left.at(x) + @right.at(x)) % 10007
  def derivative = plus(@left.derivative, @right.derivative)
end

class Product < Term
  def initialize(left, right); @left = left; @right = right; end
  def at(x) = @left.at(x) * @right.at(x) % 10007
  def derivative = plus(times(@left.derivative, @right), times(@left, @right.derivative))
end

def plus(a, b) = a.zero? ? b : b.zero? ? a : Sum.new(a, b)
def times(a, b) = a.zero? ? a : b.zero? ? b : Product.new(a, b)

formula = Unknown.new
(1..9).each { |k| formula = times(formula, plus(Unknown.new, Constant.new(k))) }
6.times do
  formula = formula.derivative
  puts (0...8).sum { |x| formula.at(x) }
end
