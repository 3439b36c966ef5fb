class Entry
  attr_accessor :key, :value, :older, :newer
  def initialize(key, value); @key = key; @value = value; @older = nil; @newer = nil; end
  def unlink; @older.newer = @newer; @newer.older = @older; end
  def link_before(entry)
    @older = entry.older
    @newer = entry
    entry.older.newer = self
    entry.older = self
  end
end

class Cache
  attr_reader :hits
  def initialize(capacity)
    @capacity = capacity
    @entries = {}
    @ring = Entry.new(nil, nil)
    @ring.older = @ring.newer = @ring
    @hits = 0
  end
  def look_up(key)
    entry = @entries[key]
    return nil unless entry
    @hits += 1
    entry.unlink
    entry.link_before(@ring)
    entry.value
  end
  def store(key, value)
    if @entries.length == @capacity
      oldest = @ring.newer
      oldest.unlink
      @entries.delete(oldest.key)
    end
    entry = Entry.new(key, value)
    entry.link_before(@ring)
    @entries[key] = entry
    value
  end
end

def steps(n, cache)
  return 0 if n == 1
  cache.look_up(n) || cache.store(n, 1 + steps(n % 2 == 0 ? n / 2 : 3 * n + 1, cache))
end

cache = Cache.new(3000)
puts "#{(1...40000).sum { |n| steps(n, cache) }} #{cache.hits}"
