// This program sells snacks from a vending machine that takes coins, gives change and is refilled now and then.

const COINS = [200, 100, 50, 20, 10, 5];

class Dice {
    fn init(seed) { this.state = seed }
    fn pick(items) {
        this.state = (this.state * 1664525 + 1013904223) % 4294967296;
        items[this.state / 65536 % items.len()]
    }
}

class Slot {
    fn init(name, price) { this.name = name; this.price = price; this.left = 0; this.sold = 0 }
    fn dispense() { this.left -= 1; this.sold += 1 }
    fn to_s() { format("%-9s %6d sold for %8d", this.name, this.sold, this.sold * this.price) }
}

class CoinBox {
    fn init() { this.counts = Hash(0) }
    fn total() { this.counts.sum(|coin, count| coin * count) }
    fn put(coins) { for coin in coins { this.counts[coin] += 1; } }
    fn give(coins) { for coin in coins { this.counts[coin] -= 1; } }
    fn reset() { for coin in COINS { this.counts[coin] = 6; } }

    // The largest coins go first, and the result is nil if the amount cannot be paid that way.
    fn change_for(amount) {
        let change = [];
        for coin in COINS {
            let count = min(amount / coin, this.counts[coin]);
            for _ in 0..count { change.push(coin); }
            amount -= count * coin;
        }
        if amount == 0 { change } else { nil }
    }
}

class Machine {
    fn init(slots) { this.slots = slots; this.box = CoinBox(); this.banked = 0; this.coins_returned = 0 }

    fn service() {
        for slot in this.slots.values() { slot.left = 12; }
        let before = this.box.total();
        this.box.reset();
        this.banked += before - this.box.total();
    }

    fn buy(code, coins) {
        let slot = this.slots[code];
        if slot.left == 0 { return "sold out"; }
        this.box.put(coins);
        let change = this.box.change_for(coins.sum() - slot.price);
        if change == nil {
            this.box.give(coins);
            return "no change";
        }
        this.box.give(change);
        this.coins_returned += change.len();
        slot.dispense();
        if change.is_empty() { "exact" } else { "with change" }
    }
}

let machine = Machine(#{
    A1: Slot("water", 95), A2: Slot("juice", 160), A3: Slot("cola", 145),
    B1: Slot("crisps", 120), B2: Slot("peanuts", 85), B3: Slot("chocolate", 135),
});
let dice = Dice(5);
let codes = machine.slots.keys();
let outcomes = Hash(0);

for customer in 0..120000 {
    if customer % 70 == 0 { machine.service(); }
    let code = dice.pick(codes);
    let coins = [];
    while coins.sum() < machine.slots[code].price { coins.push(dice.pick(COINS)); }
    outcomes[machine.buy(code, coins)] += 1;
}
machine.service();

for slot in machine.slots.values().sort_by(|slot| [-slot.sold, slot.name]).first(3) { puts slot; }
puts outcomes.sorted().map(|[outcome, count]| `${outcome} ${count}`).join(", ");
puts `banked ${machine.banked}, coins returned ${machine.coins_returned}`;
