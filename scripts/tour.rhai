// A tour of fib, prompt and factors.
puts "The first ten Fibonacci numbers: " + (1..=10).map(|n| fib(n)).to_string();
puts `Integers just grow: fib(200) is ${fib(200)}`;

let n = prompt("Pick a number: ", "A positive integer, please", |answer| answer.to_i() > 0).to_i();

// Each divisor is printed as soon as it is found.
let sum = 0;
n.factors(|divisor| {
    puts `${divisor} divides ${n}`;
    sum += divisor;
});
puts if sum == 2 * n { `${n} is perfect!` } else { `They add up to ${sum}.` };
