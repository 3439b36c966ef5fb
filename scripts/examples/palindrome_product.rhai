// Project Euler 4: the largest palindrome that is a product of two three-digit numbers.
let products = (900..1000).combinations(2).map(|a, b| a * b);
puts products.filter(|n| digits(n) == digits(n).reversed()).max();
