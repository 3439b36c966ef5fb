def steps(known, n)
  return known[n] if known.key?(n)
  count = 1 + steps(known, n % 2 == 0 ? n / 2 : 3 * n + 1)
  known[n] = count
  count
end
known = {}
known[1] = 0
longest = 0
for n in 1...1000000
  longest = [longest, steps(known, n)].max
end
puts "#{longest} #{known.length}"
