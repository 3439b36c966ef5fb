//! The pages of the manual's reference, from the same doc comments as `:help`.

use std::collections::BTreeMap;
use std::fmt::Write;

use super::help::{names, overloads};
use crate::library::Topic;

const INTRODUCTION: &str = "\
# Reference

<!-- Generated from doc comments by `UPDATE_REFERENCE=1 cargo test reference`. -->

The functions that guesswork adds to Rhai. `:help NAME` shows the same at the prompt, and knows Rhai's
own functions too. Each can also be called as a method of its first argument: `n.fib()` is `fib(n)`.
A `sequence` is anything that a `for` loop takes; [the language](language.md#sequences) has the rules
that all functions of sequences share.

| page | functions |
|---|---|
";

/// Returns the text of each page, by its path within `docs/`.
pub fn reference_pages(topics: &[Topic]) -> BTreeMap<String, String> {
    let pages = topics.iter().map(|&topic| (file_of(topic), topic_page(topic)));
    pages.chain([("reference.md".to_owned(), index(topics))]).collect()
}

fn file_of(topic: Topic) -> String {
    format!("reference/{}.md", topic.title().to_lowercase().replace(',', "").replace(' ', "-"))
}

fn index(topics: &[Topic]) -> String {
    let row = |topic: Topic| {
        format!(
            "| [{}]({}) | `{}` |\n",
            topic.title(),
            file_of(topic),
            names(&topic.signatures()).join("` `")
        )
    };
    [INTRODUCTION, &topics.iter().copied().map(row).collect::<String>()].concat()
}

fn topic_page(topic: Topic) -> String {
    let mut page = format!(
        "# {}\n\nPart of the [reference](../reference.md), and generated with it.\n",
        topic.title()
    );
    for namesakes in topic.signatures().chunk_by(|one, other| one.name == other.name) {
        let _ = write!(page, "\n## {}\n", namesakes[0].name);
        for group in overloads(namesakes) {
            let doc = group.doc.replace("```console\n>> ", "```console\n$ guesswork\n>> ");
            let _ = write!(page, "\n```text\n{}\n```\n\n{doc}\n", group.signatures.join("\n"));
        }
    }
    page
}
