// Project Euler 2: the sum of the even Fibonacci numbers up to four million.
puts (1..).map(|n| fib(n)).take_while(|f| f <= 4_000_000).filter(|f| f.is_even).sum();
