// Project Euler 41: the largest prime that has each of the digits 1 to n once.
// With 8 or 9 digits the digit sum is a multiple of 3, so the search starts at 7.
puts "7654321".permutations().lazy().map(|digits| digits.join().to_i()).find(|n| is_prime(n));
