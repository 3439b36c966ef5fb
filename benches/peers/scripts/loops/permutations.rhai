fn arrangements(items) {
    if items.len() <= 1 { return [items]; }
    let all = [];
    for item in items {
        for rest in arrangements(items.filter(|other| other != item)) {
            all.push([item] + rest);
        }
    }
    all
}
puts arrangements((1..=9).to_array()).count(|order| order[0] < order[8]);
