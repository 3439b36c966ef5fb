class Vector
  attr_accessor :x, :y
  def initialize(x, y); @x = x; @y = y; end
  def +(other) = Vector.new(@x + other.x, @y + other.y)
  def -(other) = Vector.new(@x - other.x, @y - other.y)
  def *(factor) = Vector.new(@x * factor, @y * factor)
  def dot(other) = @x * other.x + @y * other.y
end

class Generator
  def initialize(seed); @state = seed; end
  def next; @state = @state * 48271 % 2147483647; @state / 2147483647.0; end
  def between(low, high) = low + (high - low) * self.next
end

class Ball
  attr_accessor :place, :velocity, :radius, :mass
  def initialize(place, velocity, radius)
    @place = place
    @velocity = velocity
    @radius = radius
    @mass = radius * radius
  end
  def advance(gravity, time)
    @velocity += gravity * time
    @place += @velocity * time
  end
  def stay_within(size)
    place, velocity = @place, @velocity
    bounces = 0
    if (place.x < @radius && velocity.x < 0.0) || (place.x > size - @radius && velocity.x > 0.0)
      velocity.x = -velocity.x
      bounces += 1
    end
    if (place.y < @radius && velocity.y < 0.0) || (place.y > size - @radius && velocity.y > 0.0)
      velocity.y = -velocity.y
      bounces += 1
    end
    bounces
  end
  def touches?(other)
    gap = other.place - @place
    reach = @radius + other.radius
    gap.dot(gap) < reach * reach
  end
  def collide(other)
    gap = other.place - @place
    normal = gap * (1.0 / Math.sqrt(gap.dot(gap)))
    closing = (@velocity - other.velocity).dot(normal)
    return false if closing <= 0.0
    impulse = 2.0 * closing / (@mass + other.mass)
    @velocity -= normal * (impulse * other.mass)
    other.velocity += normal * (impulse * @mass)
    true
  end
  def energy = 0.5 * @mass * @velocity.dot(@velocity)
end

class World
  attr_reader :bounces, :collisions
  def initialize(size, count)
    random = Generator.new(42)
    vector = ->(low, high) { Vector.new(random.between(low, high), random.between(low, high)) }
    @size = size
    @gravity = Vector.new(0.0, -2.0)
    @balls = Array.new(count) { Ball.new(vector.(5.0, size - 5.0), vector.(-9.0, 9.0), random.between(1.0, 3.0)) }
    @bounces = 0
    @collisions = 0
  end
  def step(time)
    @balls.each do |ball|
      ball.advance(@gravity, time)
      @bounces += ball.stay_within(@size)
    end
    @balls.each_with_index do |ball, i|
      i.times do |j|
        other = @balls[j]
        @collisions += 1 if ball.touches?(other) && ball.collide(other)
      end
    end
  end
  def energy = @balls.reduce(0.0) { |sum, ball| sum + ball.energy }
end

world = World.new(100.0, 40)
1500.times { world.step(0.02) }
puts "#{world.bounces} #{world.collisions} #{world.energy.to_i}"
