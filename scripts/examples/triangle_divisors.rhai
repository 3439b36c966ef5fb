// Project Euler 12: the first triangle number with more than 500 divisors.
fn divisor_count(n) { factorize(n).map(|power| power[1] + 1).product() }

puts (1..).map(|n| n * (n + 1) / 2).find(|triangle| divisor_count(triangle) > 500);
