class Town
  attr_accessor :number, :roads, :distance, :previous
  def initialize(number); @number = number; @roads = []; @distance = nil; @previous = nil; end
  def connect(other, length); @roads << Road.new(other, length); other.roads << Road.new(self, length); end
  def reset; @distance = nil; @previous = nil; end
end

class Road
  attr_reader :to, :length
  def initialize(to, length); @to = to; @length = length; end
end

class Visit
  attr_reader :town, :distance
  def initialize(town, distance); @town = town; @distance = distance; end
end

class Frontier
  def initialize; @visits = []; end
  def empty? = @visits.empty?
  def add(visit)
    at = @visits.length
    @visits << visit
    while at > 0 && @visits[(at - 1) / 2].distance > visit.distance
      @visits[at] = @visits[(at - 1) / 2]
      at = (at - 1) / 2
    end
    @visits[at] = visit
  end
  def take
    first = @visits[0]
    last = @visits.pop
    size = @visits.length
    return first if size == 0
    at = 0
    while 2 * at + 1 < size
      child = 2 * at + 1
      child += 1 if child + 1 < size && @visits[child + 1].distance < @visits[child].distance
      break if @visits[child].distance >= last.distance
      @visits[at] = @visits[child]
      at = child
    end
    @visits[at] = last
    first
  end
end

class Country
  attr_reader :towns
  def initialize(side)
    @towns = Array.new(side * side) { |number| Town.new(number) }
    @towns.each do |town|
      n = town.number
      town.connect(@towns[n - 1], 1 + n * 7 % 13) if n % side > 0 && n % 11 != 0
      town.connect(@towns[n - side], 1 + n * 5 % 17) if n >= side
    end
  end
  def fewest_roads(start)
    @towns.each(&:reset)
    start.distance = 0
    queue = [start]
    until queue.empty?
      town = queue.shift
      town.roads.each do |road|
        next if road.to.distance
        road.to.distance = town.distance + 1
        queue << road.to
      end
    end
    @towns.sum(&:distance)
  end
  def shortest_route(start, goal)
    @towns.each(&:reset)
    start.distance = 0
    frontier = Frontier.new
    frontier.add(Visit.new(start, 0))
    until frontier.empty?
      visit = frontier.take
      next if visit.distance > visit.town.distance
      visit.town.roads.each do |road|
        distance = visit.distance + road.length
        if road.to.distance.nil? || distance < road.to.distance
          road.to.distance = distance
          road.to.previous = visit.town
          frontier.add(Visit.new(road.to, distance))
        end
      end
    end
    stops = 0
    town = goal
    while town.previous
      town = town.previous
      stops += 1
    end
    [goal.distance, stops]
  end
end

country = Country.new(70)
30.times do |trip|
  start, goal = country.towns[trip * 131], country.towns[-1 - trip * 17]
  puts "#{country.fewest_roads(start)} #{country.shortest_route(start, goal)}"
end
