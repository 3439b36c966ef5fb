def insert(tree, key)
  return { key: key, count: 1, left: nil, right: nil } unless tree
  if key < tree[:key]
    tree[:left] = insert(tree[:left], key)
  elsif key > tree[:key]
    tree[:right] = insert(tree[:right], key)
  else
    tree[:count] += 1
  end
  tree
end

def least(tree) = tree[:left] ? least(tree[:left]) : [tree[:key], tree[:count]]

def without(tree, key)
  return nil unless tree
  if key < tree[:key]
    tree[:left] = without(tree[:left], key)
  elsif key > tree[:key]
    tree[:right] = without(tree[:right], key)
  elsif !tree[:left]
    return tree[:right]
  elsif !tree[:right]
    return tree[:left]
  else
    tree[:key], tree[:count] = least(tree[:right])
    tree[:right] = without(tree[:right], tree[:key])
  end
  tree
end

def count_of(tree, key)
  node = tree
  while node
    return node[:count] if key == node[:key]
    node = key < node[:key] ? node[:left] : node[:right]
  end
  0
end

def height(tree) = tree ? 1 + [height(tree[:left]), height(tree[:right])].max : 0

def sum_between(tree, low, high)
  return 0 unless tree
  return sum_between(tree[:right], low, high) if tree[:key] < low
  return sum_between(tree[:left], low, high) if tree[:key] > high
  tree[:key] * tree[:count] + sum_between(tree[:left], low, high) + sum_between(tree[:right], low, high)
end

def prepend_keys(tree, list)
  return list unless tree
  list = prepend_keys(tree[:right], list)
  prepend_keys(tree[:left], { key: tree[:key], rest: list })
end

def digest(list)
  digest = 0
  while list
    digest = (digest * 31 + list[:key]) % 1000003
    list = list[:rest]
  end
  digest
end

tree = nil
state = 1
hits = 0
80000.times do |round|
  state = state * 48271 % 2147483647
  key = state % 5003
  tree = round % 4 == 3 ? without(tree, key) : insert(tree, key)
  hits += count_of(tree, key * 3 % 5003)
  hits += sum_between(tree, key, key + 200) if round % 100 == 0
end
puts "#{hits} #{height(tree)} #{digest(prepend_keys(tree, nil))}"
