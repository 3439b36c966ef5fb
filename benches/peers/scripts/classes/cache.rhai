// A cache that drops the entry used least recently, with a doubly linked list of instances.

class Entry {
    fn init(key, value) { this.key = key; this.value = value; this.older = nil; this.newer = nil }
    fn unlink() { this.older.newer = this.newer; this.newer.older = this.older }
    fn link_before(entry) {
        this.older = entry.older;
        this.newer = entry;
        entry.older.newer = this;
        entry.older = this;
    }
}

class Cache {
    fn init(capacity) {
        this.capacity = capacity;
        this.entries = Hash();
        this.ring = Entry(nil, nil);
        this.ring.older = this.ring;
        this.ring.newer = this.ring;
        this.hits = 0;
    }
    fn look_up(key) {
        let entry = this.entries[key];
        if entry == nil { return nil }
        this.hits += 1;
        entry.unlink();
        entry.link_before(this.ring);
        entry.value
    }
    fn store(key, value) {
        if this.entries.len() == this.capacity {
            let oldest = this.ring.newer;
            oldest.unlink();
            this.entries.delete(oldest.key);
        }
        let entry = Entry(key, value);
        entry.link_before(this.ring);
        this.entries[key] = entry;
        value
    }
}

fn steps(n, cache) {
    if n == 1 { return 0 }
    cache.look_up(n) ?? cache.store(n, 1 + steps(if n % 2 == 0 { n / 2 } else { 3 * n + 1 }, cache))
}

let cache = Cache(3000);
puts `${(1..40000).sum(|n| steps(n, cache))} ${cache.hits}`;
