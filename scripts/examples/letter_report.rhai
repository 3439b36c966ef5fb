// Writes how many words of a file have each letter, as CSV, and shows the top five: FILE REPORT.
let words = read_lines(ARGS[0]);
let counts = words.flat_map(|word| word.uniq()).tally().sort_by(|letter, count| [-count, letter]);

write_file(ARGS[1], "letter,words\n" + counts.map(|row| row.join(",") + "\n").join());
for row in counts.first(5) { printf("%s %5d %5.1f%%\n", row[0], row[1], 100.0 * row[1] / words.length) }
