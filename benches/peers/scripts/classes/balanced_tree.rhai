// An AVL tree that counts keys, with insertions, deletions, lookups and a walk in order.

class Node {
    fn init(key) { this.key = key; this.count = 1; this.height = 1; this.left = nil; this.right = nil }
    fn left_height() { if this.left == nil { 0 } else { this.left.height } }
    fn right_height() { if this.right == nil { 0 } else { this.right.height } }
    fn lean() { this.right_height() - this.left_height() }
    fn measure() { this.height = 1 + max(this.left_height(), this.right_height()); this }
    fn rotate_left() {
        let top = this.right;
        this.right = top.left;
        top.left = this.measure();
        top.measure()
    }
    fn rotate_right() {
        let top = this.left;
        this.left = top.right;
        top.right = this.measure();
        top.measure()
    }
    fn balance() {
        let lean = this.lean();
        if lean > 1 {
            if this.right.lean() < 0 { this.right = this.right.rotate_right() }
            this.rotate_left()
        } else if lean < -1 {
            if this.left.lean() > 0 { this.left = this.left.rotate_left() }
            this.rotate_right()
        } else {
            this.measure()
        }
    }
}

class Tree {
    fn init() { this.root = nil }
    fn add(key) { this.root = this.insert(this.root, key) }
    fn delete(key) { this.root = this.without(this.root, key) }
    fn count_of(key) {
        let node = this.root;
        while node != nil {
            if key == node.key { return node.count }
            node = if key < node.key { node.left } else { node.right };
        }
        0
    }
    fn each_node(visit) { this.walk(this.root, visit) }
    private fn walk(node, visit) {
        if node == nil { return }
        this.walk(node.left, visit);
        visit(node);
        this.walk(node.right, visit);
    }
    private fn insert(node, key) {
        if node == nil { return Node(key) }
        if key < node.key {
            node.left = this.insert(node.left, key);
        } else if key > node.key {
            node.right = this.insert(node.right, key);
        } else {
            node.count += 1;
        }
        node.balance()
    }
    private fn without(node, key) {
        if node == nil { return nil }
        if key < node.key {
            node.left = this.without(node.left, key);
        } else if key > node.key {
            node.right = this.without(node.right, key);
        } else {
            if node.left == nil { return node.right }
            if node.right == nil { return node.left }
            let least = node.right;
            while least.left != nil { least = least.left }
            node.key = least.key;
            node.count = least.count;
            node.right = this.without(node.right, least.key);
        }
        node.balance()
    }
}

let tree = Tree();
let state = 1;
let hits = 0;
for round in 0..120000 {
    state = state * 48271 % 2147483647;
    let key = state % 20011;
    if round % 4 == 3 { tree.delete(key) } else { tree.add(key) }
    hits += tree.count_of((key * 3) % 20011);
}
let digest = 0;
tree.each_node(|node| digest = (digest * 31 + node.key * node.count) % 1000003);
puts `${hits} ${digest} ${tree.root.height}`;
