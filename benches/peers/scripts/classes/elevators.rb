# Elevators carry riders between the floors of a building. The nearest one that suits answers each call.

class Rider
  attr_reader :from, :to, :time

  def initialize(from, to, time)
    @from = from
    @to = to
    @time = time
  end

  def direction = @to > @from ? 1 : -1
end

class Elevator
  def initialize(floors)
    @floor = 0
    @direction = 0
    @riders = []
    @waiting = Array.new(floors) { [] }
    @stops = Hash.new(0)
  end

  def cost_of(rider)
    distance = (rider.from - @floor).abs
    on_the_way = @direction == rider.direction && (rider.from - @floor) * @direction >= 0
    distance + @stops.size + (@direction == 0 || on_the_way ? 0 : 10)
  end

  def accept(rider)
    @waiting[rider.from] << rider
    @stops[rider.from] += 1
  end

  def step(time, log)
    return open_doors(time, log) if @stops.key?(@floor)
    return @direction = 0 if @stops.empty?

    unless @stops.keys.any? { |stop| (stop - @floor) * @direction > 0 }
      @direction = @stops.keys.first > @floor ? 1 : -1
    end
    @floor += @direction
  end

  private

  def open_doors(time, log)
    @stops.delete(@floor)
    staying = []
    @riders.each { |rider| rider.to == @floor ? log.add(time - rider.time) : staying << rider }
    @waiting[@floor].each do |rider|
      staying << rider
      @stops[rider.to] += 1
    end
    @waiting[@floor] = []
    @riders = staying
  end
end

class Log
  attr_reader :trips, :total, :longest

  def initialize
    @trips = 0
    @total = 0
    @longest = 0
  end

  def add(time)
    @trips += 1
    @total += time
    @longest = [@longest, time].max
  end
end

elevators = Array.new(4) { Elevator.new(20) }
log = Log.new
state = 1
250_000.times do |time|
  state = state * 48_271 % 2_147_483_647
  from = state % 20
  to = state / 20 % 20
  if state % 3 == 0 && from != to
    rider = Rider.new(from, to, time)
    elevators.min_by { |elevator| elevator.cost_of(rider) }.accept(rider)
  end
  elevators.each { |elevator| elevator.step(time, log) }
end
puts "#{log.trips} #{log.total} #{log.longest}"
