//! Each part of `src/` uses only those above it in the map of `docs/architecture.md`.

use std::fs;
use std::path::Path;

use walkdir::WalkDir;

/// These serve the tests and the binary, and are on no layer.
const OUTSIDE_THE_MAP: [&str; 4] = ["lib", "main", "testing", "fuzz_targets"];

fn first_word(text: &str) -> &str {
    text.split(|it: char| !it.is_alphanumeric() && it != '_').next().unwrap()
}

/// The parts that a source names after `crate::`, alone or in braces.
fn parts_used(source: &str) -> Vec<&str> {
    let paths = source.split("crate::").skip(1).flat_map(|rest| match rest.strip_prefix('{') {
        Some(several) => several[..several.find('}').unwrap()].split(", ").collect(),
        None => vec![rest],
    });
    paths.map(first_word).collect()
}

#[test]
fn no_part_uses_one_below_it() {
    let map = include_str!("../docs/architecture.md").split("\n## ").nth(1).unwrap();
    let layers: Vec<&str> =
        map.lines().filter_map(|row| row.strip_prefix("| `")).map(first_word).collect();
    let layer_of = |part: &str| {
        layers
            .iter()
            .position(|&layer| layer == part)
            .unwrap_or_else(|| panic!("{part} is not in the map"))
    };
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    for file in WalkDir::new(&root).into_iter().map(|entry| entry.unwrap().into_path()) {
        let name = file.strip_prefix(&root).unwrap().to_str().unwrap();
        if file.extension().is_none_or(|it| it != "rs")
            || OUTSIDE_THE_MAP.contains(&first_word(name))
        {
            continue;
        }
        let source = fs::read_to_string(&file).unwrap();
        for used in parts_used(&source).into_iter().filter(|it| !OUTSIDE_THE_MAP.contains(it)) {
            assert!(layer_of(used) <= layer_of(first_word(name)), "{name} uses {used}");
        }
    }
}
