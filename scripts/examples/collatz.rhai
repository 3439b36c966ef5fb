// The start below a limit, 100,000 by default, with the longest Collatz chain (Project Euler 14).
let chain = memoize(|self, n| if n == 1 { 1 } else { 1 + self.call(if n.is_even { n / 2 } else { 3 * n + 1 }) });

let limit = (ARGS.first() ?? "100000").to_i();
let start = (1..limit).max_by(chain);
puts `${start} has a chain of ${chain.call(start)}`;
