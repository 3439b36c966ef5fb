fn search(items, wanted) {
    let low = 0;
    let high = items.len();
    while low < high {
        let middle = (low + high) / 2;
        if items[middle] < wanted { low = middle + 1; } else { high = middle; }
    }
    low
}
let squares = (0..100000).map(|n| n * n);
let total = 0;
for n in 0..800000 {
    total += search(squares, n * 12347);
}
puts total;
