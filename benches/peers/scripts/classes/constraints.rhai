// A constraint solver with forward checking. It counts the ways to place queens, and Langford pairs.

class Variable {
    fn init(size) { this.allowed = (0..size).map(|_| true); this.options = size; this.value = nil; this.constraints = [] }
    fn is_open() { this.value == nil }
    fn forbid(value, trail) {
        if value < 0 || value >= this.allowed.len() || !this.allowed[value] { return true }
        this.allowed[value] = false;
        this.options -= 1;
        trail.record(this, value);
        this.options > 0
    }
    fn allow(value) { this.allowed[value] = true; this.options += 1 }
}

class Trail {
    fn init() { this.variables = []; this.values = [] }
    fn mark() { this.values.len() }
    fn record(variable, value) { this.variables.push(variable); this.values.push(value) }
    fn undo(mark) { while this.values.len() > mark { this.variables.pop().allow(this.values.pop()) } }
}

class Constraint {
    fn init(first, second) {
        this.first = first;
        this.second = second;
        first.constraints.push(this);
        second.constraints.push(this);
    }
    fn propagate(chosen, trail) {
        if chosen == this.first {
            !this.second.is_open() || this.narrow(this.second, chosen.value, 1, trail)
        } else {
            !this.first.is_open() || this.narrow(this.first, chosen.value, -1, trail)
        }
    }
}

// The second variable is not the first plus an offset.
class Apart extends Constraint {
    fn init(first, second, offset) { super.init(first, second); this.offset = offset }
    fn narrow(other, value, sign, trail) { other.forbid(value + sign * this.offset, trail) }
}

// The second variable is the first plus an offset.
class Tied extends Constraint {
    fn init(first, second, offset) { super.init(first, second); this.offset = offset }
    fn narrow(other, value, sign, trail) {
        let wanted = value + sign * this.offset;
        for option in 0..other.allowed.len() {
            if option != wanted && !other.forbid(option, trail) { return false }
        }
        true
    }
}

class Solver {
    fn init(variables) { this.variables = variables; this.trail = Trail(); this.choices = 0 }
    fn count() {
        let variable = this.most_constrained();
        if variable == nil { return 1 }
        let found = 0;
        for value in 0..variable.allowed.len() {
            if !variable.allowed[value] { continue }
            let mark = this.trail.mark();
            variable.value = value;
            this.choices += 1;
            if this.propagate(variable) { found += this.count() }
            variable.value = nil;
            this.trail.undo(mark);
        }
        found
    }
    private fn propagate(variable) { variable.constraints.all(|it| it.propagate(variable, this.trail)) }
    private fn most_constrained() {
        let best = nil;
        for variable in this.variables {
            if variable.is_open() && (best == nil || variable.options < best.options) { best = variable }
        }
        best
    }
}

fn queens(n) {
    let rows = (0..n).map(|_| Variable(n));
    for i in 0..n { for j in i + 1..n { for offset in [0, j - i, i - j] { Apart(rows[i], rows[j], offset); } } }
    Solver(rows)
}

fn langford(n) {
    let places = (0..2 * n).map(|_| Variable(2 * n));
    for k in 0..n { Tied(places[2 * k], places[2 * k + 1], k + 2); }
    for i in 0..2 * n { for j in i + 1..2 * n { Apart(places[i], places[j], 0); } }
    Solver(places)
}

for solver in [queens(10), langford(8)] { puts `${solver.count()} ${solver.choices}` }
