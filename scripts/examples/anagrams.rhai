// The largest families of anagrams in a file of words.
let families = read_lines(ARGS[0]).group_by(|word| word.sorted().join()).values();
for family in families.sort_by(|family| -family.length).first(3) { puts family.join(" ") }
