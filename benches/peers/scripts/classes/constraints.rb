class Variable
  attr_accessor :allowed, :options, :value, :constraints
  def initialize(size); @allowed = Array.new(size, true); @options = size; @value = nil; @constraints = []; end
  def open? = @value.nil?
  def forbid(value, trail)
    return true if value < 0 || value >= @allowed.length || !@allowed[value]
    @allowed[value] = false
    @options -= 1
    trail.record(self, value)
    @options > 0
  end
  def allow(value); @allowed[value] = true; @options += 1; end
end

class Trail
  def initialize; @variables = []; @values = []; end
  def mark = @values.length
  def record(variable, value); @variables << variable; @values << value; end
  def undo(mark); @variables.pop.allow(@values.pop) while @values.length > mark; end
end

class Constraint
  def initialize(first, second)
    @first = first
    @second = second
    first.constraints << self
    second.constraints << self
  end
  def propagate(chosen, trail)
    if chosen == @first
      !@second.open? || narrow(@second, chosen.value, 1, trail)
    else
      !@first.open? || narrow(@first, chosen.value, -1, trail)
    end
  end
end

class Apart < Constraint
  def initialize(first, second, offset); super(first, second); @offset = offset; end
  def narrow(other, value, sign, trail) = other.forbid(value + sign * @offset, trail)
end

class Tied < Constraint
  def initialize(first, second, offset); super(first, second); @offset = offset; end
  def narrow(other, value, sign, trail)
    wanted = value + sign * @offset
    other.allowed.length.times do |option|
      return false if option != wanted && !other.forbid(option, trail)
    end
    true
  end
end

class Solver
  attr_reader :choices
  def initialize(variables); @variables = variables; @trail = Trail.new; @choices = 0; end
  def count
    variable = most_constrained
    return 1 if variable.nil?
    found = 0
    variable.allowed.length.times do |value|
      next unless variable.allowed[value]
      mark = @trail.mark
      variable.value = value
      @choices += 1
      found += count if propagate(variable)
      variable.value = nil
      @trail.undo(mark)
    end
    found
  end

  private

  def propagate(variable) = variable.constraints.all? { |it| it.propagate(variable, @trail) }
  def most_constrained
    best = nil
    @variables.each do |variable|
      best = variable if variable.open? && (best.nil? || variable.options < best.options)
    end
    best
  end
end

def queens(n)
  rows = Array.new(n) { Variable.new(n) }
  n.times { |i| (i + 1...n).each { |j| [0, j - i, i - j].each { |offset| Apart.new(rows[i], rows[j], offset) } } }
  Solver.new(rows)
end

def langford(n)
  places = Array.new(2 * n) { Variable.new(2 * n) }
  n.times { |k| Tied.new(places[2 * k], places[2 * k + 1], k + 2) }
  (2 * n).times { |i| (i + 1...2 * n).each { |j| Apart.new(places[i], places[j], 0) } }
  Solver.new(places)
end

[queens(10), langford(8)].each { |solver| puts "#{solver.count} #{solver.choices}" }
