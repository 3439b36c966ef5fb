// Project Euler 31: the ways to make 200 pence from British coins.
let ways = [1] + [0] * 200;
for coin in [1, 2, 5, 10, 20, 50, 100, 200] {
    for amount in coin..=200 { ways[amount] += ways[amount - coin] }
}
puts ways.last();
