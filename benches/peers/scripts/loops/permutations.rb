def arrangements(items)
  return [items] if items.length <= 1
  all = []
  for item in items
    for rest in arrangements(items.filter { |other| other != item })
      all.push([item] + rest)
    end
  end
  all
end
puts arrangements((1..9).to_a).count { |order| order[0] < order[8] }
