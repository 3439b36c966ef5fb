def disjoint_sets(size) = { parent: (0...size).to_a, size: Array.new(size, 1), groups: size }

def root_of(sets, item)
  while sets[:parent][item] != item
    sets[:parent][item] = sets[:parent][sets[:parent][item]]
    item = sets[:parent][item]
  end
  item
end

def unite(sets, one, other)
  large, small = root_of(sets, one), root_of(sets, other)
  return false if large == small
  large, small = small, large if sets[:size][large] < sets[:size][small]
  sets[:parent][small] = large
  sets[:size][large] += sets[:size][small]
  sets[:groups] -= 1
  true
end

def random_edges(nodes, count, state)
  edges = []
  count.times do |number|
    state = state * 48271 % 2147483647
    from = state % nodes
    state = state * 48271 % 2147483647
    edges << { from: from, to: state % nodes, weight: state % 997 * count + number }
  end
  edges
end

def spanning_tree(nodes, edges)
  sets = disjoint_sets(nodes)
  chosen = []
  edges.sort_by { |edge| edge[:weight] }.each do |edge|
    chosen << edge if unite(sets, edge[:from], edge[:to])
  end
  { edges: chosen, groups: sets[:groups] }
end

def neighbours_of(edges)
  neighbours = Hash.new { |hash, node| hash[node] = [] }
  edges.each do |edge|
    neighbours[edge[:from]] << edge[:to]
    neighbours[edge[:to]] << edge[:from]
  end
  neighbours
end

def farthest(neighbours, start)
  depth = { start => 0 }
  queue = [start]
  last = start
  until queue.empty?
    last = queue.shift
    neighbours[last].each do |node|
      next if depth.key?(node)
      depth[node] = depth[last] + 1
      queue << node
    end
  end
  { node: last, depth: depth[last] }
end

(1..20).each do |seed|
  tree = spanning_tree(5000, random_edges(5000, 15000, seed))
  neighbours = neighbours_of(tree[:edges])
  last = farthest(neighbours, tree[:edges][0][:from])
  puts "#{tree[:groups]} #{tree[:edges].sum { |edge| edge[:weight] }} #{farthest(neighbours, last[:node])[:depth]}"
end
