def safe?(queens, column)
  row = queens.length
  other = 0
  while other < row
    taken = queens[other]
    return false if taken == column || (taken - column).abs == row - other
    other += 1
  end
  true
end
def place(queens, size)
  return 1 if queens.length == size
  count = 0
  for column in 0...size
    if safe?(queens, column)
      queens.push(column)
      count += place(queens, size)
      queens.pop
    end
  end
  count
end
queens = []
puts place(queens, 10) + place(queens, 10) + place(queens, 10)
