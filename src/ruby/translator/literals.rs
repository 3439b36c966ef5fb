//! Strings, arrays, hashes and ranges.

use super::{Translator, Want};
use crate::language::values::inspect::quoted;
use crate::ruby::code::{Level, RhaiCode};
use crate::ruby::syntax::Expr;
use crate::ruby::types::Type;
use crate::ruby::{Translated, refuse};

impl Translator<'_> {
    /// Joins the pieces into one string, with backtick interpolation if their text allows it, and otherwise with `+`.
    pub(super) fn concatenation(&mut self, pieces: &[Expr]) -> Translated<RhaiCode> {
        let pieces: Vec<&Expr> =
            pieces.iter().filter(|piece| **piece != Expr::Text(String::new())).collect();
        // A backtick string has no escapes.
        let fits_backticks = pieces.iter().any(|piece| !matches!(piece, Expr::Text(_)))
            && pieces.iter().all(|piece| !matches!(piece, Expr::Text(text) if text.contains(|it: char| it.is_control() || "`\\$".contains(it))));
        let mut backticks = String::new();
        let mut sum: Option<RhaiCode> = None;
        for piece in pieces {
            let code = match piece {
                Expr::Text(text) => {
                    backticks.push_str(text);
                    // `#{` is escaped, so that the Rhai does not trigger the warning about Ruby's interpolation.
                    RhaiCode::atom(quoted(text, '"').replace("#{", "\\x23{"), Type::Text)
                }
                _ => {
                    let code = self.translate(piece, Want::Read)?;
                    let code = if prints_alike(&code.kind) {
                        code
                    } else {
                        RhaiCode::call("ruby_to_s", &[&code], Type::Text)
                    };
                    backticks.push_str(&format!("${{{}}}", code.argument()));
                    code
                }
            };
            sum = Some(match sum {
                Some(start) => RhaiCode::binary(&start, "+", &code, Type::Text),
                None if matches!(piece, Expr::Text(_)) => code,
                None => {
                    RhaiCode::binary(&RhaiCode::atom("\"\"", Type::Text), "+", &code, Type::Text)
                }
            });
        }
        let code = if fits_backticks {
            RhaiCode::atom(format!("`{backticks}`"), Type::Text)
        } else {
            sum.unwrap_or(RhaiCode::atom("\"\"", Type::Text))
        };
        Ok(code.made_new(0))
    }

    pub(super) fn array(&mut self, items: &[Expr]) -> Translated<RhaiCode> {
        let mut runs = Vec::new();
        for run in items.chunk_by(|left, right| {
            !matches!(left, Expr::Splat(_)) && !matches!(right, Expr::Splat(_))
        }) {
            runs.push(match run {
                [Expr::Splat(spread)] => {
                    let spread = self.translate(spread, Want::Receiver)?;
                    if !matches!(spread.kind, Type::Range(_))
                        && !spread.kind.is_array()
                        && !spread.kind.is_enumerator()
                    {
                        return refuse("`*` spreads only what is known to be an array or a range");
                    }
                    RhaiCode::atom(
                        format!("{}.to_array()", spread.within(Level::ATOM)),
                        spread.kind.item().array(),
                    )
                    .made_new(0)
                }
                _ => array_of(&self.all(run, Want::Value)?),
            });
        }
        let joined = runs.into_iter().reduce(|left, right| {
            RhaiCode::binary(&left, "+", &right, left.kind.item().or(&right.kind.item()).array())
                .made_new(0)
        });
        Ok(joined.unwrap_or_else(|| array_of(&[])))
    }

    pub(super) fn hash(&mut self, pairs: &[[Expr; 2]]) -> Translated<RhaiCode> {
        if pairs.is_empty() {
            return Ok(RhaiCode::atom("Hash()", Type::Hash).made_new(u8::MAX));
        }
        let pairs = pairs
            .iter()
            .map(|pair| Ok(array_of(&self.all(pair, Want::Value)?)))
            .collect::<Translated<Vec<_>>>()?;
        let pairs = array_of(&pairs);
        Ok(RhaiCode::atom(format!("{}.to_hash()", pairs.text), Type::Hash)
            .made_new(pairs.unshared_depth.saturating_sub(2)))
    }

    pub(super) fn range(
        &mut self,
        start: &Expr,
        end: Option<&Expr>,
        includes_end: bool,
    ) -> Translated<RhaiCode> {
        let start = self.translate(start, Want::Read)?;
        let end = end
            .filter(|end| **end != Expr::Nil && **end != Expr::Name("Float::INFINITY".to_owned()));
        let end = end.map(|end| self.translate(end, Want::Read)).transpose()?;
        let item = if start.kind == Type::Natural { Type::Natural } else { Type::Integer };
        let dots = if includes_end { "..=" } else { ".." };
        match end {
            _ if start.kind == Type::Float => refuse("a range of floats is not translated"),
            Some(end) if start.kind == Type::Text && includes_end => Ok(RhaiCode::call(
                "ruby_letters",
                &[&start, &end],
                Type::Enumerator(Type::Text.into()),
            )),
            // A range that ends at a float is translated with the same items as in Ruby but a different endpoint, so it
            // is typed as an enumerator.
            Some(end) if end.kind == Type::Float => {
                let end = if includes_end {
                    format!("div({}, 1)", end.argument())
                } else {
                    format!("-div(-{}, 1)", end.within(Level::ATOM))
                };
                Ok(RhaiCode::binary(
                    &start,
                    dots,
                    &RhaiCode::new(end, Level::UNARY, Type::Integer),
                    Type::Enumerator(item.into()),
                ))
            }
            Some(end) => Ok(RhaiCode::binary(&start, dots, &end, Type::Range(item.into()))),
            None => Ok(RhaiCode::atom(
                format!("({}..)", start.within(Level::UNARY)),
                Type::Range(item.into()),
            )),
        }
    }
}

/// Checks whether Rhai formats values of this type as Ruby's `to_s` does.
pub fn prints_alike(kind: &Type) -> bool {
    kind.is_integer() || matches!(kind, Type::Text | Type::Bool)
}

pub fn array_of(items: &[RhaiCode]) -> RhaiCode {
    let texts: Vec<String> = items.iter().map(RhaiCode::argument).collect();
    let kind = match items {
        [first, second] => Type::pair(first.kind.clone(), second.kind.clone()),
        _ => Type::common(items.iter().map(|item| item.kind.clone())).array(),
    };
    let parts = items.iter().map(|item| item.unshared_depth).min().unwrap_or(u8::MAX);
    RhaiCode::atom(format!("[{}]", texts.join(", ")), kind).made_new(parts)
}
