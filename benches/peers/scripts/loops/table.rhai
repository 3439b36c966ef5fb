fn longest_common(a, b) {
    let table = [];
    for i in 0..=a.len() {
        let row = [];
        row.pad(b.len() + 1, 0);
        table.push(row);
    }
    for i in 1..=a.len() {
        for j in 1..=b.len() {
            table[i][j] = if a[i - 1] == b[j - 1] {
                table[i - 1][j - 1] + 1
            } else {
                max(table[i - 1][j], table[i][j - 1])
            };
        }
    }
    table[a.len()][b.len()]
}
puts longest_common((0..2500).map(|i| i * i % 7), (0..2500).map(|i| i * i * i % 11));
