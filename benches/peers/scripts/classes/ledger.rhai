// This program keeps a bank's accounts through months of payments, fees and interest, and then checks the books.
const MONTHS = 24;
const PAYMENTS = 2500;
const PURPOSES = ["rent", "food", "travel", "books", "repairs"];

class Dice {
    fn init(seed) { this.seed = seed }
    fn below(limit) {
        this.seed = (this.seed * 1103515245 + 12345) % 2147483648;
        this.seed / 256 % limit
    }
    fn pick(items) { items[this.below(items.len())] }
}

class Entry {
    fn init(month, purpose, cents) { this.month = month; this.purpose = purpose; this.cents = cents }
}

class Account {
    fn init(name) { this.name = name; this.balance = 0; this.entries = [] }
    fn available() { this.balance }
    fn post(month, purpose, cents) {
        this.entries.push(Entry(month, purpose, cents));
        this.balance += cents;
    }
    fn transfer(other, month, purpose, cents) {
        if cents > this.available() { throw `${this.name} has too little money` }
        this.post(month, purpose, -cents);
        other.post(month, purpose, cents);
    }
    fn is_sound() { this.entries.sum(|entry| entry.cents) == this.balance }
}

class Checking extends Account {
    fn available() { super.available() + 20000 }
    fn close_month(month) {
        let payments = this.entries.count(|entry| entry.month == month && entry.cents < 0);
        this.post(month, "fees", -min(payments * 10, 250));
    }
}

class Savings extends Account {
    fn close_month(month) { this.post(month, "interest", this.balance * 3 / 1000) }
}

fn money(cents) {
    format("%s%d.%02d", if cents < 0 { "-" } else { "" }, cents.abs() / 100, cents.abs() % 100)
}

let dice = Dice(7);
let accounts = (1..=200).map(|n| if n % 3 == 0 { Savings(`S-${n}`) } else { Checking(`C-${n}`) });
accounts.each(|account| account.post(0, "opening", 50000 + dice.below(100000)));
let refused = 0;
for month in 1..=MONTHS {
    for payment in 0..PAYMENTS {
        let [payer, payee] = [dice.pick(accounts), dice.pick(accounts)];
        if payer == payee { continue }
        try {
            payer.transfer(payee, month, dice.pick(PURPOSES), 100 + dice.below(15000));
        } catch {
            refused += 1;
        }
    }
    accounts.each(|account| account.close_month(month));
}

let entries = accounts.flat_map(|account| account.entries);
puts `${entries.len()} entries, ${refused} refused, sound: ${accounts.all(|account| account.is_sound())}`;
for (purpose, group) in entries.filter(|entry| entry.cents < 0).group_by(|entry| entry.purpose).sort_by(|p, g| p) {
    puts `${purpose.ljust(8)} ${money(group.sum(|entry| entry.cents)).rjust(14)}`;
}
let richest = accounts.max_by(|account| account.balance);
puts `${richest.name} holds the most, ${money(richest.balance)}`;
