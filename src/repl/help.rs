//! Builds the pages of `:help` from the functions' doc comments.

use std::fmt::Write;

use super::commands::{self, COMMANDS};
use super::keywords;
use crate::language::{Session, Signature, closest};
use crate::library::Topic;
use crate::support::platform;

const LIST_COLUMNS: usize = 79;

/// Returns the help page for `name`, or the overview if `name` is empty. The error is a message for the user.
pub fn page(name: &str, session: &Session, topics: &[Topic]) -> Result<String, String> {
    if name.is_empty() {
        // The overview differs in a browser, because only the installed command has all topics.
        platform::mark_entry_unrepeatable();
        return Ok(overview(topics));
    }
    if let Some(page) = keywords::page(name) {
        return Ok(page);
    }
    let known = session.vocabulary();
    let path = name.trim_end_matches("()");
    if let Some(page) = module_page(path, session) {
        return Ok(page);
    }
    let (owner, name) = path.rsplit_once('.').unwrap_or(("", path));
    let owner = known.variable(owner).map_or(owner.to_owned(), |value| known.type_of(value));
    let mut signatures = known.class(&owner).map_or(Vec::new(), |class| class.public_methods());
    signatures.retain(|method| method.name == name);
    if signatures.is_empty() {
        let methods = known.classes().into_iter().flat_map(|class| class.public_methods());
        signatures = known.signatures(name);
        signatures.splice(0..0, methods.filter(|method| method.name == name));
        signatures.dedup();
    }
    let mut page: String =
        overloads(&signatures).iter().map(for_the_prompt).collect::<Vec<_>>().join("\n");
    for source in session.source_of(name) {
        // The doc comment has been shown already.
        let lines = source.lines().skip_while(|line| line.trim_start().starts_with("///"));
        page.push('\n');
        page.extend(lines.map(|line| format!("    {line}").trim_end().to_owned() + "\n"));
    }
    if let Some(command) =
        COMMANDS.iter().find(|it| it.name == name || (page.is_empty() && it.name[1..] == *name))
    {
        return Ok(format!("{} {}\n    {}\n", command.name, command.argument, command.purpose));
    }
    let type_name = known.variable(name).map_or(name.to_owned(), |value| known.type_of(value));
    if known.variable(name).is_some() {
        let _ = writeln!(page, "{name}: {type_name}");
    }
    let own = known.class(&type_name).map(|class| class.public_methods());
    let methods = own.as_ref().map_or_else(|| names(known.methods_of(&type_name)), names);
    if !methods.is_empty() {
        page.extend([
            if page.is_empty() { "" } else { "\n" },
            &listed(&format!("Methods of {type_name}:"), &methods),
        ]);
    }
    if page.is_empty() {
        let guess =
            closest(name, known.function_names()).map(|guess| format!("; did you mean {guess}?"));
        return Err(format!("there is no help for {name}{}", guess.unwrap_or_default()));
    }
    Ok(page)
}

/// Returns the page of a module, such as `lib`, or of one of its names, such as `lib::solve`.
fn module_page(path: &str, session: &Session) -> Option<String> {
    let (known, (alias, name)) =
        (session.vocabulary(), path.split_once("::").unwrap_or((path, "")));
    if known.module(alias).is_none() || known.variable(path).is_some() {
        return None;
    }
    if name.is_empty() {
        let variables = known.variables_in(alias).map(|(name, _)| format!("{alias}::{name}\n"));
        let functions = known.functions_in(alias).into_iter().map(|function| {
            let summary = function.doc.lines().next().map(|line| format!("    {line}\n"));
            format!("{alias}::{function}\n{}", summary.unwrap_or_default())
        });
        return Some(
            std::iter::once(format!("The module {alias} has:\n"))
                .chain(variables)
                .chain(functions)
                .collect(),
        );
    }
    let mut parts: Vec<String> =
        overloads(&known.signatures(path)).iter().map(for_the_prompt).collect();
    parts.extend(
        known
            .class(path)
            .map(|class| listed(&format!("Methods of {name}:"), &names(&class.public_methods()))),
    );
    let variable = known.variables_in(alias).find(|(other, _)| *other == name);
    parts.extend(variable.map(|(_, value)| format!("{path}: {}\n", known.type_of(value))));
    if parts.is_empty() { None } else { Some(parts.join("\n")) }
}

fn overview(topics: &[Topic]) -> String {
    let mut page = "Type Rhai to see its value, such as fib(200). Tab completes, and _ is the last result.\n\n".to_owned();
    for command in commands::available() {
        let _ = writeln!(
            page,
            "  {:18}{}",
            format!("{} {}", command.name, command.argument),
            command.purpose
        );
    }
    page.push('\n');
    for topic in topics {
        page.push_str(&listed(&format!("{}:", topic.title()), &names(&topic.signatures())));
    }
    page + "\nRhai's own functions have help too: try :help array or :help split.\nSo do keywords: try :help for.\n"
}

pub(super) fn names<'a>(signatures: impl IntoIterator<Item = &'a Signature>) -> Vec<&'a str> {
    let mut names: Vec<&str> =
        signatures.into_iter().map(|signature| signature.name.as_str()).collect();
    names.dedup();
    names
}

/// Writes the names after a heading, wrapped into lines.
fn listed(heading: &str, names: &[&str]) -> String {
    let mut lines = vec![heading.to_owned()];
    for name in names {
        match lines.last_mut().filter(|line| line.len() + name.len() < LIST_COLUMNS) {
            Some(line) => line.extend([" ", name]),
            None => lines.push(format!("    {name}")),
        }
    }
    lines.join("\n") + "\n"
}

/// Signatures of one name that share a description.
pub(super) struct Overloads<'a> {
    pub signatures: Vec<String>,
    pub doc: &'a str,
}

/// Groups signatures by their description. An overload with none of its own joins the first that
/// has one.
pub(super) fn overloads(signatures: &[Signature]) -> Vec<Overloads<'_>> {
    let first_doc = signatures.iter().map(|it| it.doc.as_str()).find(|doc| !doc.is_empty());
    let mut groups: Vec<Overloads<'_>> = Vec::new();
    for signature in signatures {
        let doc =
            if signature.doc.is_empty() { first_doc.unwrap_or_default() } else { &signature.doc };
        match groups.iter_mut().find(|group| group.doc == doc) {
            Some(group) => group.signatures.push(signature.to_string()),
            None => groups.push(Overloads { signatures: vec![signature.to_string()], doc }),
        }
    }
    groups
}

fn for_the_prompt(overloads: &Overloads<'_>) -> String {
    let mut text = overloads.signatures.join("\n") + "\n";
    let mut indent = 4;
    for line in overloads.doc.lines() {
        if line.starts_with("```") {
            indent = if indent == 4 { 6 } else { 4 };
        } else {
            let _ = writeln!(
                text,
                "{}",
                format!("{:indent$}{}", "", line.trim_start_matches("# ")).trim_end()
            );
        }
    }
    text
}
