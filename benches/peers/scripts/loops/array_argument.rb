def search(items, wanted)
  low = 0
  high = items.length
  while low < high
    middle = (low + high) / 2
    if items[middle] < wanted then low = middle + 1 else high = middle end
  end
  low
end
squares = (0...100000).map { |n| n * n }
total = 0
for n in 0...800000
  total += search(squares, n * 12347)
end
puts total
