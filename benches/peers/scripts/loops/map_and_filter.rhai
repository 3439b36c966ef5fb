let numbers = (0..1000).to_array();
let total = 0;
for round in 0..7000 {
    total += numbers.map(|n| n * 3 + round).filter(|n| n % 2 == 0).map(|n| n / 2).sum();
}
puts total;
