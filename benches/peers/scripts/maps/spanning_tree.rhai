// Finds a graph's least spanning tree with a union-find, and then that tree's longest path.

fn disjoint_sets(size) {
    #{ parent: (0..size).to_array(), size: (0..size).map(|_| 1), groups: size }
}

fn root_of(item) {
    while this.parent[item] != item {
        this.parent[item] = this.parent[this.parent[item]];
        item = this.parent[item];
    }
    item
}

fn unite(one, other) {
    let [large, small] = [this.root_of(one), this.root_of(other)];
    if large == small { return false }
    if this.size[large] < this.size[small] { [large, small] = [small, large] }
    this.parent[small] = large;
    this.size[large] += this.size[small];
    this.groups -= 1;
    true
}

fn random_edges(nodes, count, state) {
    let edges = [];
    for number in 0..count {
        state = state * 48271 % 2147483647;
        let from = state % nodes;
        state = state * 48271 % 2147483647;
        edges.push(#{ from: from, to: state % nodes, weight: state % 997 * count + number });
    }
    edges
}

fn spanning_tree(nodes, edges) {
    let sets = disjoint_sets(nodes);
    let chosen = [];
    for edge in edges.sort_by(|edge| edge.weight) {
        if sets.unite(edge.from, edge.to) { chosen.push(edge) }
    }
    #{ edges: chosen, groups: sets.groups }
}

fn neighbours_of(edges) {
    let neighbours = Hash([]);
    for edge in edges {
        neighbours[edge.from].push(edge.to);
        neighbours[edge.to].push(edge.from);
    }
    neighbours
}

fn farthest(neighbours, start) {
    let depth = Hash();
    depth[start] = 0;
    let queue = List([start]);
    let last = start;
    while !queue.is_empty() {
        last = queue.shift();
        for next in neighbours[last] {
            if next in depth { continue }
            depth[next] = depth[last] + 1;
            queue.push(next);
        }
    }
    #{ node: last, depth: depth[last] }
}

for seed in 1..=20 {
    let tree = spanning_tree(5000, random_edges(5000, 15000, seed));
    let neighbours = neighbours_of(tree.edges);
    let end = farthest(neighbours, tree.edges[0].from);
    puts `${tree.groups} ${tree.edges.sum(|edge| edge.weight)} ${farthest(neighbours, end.node).depth}`;
}
