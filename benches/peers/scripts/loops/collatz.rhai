fn steps(known, n) {
    if n in known { return known[n]; }
    let count = 1 + steps(known, if n % 2 == 0 { n / 2 } else { 3 * n + 1 });
    known[n] = count;
    count
}
let known = Hash();
known[1] = 0;
let longest = 0;
for n in 1..1000000 {
    longest = max(longest, steps(known, n));
}
puts `${longest} ${known.len()}`;
