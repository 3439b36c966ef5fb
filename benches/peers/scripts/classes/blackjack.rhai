// This program plays many rounds of blackjack and compares three ways of playing.
const RANKS = ["A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K"];
const SUITS = ["clubs", "diamonds", "hearts", "spades"];
const ROUNDS = 12000;

class Card {
    fn init(rank, suit) { this.rank = rank; this.suit = suit }
    fn is_ace() { this.rank == "A" }
    fn points() {
        switch this.rank {
            "A" => 1,
            "J" | "Q" | "K" => 10,
            _ => this.rank.to_i(),
        }
    }
}

class Shoe {
    fn init(seed) { this.seed = seed; this.refill() }
    fn draw() { this.cards.pop() }
    fn is_low() { this.cards.len() < 60 }
    fn refill() {
        this.cards = (1..=6).flat_map(|deck| product(RANKS, SUITS).map(|[rank, suit]| Card(rank, suit)));
        for i in (this.cards.len() - 1..=1).step(-1) {
            this.seed = (this.seed * 1103515245 + 12345) % 2147483648;
            let j = this.seed / 256 % (i + 1);
            [this.cards[i], this.cards[j]] = [this.cards[j], this.cards[i]];
        }
    }
}

class Player {
    fn init(name) { this.name = name; this.hand = []; this.results = Hash(0) }
    fn hard_total() { this.hand.sum(|card| card.points()) }
    fn is_soft() { this.hand.any(|card| card.is_ace()) && this.hard_total() <= 11 }
    fn total() { if this.is_soft() { this.hard_total() + 10 } else { this.hard_total() } }
    fn wants_card(shown) { this.total() < 17 }
    fn deal(shoe) { this.hand = [shoe.draw(), shoe.draw()] }
    fn play(shoe, shown) {
        while this.wants_card(shown) { this.hand.push(shoe.draw()) }
    }
    fn outcome(dealer) {
        let [mine, theirs] = [this.total(), dealer.total()];
        if mine > 21 { return "bust" }
        if theirs > 21 || mine > theirs { return "win" }
        if mine == theirs { "tie" } else { "loss" }
    }
}

class Timid extends Player {
    fn wants_card(shown) { this.total() < 12 }
}

class Careful extends Player {
    fn wants_card(shown) {
        if this.is_soft() { return this.total() < 18 }
        this.total() < if shown.points() in 2..=6 { 13 } else { 17 }
    }
}

let shoe = Shoe(2024);
let dealer = Player("dealer");
let players = [Player("copycat"), Timid("timid"), Careful("careful")];
for round in 0..ROUNDS {
    if shoe.is_low() { shoe.refill() }
    dealer.deal(shoe);
    let shown = dealer.hand.first();
    for player in players {
        player.deal(shoe);
        player.play(shoe, shown);
    }
    dealer.play(shoe, shown);
    for player in players { player.results[player.outcome(dealer)] += 1 }
}
for player in players.sort_by(|player| -player.results["win"]) {
    let counts = player.results.sorted().map(|outcome, count| `${outcome} ${count}`);
    puts `${player.name.ljust(8)} ${counts.join(", ")}`;
}
