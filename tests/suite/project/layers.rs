//! The structure that `docs/architecture.md` describes.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use walkdir::WalkDir;

/// These serve the tests and the binary, and are on no layer.
const OUTSIDE_THE_MAP: [&str; 3] = ["lib", "main", "internals"];

/// A tree of terms and the machine that runs it call each other, so their files must too.
const RECURSIVE_BY_NATURE: &str = "language/fast_path/";

fn first_word(text: &str) -> &str {
    text.split(|it: char| !it.is_alphanumeric() && it != '_').next().unwrap()
}

/// Each source file by its path within `src/`, without its tests and comments.
fn sources() -> Vec<(String, String)> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let files = WalkDir::new(&root).into_iter().map(|entry| entry.unwrap().into_path());
    let read = |file: std::path::PathBuf| {
        let text = fs::read_to_string(&file).unwrap();
        let lines = text.split("#[cfg(test)]\nmod tests {").next().unwrap().split_inclusive('\n');
        let code = lines.filter(|line| !line.trim_start().starts_with("//")).collect();
        (file.strip_prefix(&root).unwrap().to_str().unwrap().to_owned(), code)
    };
    let sources = files.filter(|file| file.extension().is_some_and(|it| it == "rs"));
    sources.filter(|file| !file.ends_with("tests.rs")).map(read).collect()
}

/// What a source names after `prefix`, alone or in braces.
fn names_after<'a>(prefix: &str, source: &'a str) -> Vec<&'a str> {
    let starts = source.match_indices(prefix).filter(|&(at, _)| !source[..at].ends_with("::"));
    let paths = starts.map(|(at, _)| &source[at + prefix.len()..]).flat_map(|rest| {
        match rest.strip_prefix('{') {
            Some(several) => several[..several.find('}').unwrap()].split(',').collect(),
            None => vec![rest],
        }
    });
    paths.map(|path| first_word(path.trim_start())).filter(|name| !name.is_empty()).collect()
}

#[test]
fn no_part_uses_one_below_it() {
    let map = include_str!("../../../docs/architecture.md").split("\n## ").nth(1).unwrap();
    let layers: Vec<&str> =
        map.lines().filter_map(|row| row.strip_prefix("| `")).map(first_word).collect();
    let layer_of = |part: &str| {
        layers
            .iter()
            .position(|&layer| layer == part)
            .unwrap_or_else(|| panic!("{part} is not in the map"))
    };
    for (name, source) in sources() {
        if OUTSIDE_THE_MAP.contains(&first_word(&name)) {
            continue;
        }
        for used in names_after("crate::", &source) {
            assert!(layer_of(used) <= layer_of(first_word(&name)), "{name} uses {used}");
        }
    }
}

#[test]
fn the_modules_of_a_folder_use_each_other_in_no_circle() {
    let sources = sources();
    let folders = sources.iter().filter_map(|(name, _)| name.strip_suffix("mod.rs"));
    let (mut circles, mut use_count) = (Vec::new(), 0);
    for folder in folders.filter(|folder| !folder.starts_with(RECURSIVE_BY_NATURE)) {
        let own =
            sources.iter().filter_map(|(name, code)| Some((name.strip_prefix(folder)?, code)));
        let (root, files): (Vec<_>, Vec<_>) = own.partition(|(name, _)| *name == "mod.rs");
        let mut homes: BTreeMap<&str, &str> =
            files.iter().map(|(name, _)| (first_word(name), first_word(name))).collect();
        for module in homes.clone().into_keys() {
            let exports = root[0].1.split("pub use ").filter(|it| first_word(it) == module);
            let words =
                exports.flat_map(|it| it[..it.find(';').unwrap()].split([':', '{', ',', ' ']));
            homes.extend(words.map(|word| (first_word(word), module)));
        }
        let mut uses: BTreeMap<&str, BTreeSet<&str>> = BTreeMap::new();
        for (name, code) in &files {
            let depth = name.matches('/').count() + usize::from(!name.ends_with("mod.rs"));
            let prefixes =
                ["super::".repeat(depth), format!("crate::{}", folder.replace('/', "::"))];
            let used = prefixes.iter().flat_map(|prefix| names_after(prefix, code));
            let others = used.filter_map(|it| homes.get(it)).filter(|&&it| it != first_word(name));
            uses.entry(first_word(name)).or_default().extend(others);
        }
        use_count += uses.values().map(BTreeSet::len).sum::<usize>();
        while let Some((&free, _)) =
            uses.iter().find(|(_, used)| used.iter().all(|it| !uses.contains_key(it)))
        {
            uses.remove(free);
        }
        if !uses.is_empty() {
            circles.push(format!("{folder} has a circle among {uses:?}"));
        }
    }
    assert!(use_count > 100 && circles.is_empty(), "{circles:#?}");
}
