class Node
  attr_accessor :key, :count, :height, :left, :right
  def initialize(key); @key = key; @count = 1; @height = 1; @left = nil; @right = nil; end
  def left_height = @left ? @left.height : 0
  def right_height = @right ? @right.height : 0
  def lean = right_height - left_height
  def measure; @height = 1 + [left_height, right_height].max; self; end
  def rotate_left
    top = @right
    @right = top.left
    top.left = measure
    top.measure
  end
  def rotate_right
    top = @left
    @left = top.right
    top.right = measure
    top.measure
  end
  def balance
    tilt = lean
    if tilt > 1
      @right = @right.rotate_right if @right.lean < 0
      rotate_left
    elsif tilt < -1
      @left = @left.rotate_left if @left.lean > 0
      rotate_right
    else
      measure
    end
  end
end

class Tree
  attr_reader :root
  def initialize; @root = nil; end
  def add(key); @root = insert(@root, key); end
  def delete(key); @root = without(@root, key); end
  def count_of(key)
    node = @root
    while node
      return node.count if key == node.key
      node = key < node.key ? node.left : node.right
    end
    0
  end
  def each_node(&visit) = walk(@root, &visit)

  private

  def walk(node, &visit)
    return unless node
    walk(node.left, &visit)
    yield node
    walk(node.right, &visit)
  end
  def insert(node, key)
    return Node.new(key) unless node
    if key < node.key
      node.left = insert(node.left, key)
    elsif key > node.key
      node.right = insert(node.right, key)
    else
      node.count += 1
    end
    node.balance
  end
  def without(node, key)
    return nil unless node
    if key < node.key
      node.left = without(node.left, key)
    elsif key > node.key
      node.right = without(node.right, key)
    else
      return node.right unless node.left
      return node.left unless node.right
      least = node.right
      least = least.left while least.left
      node.key = least.key
      node.count = least.count
      node.right = without(node.right, least.key)
    end
    node.balance
  end
end

tree = Tree.new
state = 1
hits = 0
120000.times do |round|
  state = state * 48271 % 2147483647
  key = state % 20011
  round % 4 == 3 ? tree.delete(key) : tree.add(key)
  hits += tree.count_of((key * 3) % 20011)
end
digest = 0
tree.each_node { |node| digest = (digest * 31 + node.key * node.count) % 1000003 }
puts "#{hits} #{digest} #{tree.root.height}"
