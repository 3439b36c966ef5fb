limit = 1000000
total = 0
8.times do
  is_prime = Array.new(limit + 1, true)
  n = 2
  while n <= limit
    if is_prime[n]
      total += 1
      multiple = n * n
      while multiple <= limit
        is_prime[multiple] = false
        multiple += n
      end
    end
    n += 1
  end
end
puts total
