// This program lends out a library's books day by day, with waiting lists and fines for late returns.

class Dice {
    fn init(seed) { this.state = seed }
    fn roll(sides) {
        this.state = this.state * 48271 % 2147483647;
        this.state % sides
    }
}

class Book {
    fn init(title, copies) { this.title = title; this.on_shelf = copies; this.waiting = List(); this.times_lent = 0 }
}

class Member {
    fn init(card) { this.card = card; this.loans = []; this.owed = 0 }
    fn may_borrow() { this.loans.len() < 4 && this.owed < 300 }
    fn has(book) { this.loans.any(|loan| loan.book == book) }
}

class Loan {
    fn init(book, day, kept) { this.book = book; this.due = day + 21; this.back = day + kept }
    fn fine() { max(this.back - this.due, 0) * 20 }
}

class Library {
    fn init(dice) {
        this.dice = dice;
        this.books = (1..=400).map(|n| Book(`Volume ${n}`, 1 + dice.roll(3)));
        this.members = (1..=250).map(|card| Member(card));
        this.outcomes = Hash(0);
        this.collected = 0;
    }

    fn open(day) {
        for member in this.members {
            for loan in member.loans.filter(|loan| loan.back == day) { this.take_back(member, loan, day); }
            if this.dice.roll(6) == 0 { this.outcomes[this.visit(member, day)] += 1; }
        }
    }

    // The smaller of two rolls makes the first books the popular ones.
    private fn visit(member, day) {
        if member.owed > 0 && this.dice.roll(3) == 0 {
            this.collected += member.owed;
            member.owed = 0;
        }
        let book = this.books[min(this.dice.roll(400), this.dice.roll(400))];
        if !member.may_borrow() { return "blocked"; }
        if member.has(book) || member in book.waiting { return "repeated"; }
        if book.on_shelf > 0 {
            this.lend(book, member, day);
            return "lent";
        }
        if book.waiting.len() >= 5 { return "gave up"; }
        book.waiting.push(member);
        "reserved"
    }

    private fn lend(book, member, day) {
        book.on_shelf -= 1;
        book.times_lent += 1;
        member.loans.push(Loan(book, day, 3 + this.dice.roll(28)));
    }

    private fn take_back(member, loan, day) {
        member.loans.retain(|other| other != loan);
        member.owed += loan.fine();
        let book = loan.book;
        book.on_shelf += 1;
        while book.on_shelf > 0 && !book.waiting.is_empty() {
            let reader = book.waiting.shift();
            if reader.may_borrow() { this.lend(book, reader, day); }
        }
    }
}

let library = Library(Dice(77));
for day in 0..2500 { library.open(day); }

puts library.outcomes.sorted().map(|[outcome, count]| `${outcome} ${count}`).join(", ");
puts `fines collected ${library.collected}, still owed ${library.members.sum(|member| member.owed)}`;
for book in library.books.sort_by(|book| [-book.times_lent, book.title]).first(3) {
    puts `${book.title}: lent ${book.times_lent} times, ${book.waiting.len()} waiting`;
}
let debtor = library.members.max_by(|member| member.owed);
puts `card ${debtor.card} owes the most: ${debtor.owed}`;
