fn is_safe(column) {
    let row = this.len();
    let other = 0;
    while other < row {
        let taken = this[other];
        if taken == column || abs(taken - column) == row - other { return false; }
        other += 1;
    }
    true
}
fn place(size) {
    if this.len() == size { return 1; }
    let count = 0;
    for column in 0..size {
        if this.is_safe(column) {
            this.push(column);
            count += this.place(size);
            this.pop();
        }
    }
    count
}
let queens = [];
puts queens.place(10) + queens.place(10) + queens.place(10);
