//! Ruby's methods of strings.

use std::path::Path;

use rhai::Array;
use rhai::plugin::*;

use crate::language::host::thrown;
use crate::language::integers::mismatch;
use crate::language::values::sizes::{check_bytes, check_length};
use crate::language::{Host, Native};
use crate::support::files;

const SPACES: [char; 6] = [' ', '\t', '\n', '\x0b', '\x0c', '\r'];

#[export_module]
pub mod text {
    /// Returns the value, and fails unless it is a string, since Rhai's `+` would take any.
    #[rhai_fn(return_raw)]
    pub fn ruby_text(context: NativeCallContext, value: Dynamic) -> Native<Dynamic> {
        if value.is_string() || value.is_char() {
            Ok(value)
        } else {
            Err(mismatch(context.engine(), "string", &value))
        }
    }

    /// Ruby gives a final sigma no form of its own.
    pub fn ruby_downcase(text: &str) -> String {
        text.chars().flat_map(char::to_lowercase).collect()
    }

    #[rhai_fn(return_raw)]
    pub fn ruby_capitalize(text: &str) -> Native<String> {
        let mut characters = text.chars();
        let Some(first) = characters.next() else { return Ok(String::new()) };
        // The letters whose title case may differ from their upper case are refused.
        if first == 'ß'
            || ('\u{149}'..'\u{391}').contains(&first)
            || first > '\u{52f}' && first.is_lowercase()
        {
            return Err(thrown(format!("`capitalize` is not translated for {first}")));
        }
        Ok(first.to_uppercase().chain(characters.flat_map(char::to_lowercase)).collect())
    }

    pub fn ruby_strip(text: &str) -> String {
        text.trim_matches(|it| it == '\0' || SPACES.contains(&it)).to_owned()
    }

    pub fn ruby_chomp(text: &str) -> String {
        let line = text.strip_suffix('\n').unwrap_or(text);
        line.strip_suffix('\r').unwrap_or(line).to_owned()
    }

    #[rhai_fn(return_raw)]
    pub fn ruby_lines(text: &str) -> Native<Array> {
        strings(text.split_inclusive('\n'))
    }

    #[rhai_fn(return_raw)]
    pub fn ruby_split(text: &str, separator: &str) -> Native<Array> {
        let mut parts = match separator {
            " " => strings(text.split(SPACES).filter(|word| !word.is_empty()))?,
            "" => strings(text.split_inclusive(|_| true))?,
            _ => strings(text.split(separator))?,
        };
        while parts
            .pop_if(|last| last.as_immutable_string_ref().is_ok_and(|it| it.is_empty()))
            .is_some()
        {}
        Ok(parts)
    }

    #[rhai_fn(return_raw)]
    pub fn ruby_gsub(text: &str, old: &str, new: &str) -> Native<String> {
        replace(text, old, new, usize::MAX)
    }

    #[rhai_fn(return_raw)]
    pub fn ruby_sub(text: &str, old: &str, new: &str) -> Native<String> {
        replace(text, old, new, 1)
    }

    #[rhai_fn(return_raw)]
    pub fn ruby_tr(text: &str, from: &str, to: &str) -> Native<String> {
        let (from, to) = (CharacterSet::read(from)?, CharacterSet::expand(to)?);
        let replaced = text.chars().filter_map(|character| {
            match from.members.iter().rposition(|&it| it == character) {
                _ if !from.contains(character) => Some(character),
                Some(place) => to.get(place).or(to.last()).copied(),
                None => to.last().copied(),
            }
        });
        Ok(replaced.collect())
    }

    #[rhai_fn(return_raw)]
    pub fn ruby_chr(number: i64) -> Native<String> {
        let ascii = u8::try_from(number).ok().filter(u8::is_ascii);
        ascii
            .map(|byte| char::from(byte).into())
            .ok_or_else(|| thrown("`chr` is translated only from 0 to 127"))
    }

    /// Returns the items of a range such as `"a".."z"`.
    #[rhai_fn(return_raw)]
    pub fn ruby_letters(first: &str, last: &str) -> Native<Array> {
        match (first.as_bytes(), last.as_bytes()) {
            (&[first], &[last]) => {
                Ok((first..=last).map(|byte| char::from(byte).to_string().into()).collect())
            }
            _ => Err(thrown(
                "a range of strings is translated only from one ASCII character to another",
            )),
        }
    }

    /// Returns the text of the file as it is, with its line endings and any byte-order mark.
    #[rhai_fn(volatile, return_raw)]
    pub fn ruby_read(context: NativeCallContext, path: &str) -> Native<String> {
        Host::of(context.engine()).check_reading()?;
        let file = Path::new(path).to_owned();
        let bytes = Host::of(context.engine())
            .interrupt
            .run_detached(move || files::read_bytes(&file, files::MAX_TEXT_BYTES));
        String::from_utf8(bytes.map_err(thrown)?.map_err(thrown)?)
            .map_err(|_| thrown(format!("{path} is not UTF-8")))
    }
}

fn strings<'a>(parts: impl Iterator<Item = &'a str> + Clone) -> Native<Array> {
    check_length(parts.clone().count()).map(|()| parts.map(Into::into).collect())
}

fn replace(text: &str, old: &str, new: &str, most: usize) -> Native<String> {
    if new.contains('\\') {
        return Err(thrown("a backslash in the replacement is not translated"));
    }
    check_bytes(text.matches(old).take(most).count().saturating_mul(new.len()))
        .map(|()| text.replacen(old, new, most))
}

/// An argument of `tr`, `count` or `delete`, such as `"a-z"` or `"^aeiou"`.
pub struct CharacterSet {
    members: Vec<char>,
    is_negated: bool,
}

impl CharacterSet {
    pub fn read(text: &str) -> Native<Self> {
        let rest = text.strip_prefix('^').filter(|rest| !rest.is_empty());
        Ok(Self { members: Self::expand(rest.unwrap_or(text))?, is_negated: rest.is_some() })
    }

    pub fn contains(&self, character: char) -> bool {
        self.members.contains(&character) != self.is_negated
    }

    fn expand(text: &str) -> Native<Vec<char>> {
        let (characters, mut members) = (text.chars().collect::<Vec<_>>(), Vec::new());
        let mut rest = &characters[..];
        loop {
            rest = match rest {
                [] => return Ok(members),
                [first, '-', last, rest @ ..]
                    if first <= last && ![first, last].contains(&&'\\') =>
                {
                    members.extend(*first..=*last);
                    rest
                }
                ['\\', ..] | [_, '-', _, ..] => {
                    return Err(thrown(format!("the set {text:?} is not translated")));
                }
                [only, rest @ ..] => {
                    members.push(*only);
                    rest
                }
            };
        }
    }
}
