def goals(attack, defence, luck) = (luck % 7 + attack) / (defence + 2)

def record(team, scored, conceded)
  team[:scored] += scored
  team[:conceded] += conceded
  team[:points] += scored > conceded ? 3 : scored == conceded ? 1 : 0
end

teams = Array.new(20) { |n| { name: "team #{n}", attack: 3 + n * 7 % 9, defence: 1 + n % 4, scored: 0, conceded: 0, points: 0 } }
titles = Hash.new(0)
luck = 1
800.times do
  teams.each do |home|
    teams.each do |away|
      next if home.equal?(away)
      luck = luck * 48271 % 2147483647
      ours = goals(home[:attack] + 1, away[:defence], luck)
      theirs = goals(away[:attack], home[:defence], luck / 7)
      record(home, ours, theirs)
      record(away, theirs, ours)
    end
  end
  titles[teams.max_by { |team| [team[:points], team[:scored] - team[:conceded], team[:name]] }[:name]] += 1
  teams.each { |team| team[:points] = 0 }
end
titles.each { |name, count| puts "#{name}: #{count}" }
