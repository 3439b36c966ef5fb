def longest_common(a, b)
  table = []
  for i in 0..a.length
    table.push(Array.new(b.length + 1, 0))
  end
  for i in 1..a.length
    for j in 1..b.length
      table[i][j] = if a[i - 1] == b[j - 1]
                      table[i - 1][j - 1] + 1
                    else
                      [table[i - 1][j], table[i][j - 1]].max
                    end
    end
  end
  table[a.length][b.length]
end
puts longest_common((0...2500).map { |i| i * i % 7 }, (0...2500).map { |i| i * i * i % 11 })
