//! What the definitions of the native functions say is true, and the reference repeats it.

use std::collections::BTreeSet;
use std::{env, fs};

use guesswork::internals::{Signature, documented_functions, native_functions, reference_pages};
use guesswork::{Session, Value};

use crate::common::{ROOT, Silent};

#[test]
fn the_reference_pages_are_fresh() {
    for (file, page) in reference_pages() {
        let path = format!("{ROOT}/docs/{file}");
        if env::var_os("UPDATE_REFERENCE").is_some() {
            fs::write(&path, &page).unwrap();
        }
        assert!(fs::read_to_string(path).unwrap() == page, "{file}: run with UPDATE_REFERENCE=1");
    }
}

#[test]
fn every_description_has_an_example_and_no_rust_type() {
    for signature in documented_functions() {
        let text = signature.to_string();
        assert!(signature.doc.is_empty() || signature.doc.contains("```console"), "{text}");
        assert!(!text.contains(['<', '&']) && !text.contains("::"), "{text}");
    }
}

fn samples(type_name: &str) -> &'static [&'static str] {
    match type_name {
        "array" | "sequence" => &["[3, 1, 1, 2]"],
        "map" => &["#{a: 1, b: 2}", "#{c: 3}"],
        "string" => &["\" aB \"", "\"a\""],
        "blob" => &["\"hello world, and more\".to_blob()"],
        "any" => &["[3, 1]", "1"],
        "int" | "number" => &["1", "30"],
        "float" => &["1.5"],
        "char" => &["'a'"],
        "bool" => &["true"],
        "range" => &["(0..2)", "(0..=1)"],
        "function" => {
            &["|x| true", "|x| false", "|x, y| y - x", "|x, y| x != y", "|x, y| x == y", "|| true"]
        }
        _ => &[],
    }
}

/// Returns every combination of sample arguments for the signature.
fn argument_lists(signature: &Signature) -> Vec<Vec<&'static str>> {
    let mut lists = vec![Vec::new()];
    for parameter in &signature.parameters {
        let samples = samples(parameter.type_name.as_deref().unwrap_or_default());
        lists = lists
            .iter()
            .flat_map(|list| samples.iter().map(move |&it| [&list[..], &[it]].concat()))
            .collect();
    }
    lists
}

#[test]
fn exactly_the_functions_that_change_their_receiver_are_known_to() {
    let mut session = Session::builder(Silent).build();
    let mut signatures = native_functions();
    let is_tried = |it: &Signature| {
        let first = it.parameters.first().and_then(|first| first.type_name.as_deref());
        let is_value = matches!(
            first,
            Some("array" | "sequence" | "map" | "string" | "blob" | "range" | "any")
        );
        // These would reach outside the test, and none of them takes a receiver.
        let reaches_outside =
            it.facts.has_effects && !it.facts.changes_receiver && first == Some("string");
        is_value && !it.is_property && !reaches_outside
    };
    signatures.retain(is_tried);
    assert!(signatures.len() > 200);
    let (mut changing, mut known) = (BTreeSet::new(), BTreeSet::new());
    for signature in signatures {
        let call = (signature.name.clone(), signature.parameters.len());
        for arguments in argument_lists(&signature) {
            let (name, receiver, rest) = (&signature.name, arguments[0], arguments[1..].join(", "));
            let code = format!("let x = {receiver}; let before = x; x.{name}({rest}); x != before");
            if session.evaluate(&code) == Ok(Value::Bool(true)) {
                changing.insert(call.clone());
            }
        }
        if signature.facts.changes_receiver {
            known.insert(call);
        }
    }
    // `for_each` changes items only through its closure's `this`, and `!=` does not see a tag.
    changing.extend([("for_each".to_owned(), 2), ("set_tag".to_owned(), 2)]);
    let wrong: Vec<_> =
        changing.symmetric_difference(&known).map(|it| (it, known.contains(it))).collect();
    assert!(wrong.is_empty(), "{wrong:?}");
}

#[test]
fn every_fact_in_a_doc_comment_is_understood() {
    let functions = native_functions();
    for signature in &functions {
        assert!(!signature.doc.lines().any(|line| line.starts_with('@')), "{signature}");
        if let Some(other) = &signature.facts.instead_of {
            let overloads = || functions.iter().filter(|it| it.name == *other);
            assert!(overloads().any(|it| it.facts.changes_receiver), "{other}");
            assert!(overloads().all(|it| it.returns.is_none()), "{other}");
        }
    }
}
