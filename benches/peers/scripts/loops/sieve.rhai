let limit = 1000000;
let total = 0;
for round in 0..8 {
    let is_prime = [];
    is_prime.pad(limit + 1, true);
    let n = 2;
    while n <= limit {
        if is_prime[n] {
            total += 1;
            let multiple = n * n;
            while multiple <= limit {
                is_prime[multiple] = false;
                multiple += n;
            }
        }
        n += 1;
    }
}
puts total;
