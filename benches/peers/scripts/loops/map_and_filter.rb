numbers = (0...1000).to_a
total = 0
for round in 0...7000
  total += numbers.map { |n| n * 3 + round }.filter { |n| n % 2 == 0 }.map { |n| n / 2 }.sum
end
puts total
