// Differentiates a formula several times, and evaluates each result.

class Constant {
    fn init(value) { this.value = value }
    fn at(x) { this.value }
    fn derivative() { Constant(0) }
    fn is_zero() { this.value == 0 }
}

class Term {
    fn is_zero() { false }
}

class Unknown extends Term {
    fn at(x) { x }
    fn derivative() { Constant(1) }
}

class Sum extends Term {
    fn init(left, right) { this.left = left; this.right = right }
    fn at(x) { (this.left.at(x) + this.right.at(x)) % 10007 }
    fn derivative() { plus(this.left.derivative(), this.right.derivative()) }
}

class Product extends Term {
    fn init(left, right) { this.left = left; this.right = right }
    fn at(x) { this.left.at(x) * this.right.at(x) % 10007 }
    fn derivative() { plus(times(this.left.derivative(), this.right), times(this.left, this.right.derivative())) }
}

fn plus(a, b) { if a.is_zero() { b } else if b.is_zero() { a } else { Sum(a, b) } }
fn times(a, b) { if a.is_zero() { a } else if b.is_zero() { b } else { Product(a, b) } }

let formula = Unknown();
for k in 1..=9 { formula = times(formula, plus(Unknown(), Constant(k))) }
for order in 1..=6 {
    formula = formula.derivative();
    puts (0..8).sum(|x| formula.at(x));
}
