// Project Euler 65: the digit sum of the numerator of e's 100th convergent.
let terms = [2] + (1..).flat_map(|k| [1, 2 * k, 1]).take(99);
let convergent = terms.reversed().inject(|tail, term| term + Rational(1, tail));
puts digits(convergent.numerator).sum();
