//! `guesswork notice` holds the licence of every crate that is built into the binary.
//!
//! After a change of dependencies, run `UPDATE_NOTICE=1 cargo test notice`.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;
use std::process::Command;

use crate::common::{ROOT, guesswork};
use serde_json::Value;

const TARGETS: [&str; 4] = [
    "x86_64-unknown-linux-gnu",
    "aarch64-apple-darwin",
    "x86_64-pc-windows-msvc",
    "wasm32-unknown-unknown",
];

const INTRODUCTION: &str = "\
The guesswork binary holds Rust's standard library (Copyright The Rust Project Contributors, under the
MIT licence) and the crates below, none of them changed. The source of each is published under its name
and version, and at the address given. Where a crate offers a choice that includes the MIT licence, it is
used under that. Not every crate is used on every system.
";

fn cargo(arguments: &[&str]) -> String {
    let output = Command::new(env!("CARGO"))
        .args(arguments)
        .arg("--locked")
        .current_dir(ROOT)
        .output()
        .unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

/// Each as `name v1.2.3`.
fn linked_crates(options: &[&str]) -> BTreeSet<String> {
    let tree = cargo(
        &[&["tree", "--edges", "normal,no-proc-macro", "--prefix", "none"], options].concat(),
    );
    let crates = tree.lines().filter(|line| !line.is_empty() && !line.starts_with("guesswork "));
    crates.map(|line| line.trim_end_matches(" (*)").to_owned()).collect()
}

fn licence_texts(package: &Value) -> Vec<String> {
    let folder = Path::new(package["manifest_path"].as_str().unwrap()).parent().unwrap();
    let mut files = BTreeMap::new();
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        let name = path.file_name().unwrap().to_string_lossy().to_uppercase();
        if ["LICEN", "COPYRIGHT", "NOTICE"].iter().any(|it| name.starts_with(it)) && path.is_file()
        {
            files.insert(
                name,
                fs::read_to_string(path).unwrap().replace("\r\n", "\n").trim().to_owned(),
            );
        }
    }
    if files.keys().any(|name| name.contains("MIT")) {
        files.retain(|name, _| !name.contains("APACHE") && !name.contains("ZLIB"));
    }
    if files.is_empty() && package["license"] == "BSL-1.0" {
        return vec!["The Boost Software License asks for no notice in a binary.".to_owned()];
    }
    if files.is_empty() {
        // Such a crate names its licence and its authors only in its manifest.
        assert!(package["license"].as_str().unwrap().contains("MIT"), "{}", package["name"]);
        let own = include_str!("../../../LICENSE-MIT");
        let terms = &own[own.find("Permission is hereby granted").unwrap()..];
        return vec![format!("Copyright the authors of these crates.\n\n{}", terms.trim())];
    }
    files.into_values().collect()
}

fn notice() -> String {
    let linked = linked_crates(&TARGETS.map(|target| ["--target", target]).concat());
    let metadata: Value =
        serde_json::from_str(&cargo(&["metadata", "--format-version", "1"])).unwrap();
    let mut crates_by_text: Vec<(String, String)> = Vec::new();
    for package in metadata["packages"].as_array().unwrap() {
        let field = |name: &str| package[name].as_str().unwrap_or_default();
        let name = format!("{} v{}", field("name"), field("version"));
        if !linked.contains(&name) {
            continue;
        }
        let heading = format!("{name} ({}) {}\n", field("license"), field("repository"));
        for text in licence_texts(package) {
            let is_same = |known: &&mut (String, String)| {
                known.0.split_whitespace().eq(text.split_whitespace())
            };
            match crates_by_text.iter_mut().find(is_same) {
                Some((_, crates)) => crates.push_str(&heading),
                None => crates_by_text.push((text, heading.clone())),
            }
        }
    }
    let sections = crates_by_text
        .iter()
        .map(|(text, crates)| format!("\n{}\n{crates}\n{text}\n", "=".repeat(79)));
    [INTRODUCTION.to_owned()].into_iter().chain(sections).collect()
}

#[test]
fn the_notice_names_every_linked_crate() {
    if std::env::var_os("UPDATE_NOTICE").is_some() {
        return fs::write(format!("{ROOT}/data/crate-licences.txt"), notice()).unwrap();
    }
    let notice = guesswork(&["notice"], "").output();
    for name in linked_crates(&["--offline"]) {
        assert!(notice.contains(&format!("\n{name} (")), "{name}: run with UPDATE_NOTICE=1");
    }
    for part in [
        "Kevin Atkinson",
        "Mozilla Public License Version 2.0",
        include_str!("../../../LICENSE-MIT"),
    ] {
        assert!(notice.contains(part), "{part}");
    }
}
