//! Regular expressions. A match takes time in proportion to the text, whatever the expression.

use std::cell::RefCell;
use std::rc::Rc;

use regex_lite::Captures;
use rhai::plugin::*;
use rhai::{Array, FnPtr};

use crate::language::callback::Callback;
use crate::language::host::thrown;
use crate::language::values::inspect::as_text;
use crate::language::values::iteration::collect;
use crate::language::values::parts::with_parts;
use crate::language::values::sizes::check_bytes;
use crate::language::{Host, Native};

#[derive(Debug, Clone)]
pub struct Compiled(Rc<regex_lite::Regex>);

const MAX_RECENT: usize = 16;

thread_local! {
    /// The expressions that were compiled last. The language has no literal for one, so a script
    /// often writes `Regex(...)` inside a loop.
    static RECENT: RefCell<Vec<Compiled>> = const { RefCell::new(Vec::new()) };
}

#[export_module]
pub mod regex {
    pub type Regex = Compiled;

    /// A regular expression, for `matches`, `scan`, `captures`, `split` and `gsub`. Write it in
    /// backticks, which keep its backslashes.
    ///
    /// It has the usual classes, groups, repeats and anchors, and the flags `(?i)`, `(?m)`, `(?s)` and
    /// `(?x)`. It has no look-around and no back references. `\w`, `\d`, `\s` and `\b` know only
    /// ASCII. `^` and `$` are the ends of the whole text, or with `(?m)` of each line.
    ///
    /// ```console
    /// >> "3 red, 14 blue".split(Regex(`,\s*`))
    /// => ["3 red", "14 blue"]
    /// ```
    #[rhai_fn(name = "Regex", return_raw)]
    pub fn new(pattern: &str) -> Native<Regex> {
        RECENT.with_borrow_mut(|recent| {
            if let Some(known) = recent.iter().find(|known| known.0.as_str() == pattern) {
                return Ok(known.clone());
            }
            let regex = compile(pattern)
                .map_err(|cause| thrown(format!("this is no valid regular expression: {cause}")))?;
            recent.truncate(MAX_RECENT - 1);
            recent.insert(0, regex.clone());
            Ok(regex)
        })
    }

    /// Whether the expression matches somewhere in the text.
    ///
    /// ```console
    /// >> ["4097", "40x7"].map(|line| line.matches(Regex(`^\d{4}$`)))
    /// => [true, false]
    /// ```
    pub fn matches(text: &str, regex: Regex) -> bool {
        regex.0.is_match(text)
    }

    #[rhai_fn(name = "matches")]
    pub fn matches_character(character: char, regex: Regex) -> bool {
        matches(character.encode_utf8(&mut [0; 4]), regex)
    }

    /// Every match in the text. If the expression has groups, each match is an array of those.
    ///
    /// ```console
    /// >> "3 red, 14 blue".scan(Regex(`\d+`))
    /// => ["3", "14"]
    /// >> "3 red, 14 blue".scan(Regex(`(\d+) (\w+)`))
    /// => [["3", "red"], ["14", "blue"]]
    /// ```
    #[rhai_fn(return_raw)]
    pub fn scan(context: NativeCallContext, text: &str, regex: Regex) -> Native<Array> {
        let as_item = |found: Captures<'_>| match found.len() {
            1 => found[0].into(),
            _ => with_parts(groups(&found)),
        };
        collect(interruptible(&context, regex.0.captures_iter(text).map(as_item)))
    }

    /// The groups of the first match, or `nil` if there is no match. A group that took no part in the
    /// match is `nil`.
    ///
    /// ```console
    /// >> let [from, to] = "move 12 to 7".captures(Regex(`(\d+) to (\d+)`))
    /// => ["12", "7"]
    /// ```
    pub fn captures(text: &str, regex: Regex) -> Dynamic {
        regex.0.captures(text).map_or(Dynamic::UNIT, |found| groups(&found).into())
    }

    #[rhai_fn(return_raw)]
    pub fn split(context: NativeCallContext, text: &str, separator: Regex) -> Native<Array> {
        collect(interruptible(&context, separator.0.split(text).map(Into::into)))
    }

    /// The text with each match replaced. In `new`, `\1` or `$1` stands for the first group, and `\0`
    /// for the whole match. A closure gets each match, and gives what replaces it.
    ///
    /// ```console
    /// >> "Lovelace, Ada".gsub(Regex(`(\w+), (\w+)`), `\2 \1`)
    /// => "Ada Lovelace"
    /// >> "3 and 14".gsub(Regex(`\d+`), |digits| digits.to_i() * 2)
    /// => "6 and 28"
    /// ```
    #[rhai_fn(return_raw)]
    pub fn gsub(context: NativeCallContext, text: &str, regex: Regex, new: &str) -> Native<String> {
        replace_all(&context, text, &regex, |found| expand(new, found))
    }

    #[rhai_fn(name = "gsub", return_raw)]
    pub fn gsub_with(
        context: NativeCallContext,
        text: &str,
        regex: Regex,
        new: FnPtr,
    ) -> Native<String> {
        let new = Callback::new(&context, new);
        replace_all(&context, text, &regex, |found| {
            let replacement = new.call(&context, None, [found[0].into()])?;
            as_text(context.engine(), &replacement).map_err(thrown)
        })
    }

    #[rhai_fn(name = "to_string", name = "to_debug")]
    pub fn show(regex: Regex) -> String {
        format!("Regex(`{}`)", regex.0.as_str().replace('`', "``").replace("${", "\\${"))
    }
}

fn compile(pattern: &str) -> Result<Compiled, String> {
    let regex = regex_lite::Regex::new(pattern).map_err(|error| error.to_string())?;
    let flags = pattern.split("(?").skip(1);
    let ignores_case = flags
        .flat_map(|after| after.chars().take_while(|it| "imsxRUu".contains(*it)))
        .any(|it| it == 'i');
    let has_case =
        |letter: &char| !letter.is_ascii() && (letter.is_lowercase() || letter.is_uppercase());
    match pattern.chars().find(has_case) {
        Some(letter) if ignores_case => {
            Err(format!("`(?i)` knows only ASCII, and not {letter}; use `downcase` first"))
        }
        _ => Ok(Compiled(regex.into())),
    }
}

fn groups(found: &Captures<'_>) -> Array {
    found.iter().skip(1).map(|group| group.map_or(Dynamic::UNIT, |it| it.as_str().into())).collect()
}

fn interruptible(
    context: &NativeCallContext,
    items: impl Iterator<Item = Dynamic>,
) -> impl Iterator<Item = Native<Dynamic>> {
    let interrupt = Host::of(context.engine()).interrupt.clone();
    items.map(move |item| interrupt.check().map(|()| item).map_err(thrown))
}

fn replace_all(
    context: &NativeCallContext,
    text: &str,
    regex: &Compiled,
    replacement_for: impl Fn(&Captures<'_>) -> Native<String>,
) -> Native<String> {
    let interrupt = &Host::of(context.engine()).interrupt;
    let (mut result, mut copied) = (String::new(), 0);
    for found in regex.0.captures_iter(text) {
        interrupt.check().map_err(thrown)?;
        let whole = found.get(0).expect("the first group is the match").range();
        result.extend([&text[copied..whole.start], &replacement_for(&found)?]);
        check_bytes(result.len())?;
        copied = whole.end;
    }
    Ok(result + &text[copied..])
}

/// Puts the groups of a match into a replacement. A `$` before the number of no group is text, as in
/// a price.
fn expand(template: &str, found: &Captures<'_>) -> Native<String> {
    let mut text = String::new();
    let mut characters = template.chars().peekable();
    while let Some(character) = characters.next() {
        let number = characters.peek().and_then(|next| next.to_digit(10)).map(|it| it as usize);
        match (character, number) {
            ('\\', Some(number)) if number >= found.len() => {
                return Err(thrown(format!("the regular expression has no group {number}")));
            }
            ('\\', Some(number)) | ('$', Some(number @ 1..)) if number < found.len() => {
                characters.next();
                text.push_str(found.get(number).map_or("", |group| group.as_str()));
            }
            ('\\', None) if characters.next_if_eq(&'\\').is_some() => text.push('\\'),
            _ => text.push(character),
        }
    }
    Ok(text)
}
