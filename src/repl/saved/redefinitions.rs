//! Writes the functions of a saved script, including those that the session redefined.
//!
//! A script can have only one definition of a function, which applies from its start. If the session may have called an
//! earlier definition, the saved function contains each version, and a constant selects the current one.

use std::collections::{BTreeMap, HashSet};

use super::{Piece, words_in};
use crate::language::syntax::lexer::is_word_character;
use crate::language::syntax::outline::{self, WrittenFunction};

/// One definition of a function.
struct Version<'a> {
    piece: usize,
    function: &'a WrittenFunction<'a>,
    /// The code that the function is written in.
    code: &'a str,
}

/// Returns, for each piece, the definitions that must stand before its statements.
pub fn definitions(pieces: &[Piece<'_>]) -> Vec<String> {
    let reached = first_reached(pieces);
    let mut written = vec![Vec::new(); pieces.len()];
    for ((name, parameters), all) in by_signature(pieces) {
        let first_call = reached.get(plain_name(name)).copied().unwrap_or(usize::MAX);
        let may_be_called = |old: &Version<'_>, new: &Version<'_>| {
            (old.piece.max(first_call)..new.piece)
                .any(|at| !words_in(&pieces[at].statements).is_empty())
        };
        let is_needed = |&(index, old): &(usize, &Version<'_>)| {
            all.get(index + 1).is_none_or(|new| may_be_called(old, new))
        };
        let mut needed: Vec<_> =
            all.iter().enumerate().filter(is_needed).map(|(_, it)| it).collect();
        needed.dedup_by_key(|it| (&it.function.parameters, it.function.body));
        let Some(last) = needed.last() else { continue };
        let Version { piece, function, code } = last;
        if needed.len() == 1 {
            written[*piece].push((function.start, format!("{}\n", &code[function.span.clone()])));
            continue;
        }
        let constant =
            format!("{}_{parameters}_version", name.replace(|it| !is_word_character(it), "_"));
        for (version, old) in (1..).zip(&needed) {
            written[old.piece]
                .push((old.function.start, format!("const {constant} = {version};\n")));
        }
        written[*piece].push((function.start, dispatching_function(&needed, last, &constant)));
    }
    let in_order = |mut texts: Vec<(usize, String)>| {
        texts.sort_by_key(|(start, _)| *start);
        texts.into_iter().map(|(_, text)| text).collect()
    };
    written.into_iter().map(in_order).collect()
}

/// Returns a caveat for each function or class that hides a built-in one which an earlier entry may have used.
pub fn hidden_built_ins(pieces: &[Piece<'_>], is_built_in: impl Fn(&str) -> bool) -> Vec<String> {
    let reached = first_reached(pieces);
    let mut defined: Vec<(&str, usize)> =
        by_signature(pieces).into_iter().map(|((name, _), all)| (name, all[0].piece)).collect();
    for (index, piece) in pieces.iter().enumerate() {
        for class in outline::classes(&piece.statements) {
            if defined.iter().all(|(name, _)| *name != class.name) {
                defined.push((class.name, index));
            }
        }
    }
    let caveat = |(name, piece): (&str, usize)| {
        let used = *reached.get(name).filter(|&&used| used < piece && is_built_in(name))?;
        Some(format!(
            "{} may have used the built-in `{name}`, and in the script it uses yours",
            pieces[used].name
        ))
    };
    defined.into_iter().filter_map(caveat).collect()
}

fn by_signature<'a>(pieces: &'a [Piece<'a>]) -> BTreeMap<(&'a str, usize), Vec<Version<'a>>> {
    let mut all: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for (piece, Piece { functions, .. }) in pieces.iter().enumerate() {
        for (function, code) in functions {
            let signature = (function.name, function.parameters.len());
            all.entry(signature).or_default().push(Version { piece, function, code });
        }
    }
    all
}

/// Maps each word to the index of the first piece whose statements can reach it, either by naming it or by naming a
/// function that leads to it.
fn first_reached<'a>(pieces: &'a [Piece<'a>]) -> BTreeMap<&'a str, usize> {
    let mut reached = BTreeMap::new();
    let mut words_of_unreached: BTreeMap<&str, HashSet<&str>> = BTreeMap::new();
    for (index, piece) in pieces.iter().enumerate() {
        let mut words = Vec::from_iter(words_in(&piece.statements));
        for (function, _) in &piece.functions {
            let name = plain_name(function.name);
            if reached.contains_key(name) {
                words.extend(words_in(function.body));
            } else {
                words_of_unreached.entry(name).or_default().extend(words_in(function.body));
            }
        }
        while let Some(word) = words.pop() {
            reached.entry(word).or_insert(index);
            words.extend(words_of_unreached.remove(word).unwrap_or_default());
        }
    }
    reached
}

fn plain_name(name: &str) -> &str {
    name.rsplit('.').next().unwrap_or(name)
}

/// Writes one function that holds all the versions, and runs the one that `constant` names.
fn dispatching_function(versions: &[&Version<'_>], last: &Version<'_>, constant: &str) -> String {
    let Version { function, code, .. } = last;
    let is_alike = versions.iter().all(|it| it.function.parameters == function.parameters);
    let parameters: Vec<String> = (1..)
        .zip(&function.parameters)
        .map(
            |(number, &name)| if is_alike { name.to_owned() } else { format!("argument_{number}") },
        )
        .collect();
    let case = |(version, it): (usize, &&Version<'_>)| {
        let lets: String = if is_alike {
            String::new()
        } else {
            let renamed = it.function.parameters.iter().zip(&parameters);
            renamed.map(|(own, given)| format!(" let {own} = {given};")).collect()
        };
        format!("    {version} => {{{lets}{},\n", &it.function.body[1..])
    };
    format!(
        "{}fn {}({}) {{\n  switch global::{constant} {{\n{}  }}\n}}\n",
        &code[function.span.start..function.start],
        function.name,
        parameters.join(", "),
        (1..).zip(versions).map(case).collect::<String>(),
    )
}
