# This program counts ranked ballots on what each district should build, dropping the weakest project in every round.

PROJECTS = [
  { name: "pool", cost: 80, green: 20 },
  { name: "park", cost: 35, green: 85 },
  { name: "theatre", cost: 65, green: 45 },
  { name: "market", cost: 25, green: 30 },
  { name: "tram", cost: 85, green: 75 },
  { name: "playground", cost: 15, green: 60 }
].freeze
DISTRICTS = 60

def roll(dice, sides)
  dice[:state] = dice[:state] * 16807 % 2147483647
  dice[:state] % sides
end

# A voter ranks the projects that are nearest to their own taste, and some spoil the ballot with a repeat.
def cast_ballot(dice, district)
  cost = district[:cost] + roll(dice, 61) - 30
  green = district[:green] + roll(dice, 61) - 30
  ranked = PROJECTS.sort_by { |project| [(project[:cost] - cost).abs + (project[:green] - green).abs, project[:name]] }
  choices = ranked.first(1 + roll(dice, 5)).map { |project| project[:name] }
  choices << choices[0] if roll(dice, 50) == 0
  { choices: choices, postal: roll(dice, 4) == 0 }
end

def valid?(ballot)
  ballot[:choices].uniq.size == ballot[:choices].size
end

def runoff(ballots)
  running = PROJECTS.map { |project| project[:name] }
  rounds = []
  loop do
    votes = Hash.new(0)
    exhausted = 0
    ballots.each do |ballot|
      choice = ballot[:choices].find { |name| running.include?(name) }
      choice.nil? ? exhausted += 1 : votes[choice] += 1
    end
    leader = running.max_by { |name| votes[name] }
    rounds << { leader: leader, votes: votes[leader], exhausted: exhausted }
    return rounds if votes[leader] * 2 > ballots.size - exhausted
    weakest = running.min_by { |name| votes[name] }
    running.delete(weakest)
  end
end

dice = { state: 31337 }
results = []
(1..DISTRICTS).each do |number|
  district = { cost: 35 + roll(dice, 31), green: 35 + roll(dice, 31), voters: 400 + roll(dice, 400) }
  ballots = Array.new(district[:voters]) { cast_ballot(dice, district) }
  valid = ballots.select { |ballot| valid?(ballot) }
  results << {
    number: number,
    spoiled: ballots.size - valid.size,
    postal: valid.count { |ballot| ballot[:postal] },
    rounds: runoff(valid)
  }
end

wins = results.map { |result| result[:rounds].last[:leader] }.tally
puts wins.sort_by { |name, count| [-count, name] }.map { |name, count| "#{name} #{count}" }.join(", ")
puts "spoiled #{results.sum { |result| result[:spoiled] }}, postal #{results.sum { |result| result[:postal] }}"
upsets = results.count { |result| result[:rounds].first[:leader] != result[:rounds].last[:leader] }
puts "rounds #{results.sum { |result| result[:rounds].size }}, upsets #{upsets}"
worst = results.max_by { |result| result[:rounds].last[:exhausted] }
puts "district #{worst[:number]} had the most exhausted ballots: #{worst[:rounds].map { |round| round[:exhausted] }.join(" ")}"
