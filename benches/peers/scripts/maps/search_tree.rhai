// A search tree and a linked list, both made of maps.

fn insert(tree, key) {
    if tree == nil { return #{ key: key, count: 1, left: nil, right: nil } }
    if key < tree.key {
        tree.left = insert(tree.left, key);
    } else if key > tree.key {
        tree.right = insert(tree.right, key);
    } else {
        tree.count += 1;
    }
    tree
}

fn least(tree) {
    if tree.left == nil { [tree.key, tree.count] } else { least(tree.left) }
}

fn without(tree, key) {
    if tree == nil { return nil }
    if key < tree.key {
        tree.left = without(tree.left, key);
    } else if key > tree.key {
        tree.right = without(tree.right, key);
    } else if tree.left == nil {
        return tree.right;
    } else if tree.right == nil {
        return tree.left;
    } else {
        [tree.key, tree.count] = least(tree.right);
        tree.right = without(tree.right, tree.key);
    }
    tree
}

fn count_of(tree, key) {
    let node = tree;
    while node != nil {
        if key == node.key { return node.count }
        node = if key < node.key { node.left } else { node.right };
    }
    0
}

fn height(tree) {
    if tree == nil { 0 } else { 1 + max(height(tree.left), height(tree.right)) }
}

fn sum_between(tree, low, high) {
    if tree == nil { return 0 }
    if tree.key < low { return sum_between(tree.right, low, high) }
    if tree.key > high { return sum_between(tree.left, low, high) }
    tree.key * tree.count + sum_between(tree.left, low, high) + sum_between(tree.right, low, high)
}

// Puts the keys in order before those of a list.
fn prepend_keys(tree, list) {
    if tree == nil { return list }
    list = prepend_keys(tree.right, list);
    prepend_keys(tree.left, #{ key: tree.key, rest: list })
}

fn digest(list) {
    let digest = 0;
    while list != nil {
        digest = (digest * 31 + list.key) % 1000003;
        list = list.rest;
    }
    digest
}

let tree = nil;
let state = 1;
let hits = 0;
for round in 0..80000 {
    state = state * 48271 % 2147483647;
    let key = state % 5003;
    if round % 4 == 3 { tree = without(tree, key) } else { tree = insert(tree, key) }
    hits += count_of(tree, key * 3 % 5003);
    if round % 100 == 0 { hits += sum_between(tree, key, key + 200) }
}
puts `${hits} ${height(tree)} ${digest(prepend_keys(tree, nil))}`;
