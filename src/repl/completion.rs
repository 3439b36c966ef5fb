//! What could come next in a half-typed line. Nothing here runs the user's code.

use std::rc::Rc;

use rhai::{Array, Dynamic, Map};

use super::commands::COMMANDS;
use crate::language::Vocabulary;
use crate::language::classes::{Class, Instance};
use crate::language::syntax::lexer::{self, CLASS_WORDS, KEYWORDS, Kind, Token};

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
    let start = tokens
        .pop_if(|last| last.kind == Kind::Word && last.span().end == line.len())
        .map_or(line.len(), |word| word.start);
    let (start, mut words): (usize, Vec<String>) = match &tokens[..] {
        [colon] if colon.text == ":" => {
            (colon.start, COMMANDS.iter().map(|it| it.name.to_owned()).collect())
        }
        [.., last]
            if matches!(last.kind, Kind::Text | Kind::Comment) && last.span().end == line.len() =>
        {
            (start, Vec::new())
        }
        [receiver @ .., dot] if matches!(dot.text, "." | "?.") => (start, members(receiver, known)),
        _ if start == line.len() && !line.starts_with(":help ") => (start, Vec::new()),
        _ => {
            let variables = known
                .variables()
                .map(|(name, _)| name)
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

/// The signature of the call that the end of `line` is inside.
pub fn signature(line: &str, known: Vocabulary<'_>) -> Option<String> {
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
    let mut depth = 0;
    let commas = lexed.tokens[at + 1..].iter().filter(|token| {
        depth += i32::from(token.kind == Kind::Open) - i32::from(token.kind == Kind::Close);
        depth == 0 && token.text == ","
    });
    let given = usize::from(is_method) + commas.count() + usize::from(at + 1 < lexed.tokens.len());
    if let Some(class) = receiver.as_ref().and_then(|receiver| receiver.class(known)) {
        let mut methods = class.public_methods().into_iter();
        let fitting = methods.find(|it| it.name == name.text && it.parameters.len() + 1 >= given);
        return fitting.map(|method| method.to_string());
    }
    let mut signatures = known.signatures(name.text);
    signatures.retain(|it| {
        !it.is_property
            && receiver.as_ref().is_none_or(|receiver| it.is_method_of(&receiver.type_name))
    });
    // Until something is typed, the overload that takes an argument is the one worth showing.
    let fitting = |least: usize| signatures.iter().find(|it| it.parameters.len() >= least);
    let best = fitting(given.max(usize::from(is_method) + 1))
        .or_else(|| fitting(given))
        .or(signatures.first());
    best.map(ToString::to_string)
}

fn members(tokens: &[Token<'_>], known: Vocabulary<'_>) -> Vec<String> {
    let Some(receiver) = receiver_of(tokens, known) else { return Vec::new() };
    if let Some(class) = receiver.class(known) {
        let instance = receiver.value.as_ref().and_then(Instance::within);
        let fields = instance.map_or_else(
            || class.slots().clone(),
            |instance| instance.fields().into_iter().map(|(name, _)| name).collect(),
        );
        let methods = class.public_methods().into_iter().map(|method| method.name);
        return fields.into_iter().map(String::from).chain(methods).collect();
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

/// What stands before a dot.
struct Receiver {
    type_name: String,
    /// The value itself, if it is an array, a map or an instance that is in a variable or inside one.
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
        // Only collections are looked into, so nothing else is worth a copy.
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
        typed(fitting.filter_map(|it| it.returns.as_deref()).next()?)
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
            None => holding(known.variable(last.text)?),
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
                    returned(name.text, owner_before(rest))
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
