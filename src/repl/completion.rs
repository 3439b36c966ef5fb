//! What could come next in a half-typed line. Nothing here runs the user's code.

use std::rc::Rc;

use rhai::{Array, Dynamic, Map};

use super::commands::COMMANDS;
use crate::language::classes::{Class, Instance};
use crate::language::syntax::lexer::{self, CLASS_WORDS, KEYWORDS, Kind, Token};
use crate::language::syntax::scopes::{ends_in_function, visible_at};
use crate::language::{Signature, Vocabulary};

/// The words that could replace `line[start..]`.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Completions {
    pub start: usize,
    pub words: Vec<String>,
}

/// Finds the words that could complete `line`, which ends at the cursor.
pub fn complete(line: &str, known: Vocabulary<'_>) -> Completions {
    let lexed = lexer::lex(line);
    let mut tokens = lexed.tokens;
    let is_in_text = tokens.last().is_some_and(|last| {
        matches!(last.kind, Kind::Text | Kind::Comment) && last.span().end == line.len()
    });
    tokens.retain(|token| token.kind != Kind::Comment);
    let start = tokens
        .pop_if(|last| last.kind == Kind::Word && last.span().end == line.len())
        .map_or(line.len(), |word| word.start);
    let (start, mut words): (usize, Vec<String>) = match &tokens[..] {
        [colon] if colon.text == ":" => {
            (colon.start, COMMANDS.iter().map(|it| it.name.to_owned()).collect())
        }
        _ if is_in_text => (start, Vec::new()),
        [.., alias, colons] if colons.text == "::" => {
            let variables = known.variables_in(alias.text).map(|(name, _)| name.to_owned());
            (
                start,
                variables
                    .chain(known.functions_in(alias.text).into_iter().map(|it| it.name))
                    .collect(),
            )
        }
        // A class whose braces do not pair up yet is not defined, so its members are read from its text.
        [before @ .., this, dot]
            if (this.text, dot.text) == ("this", ".")
                && class_around(before).is_some_and(|name| known.class(name).is_none()) =>
        {
            (start, members_written_in_class(before))
        }
        [receiver @ .., dot] if matches!(dot.text, "." | "?.") => {
            match receiver_of(receiver, known) {
                Some(receiver) => (start, members(&receiver, known)),
                None if start < line.len() => (start, members_of_any_value(known)),
                None => (start, Vec::new()),
            }
        }
        _ if start == line.len() && !line.starts_with(":help ") => (start, Vec::new()),
        _ => {
            let outermost: Vec<&str> = if ends_in_function(&tokens) {
                known.constants().collect()
            } else {
                known.variables().map(|(name, _)| name).collect()
            };
            let variables = outermost
                .into_iter()
                .chain(visible_at(&tokens, tokens.len()).into_iter().map(|name| name.text))
                .chain(known.module_aliases())
                .chain(KEYWORDS)
                .chain(CLASS_WORDS)
                .map(str::to_owned);
            (start, variables.chain(known.function_names()).collect())
        }
    };
    words.retain(|word| word.starts_with(&line[start..]));
    words.sort();
    words.dedup();
    Completions { start, words }
}

/// A call whose arguments are being typed.
pub struct OpenCall {
    pub signature: Signature,
    /// The index of the parameter that the cursor is at.
    pub parameter: usize,
}

/// Returns the call that the end of `line` is inside.
pub fn open_call(line: &str, known: Vocabulary<'_>) -> Option<OpenCall> {
    let lexed = lexer::lex(line);
    let open = lexed.open.last().filter(|open| open.text == "(")?;
    let at = lexed.tokens.iter().position(|token| token == open)?;
    let (name, before) =
        lexed.tokens[..at].split_last().filter(|(name, _)| name.kind == Kind::Word)?;
    let is_method = before.last().is_some_and(|dot| dot.text == ".");
    let receiver = match before.split_last() {
        Some((_, receiver)) if is_method => receiver_of(receiver, known),
        _ => None,
    };
    let argument = commas_between_arguments(&lexed.tokens[at..]);
    let written = argument + usize::from(at + 1 < lexed.tokens.len());
    let mut signatures = match receiver.as_ref().map(|receiver| receiver.class(known)) {
        Some(Some(class)) => class.public_methods(),
        None if is_method => known.classes().iter().flat_map(Class::public_methods).collect(),
        _ => Vec::new(),
    };
    signatures.retain(|method| method.name == name.text);
    if receiver.as_ref().is_none_or(|receiver| receiver.class(known).is_none()) {
        let fits = |it: &Signature| {
            !it.is_property
                && receiver.as_ref().is_none_or(|receiver| it.is_method_of(&receiver.type_name))
        };
        signatures.extend(known.signatures(&qualified(name, before)).into_iter().filter(fits));
    }
    // Only a native function lists its receiver as a parameter. It is recognized by its parameters having types.
    let receivers = |it: &Signature| {
        usize::from(
            is_method && it.parameters.first().is_some_and(|first| first.type_name.is_some()),
        )
    };
    let fitting =
        |least: usize| signatures.iter().find(|it| it.parameters.len() >= least + receivers(it));
    // An overload with an argument is preferred even before one is typed, since it is the more useful one to show.
    let best = fitting(written.max(1)).or(signatures.first())?;
    Some(OpenCall { parameter: argument + receivers(best), signature: best.clone() })
}

/// Counts the commas that separate a call's arguments. `tokens` start with the call's unclosed parenthesis.
fn commas_between_arguments(tokens: &[Token<'_>]) -> usize {
    let (mut depth, mut is_in_parameters, mut commas) = (0, false, 0);
    for [before, token] in tokens.array_windows() {
        depth += i32::from(token.kind == Kind::Open) - i32::from(token.kind == Kind::Close);
        match token.text {
            _ if depth > 0 => {}
            "|" => is_in_parameters = !is_in_parameters && matches!(before.text, "(" | ","),
            "," if !is_in_parameters => commas += 1,
            _ => {}
        }
    }
    commas
}

/// Returns the name, with its module's prefix if `before` ends with one, as in `lib::solve`.
fn qualified(name: &Token<'_>, before: &[Token<'_>]) -> String {
    match before {
        [.., alias, colons] if colons.text == "::" => format!("{}::{}", alias.text, name.text),
        _ => name.text.to_owned(),
    }
}

fn members_of_any_value(known: Vocabulary<'_>) -> Vec<String> {
    let natives =
        known.catalog().all().filter(|it| !it.parameters.is_empty()).map(|it| it.name.clone());
    let imported = known.module_aliases().flat_map(|alias| known.classes_in(alias));
    let classes = known.classes().into_iter().chain(imported);
    natives.chain(classes.flat_map(|class| members_of_class(&class))).collect()
}

fn members_of_class(class: &Rc<Class>) -> Vec<String> {
    let methods = class.public_methods().into_iter().map(|method| method.name);
    class.slots().iter().map(ToString::to_string).chain(methods).collect()
}

fn members(receiver: &Receiver, known: Vocabulary<'_>) -> Vec<String> {
    if let Some(class) = receiver.class(known) {
        let mut members = members_of_class(&class);
        if let Some(instance) = receiver.value.as_ref().and_then(Instance::within) {
            members.retain(|name| class.slot_of(name).is_none() || instance.field(name).is_ok());
        }
        return members;
    }
    let mut words: Vec<String> =
        known.methods_of(&receiver.type_name).map(|it| it.name.clone()).collect();
    if let Some(map) = receiver.value.as_ref().and_then(Dynamic::read_lock::<Map>) {
        words.extend(
            map.keys()
                .filter(|key| key.chars().all(lexer::is_word_character))
                .map(ToString::to_string),
        );
    }
    if receiver.type_name == "function" {
        words.extend(["call", "curry"].map(str::to_owned));
    }
    words
}

/// What is known of the value before a dot.
struct Receiver {
    type_name: String,
    /// The value itself, if it is an array, a map or an instance that can be reached from a variable.
    value: Option<Dynamic>,
}

impl Receiver {
    fn class(&self, known: Vocabulary<'_>) -> Option<Rc<Class>> {
        let instance = self.value.as_ref().and_then(Instance::within);
        instance.map(|it| it.class().clone()).or_else(|| known.class(&self.type_name))
    }
}

/// Works out the type of the value that `tokens` end with, without running them.
fn receiver_of(tokens: &[Token<'_>], known: Vocabulary<'_>) -> Option<Receiver> {
    let typed = |type_name: &str| Some(Receiver { type_name: type_name.to_owned(), value: None });
    let holding = |value: &Dynamic| {
        // Completion looks inside only arrays, maps and instances, so no other value is copied.
        let is_collection = value.is_map() || value.is_array() || value.is::<Instance>();
        Some(Receiver {
            type_name: known.type_of(value),
            value: if is_collection { Some(value.clone()) } else { None },
        })
    };
    let returned = |name: &str, owner: Option<Receiver>| {
        if owner.is_none() && known.class(name).is_some() {
            return typed(name);
        }
        let signatures = known.signatures(name);
        let fitting = signatures
            .iter()
            .filter(|it| owner.as_ref().is_none_or(|owner| it.is_method_of(&owner.type_name)));
        typed(fitting.filter_map(|it| it.returns.as_deref()).next().filter(|&name| name != "any")?)
    };
    let (last, before) = tokens.split_last()?;
    let owner_before = |tokens: &[Token<'_>]| match tokens {
        [owner @ .., dot] if dot.text == "." => receiver_of(owner, known),
        _ => None,
    };
    match last.kind {
        Kind::Number => typed(if last.text.contains('.') { "float" } else { "int" }),
        Kind::Text => typed(if last.text.starts_with('\'') { "char" } else { "string" }),
        Kind::Word => match owner_before(before) {
            Some(Receiver { value: Some(map), .. }) if map.is_map() => {
                holding(map.read_lock::<Map>()?.get(last.text)?)
            }
            Some(Receiver { value: Some(value), .. })
                if let Some(instance) = Instance::within(&value) =>
            {
                holding(&instance.field(last.text).ok()?.copy()?)
            }
            Some(owner) => returned(last.text, Some(owner)),
            None if before.last().is_some_and(|dot| dot.text == ".") => None,
            None if last.text == "this"
                && let Some(class) = class_around(before) =>
            {
                typed(class)
            }
            None if let Some(end) = end_of_value_of(last.text, before) => {
                receiver_of(&before[..end], known)
            }
            None => holding(known.variable(last.text).filter(|value| !value.is_unit())?),
        },
        Kind::Close => {
            let mut depth = 0;
            let open = tokens.iter().rposition(|token| {
                depth += i32::from(token.kind == Kind::Close) - i32::from(token.kind == Kind::Open);
                depth == 0
            })?;
            let (outside, inside) = (&tokens[..open], &before[open + 1..]);
            let follows_value = outside.last().is_some_and(|token| {
                token.kind == Kind::Close
                    || (token.kind == Kind::Word
                        && !KEYWORDS.contains(&token.text)
                        && token.text != "puts")
            });
            match (tokens[open].text, outside, inside) {
                ("(", [rest @ .., name], _) if follows_value => {
                    returned(&qualified(name, rest), owner_before(rest))
                }
                ("(", ..) if inside.iter().any(|token| matches!(token.text, ".." | "..=")) => {
                    typed("range")
                }
                ("(", ..) => receiver_of(inside, known),
                ("[", _, [index]) if follows_value => {
                    let array = receiver_of(outside, known)?.value?;
                    holding(array.read_lock::<Array>()?.get(index.text.parse::<usize>().ok()?)?)
                }
                ("[", ..) if !follows_value => typed("array"),
                ("#{", ..) => typed("map"),
                _ => None,
            }
        }
        _ => None,
    }
}

/// Returns the name of the last class that the tokens start to define.
fn class_around<'a>(tokens: &[Token<'a>]) -> Option<&'a str> {
    tokens
        .array_windows()
        .rfind(|[keyword, name]| keyword.text == "class" && name.kind == Kind::Word)
        .map(|[_, name]| name.text)
}

/// Returns the methods and fields that the last class among the tokens names.
fn members_written_in_class(tokens: &[Token<'_>]) -> Vec<String> {
    let class = tokens.rsplit(|token| token.text == "class").next().unwrap_or_default();
    let is_member = |[owner, before, name]: &&[Token<'_>; 3]| {
        let is_named = before.text == "fn" || (owner.text, before.text) == ("this", ".");
        is_named && name.kind == Kind::Word && name.text != "init"
    };
    class.array_windows().filter(is_member).map(|[.., name]| name.text.to_owned()).collect()
}

/// If the tokens declare the variable with a value, returns the index of the `;` after that value.
fn end_of_value_of(variable: &str, tokens: &[Token<'_>]) -> Option<usize> {
    let declaration =
        visible_at(tokens, tokens.len()).into_iter().rfind(|name| name.text == variable)?;
    let start = tokens.iter().position(|token| *token == declaration)? + 1;
    let mut depth = 0;
    let length = tokens[start..].iter().position(|token| {
        depth += i32::from(token.kind == Kind::Open) - i32::from(token.kind == Kind::Close);
        depth <= 0 && token.text == ";"
    })?;
    if tokens[start].text == "=" { Some(start + length) } else { None }
}
