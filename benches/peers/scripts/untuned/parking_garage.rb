# This program runs a parking garage minute by minute and reports what each kind of vehicle paid.

class Dice
  def initialize(seed) = @state = seed
  def roll(sides)
    @state = (@state * 1103515245 + 12345) % 2147483648
    @state / 256 % sides
  end
end

class Car
  attr_reader :plate
  def initialize(plate, arrived) = (@plate, @arrived = plate, arrived)
  def kind = "car"
  def width = 2
  def hourly_rate = 250

  # The first quarter of an hour is free, and every started hour counts in full.
  def fee(now)
    minutes = now - @arrived
    return 0 if minutes <= 15
    [(minutes + 59) / 60, 6].min * hourly_rate
  end
end

class Scooter < Car
  def kind = "scooter"
  def width = 1
  def hourly_rate = 100
end

class Van < Car
  def kind = "van"
  def width = 3
  def fee(now) = super + 400
end

class Spot
  attr_accessor :level, :vehicle, :uses
  def initialize(level, width) = (@level, @width, @vehicle, @uses = level, width, nil, 0)
  def fits?(vehicle) = @vehicle.nil? && vehicle.width <= @width
end

class Garage
  attr_reader :spots, :tickets, :takings, :refused
  def initialize(levels)
    @spots = (1..levels).flat_map { |level| [1, 1, 2, 2, 2, 2, 2, 2, 2, 3].map { |width| Spot.new(level, width) } }
    @tickets = {}
    @takings = Hash.new(0)
    @refused = Hash.new(0)
  end

  def admit(vehicle)
    spot = @spots.find { |candidate| candidate.fits?(vehicle) }
    if spot.nil?
      @refused[vehicle.kind] += 1
      return false
    end
    spot.vehicle = vehicle
    spot.uses += 1
    @tickets[vehicle.plate] = spot
    true
  end

  def release(plate, now)
    spot = @tickets.delete(plate)
    @takings[spot.vehicle.kind] += spot.vehicle.fee(now)
    spot.vehicle = nil
  end
end

DAYS = 170
dice = Dice.new(2024)
garage = Garage.new(6)
departures = Hash.new { |hash, minute| hash[minute] = [] }
peak = 0

(DAYS * 1440).times do |now|
  departures.delete(now)&.each { |plate| garage.release(plate, now) }
  hour = now / 60 % 24
  chance = (7...19).cover?(hour) ? 40 : 8
  next if dice.roll(100) >= chance
  plate = "P-#{now}"
  vehicle = case dice.roll(10)
            when 0 then Van.new(plate, now)
            when 1, 2 then Scooter.new(plate, now)
            else Car.new(plate, now)
            end
  departures[now + 5 + dice.roll(300)] << plate if garage.admit(vehicle)
  peak = [peak, garage.tickets.size].max
end

garage.takings.keys.sort.each do |kind|
  puts "#{kind}: paid #{garage.takings[kind]} cents, refused #{garage.refused[kind]}"
end
uses = garage.spots.group_by(&:level).map { |level, spots| "#{level}=#{spots.sum(&:uses)}" }
puts "uses by level: #{uses.join(" ")}"
puts "peak #{peak}, still parked #{garage.tickets.size}"
