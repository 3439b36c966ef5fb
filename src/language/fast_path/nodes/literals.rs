//! Literals, and the arrays, maps and strings that are written with expressions in them.

use std::fmt::Write;

use rhai::{Array, Dynamic, Expr, Ident, ImmutableString, Map, Position};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::language::fast_path::builder::Builder;
use crate::language::fast_path::machine::Machine;
use crate::language::fast_path::native::{Access, Miss, NativeSite, Purpose};
use crate::language::fast_path::slow_path::{Operands, SlowPath};
use crate::language::fast_path::term::{Evaluate, Flow, Term};
use crate::language::fast_path::value::Value;
use crate::language::scalar::is_scalar;

pub fn literal(value: Dynamic) -> Term {
    Value::of(&value).map_or_else(|| Literal(value).into(), Term::Scalar)
}

struct Literal(Dynamic);

impl Evaluate for Literal {
    fn value(&self, machine: &mut Machine) -> Flow<Value> {
        Ok(machine.held.copy_other(&self.0).expect("a literal is not locked"))
    }
}

pub fn array(builder: &mut Builder, items: impl IntoIterator<Item = Expr>) -> Term {
    NewArray(items.into_iter().map(|item| builder.term(item)).collect()).into()
}

struct NewArray(Box<[Term]>);

impl Evaluate for NewArray {
    fn value(&self, machine: &mut Machine) -> Flow<Value> {
        let mut array = Array::with_capacity(self.0.len());
        for item in &self.0 {
            let value = item.value(machine)?;
            machine.held.fill(value, array.push_mut(Dynamic::UNIT));
        }
        Ok(machine.held.keep(Dynamic::from_array(array)))
    }
}

/// Builds a map literal. `blank` is a map that already has all the keys.
pub fn map(
    builder: &mut Builder,
    entries: impl IntoIterator<Item = (Ident, Expr)>,
    blank: Map,
) -> Term {
    let positions: FxHashMap<&str, usize> = blank.keys().map(|key| key.as_str()).zip(0..).collect();
    let entry = |(key, value): (Ident, Expr)| (positions[key.as_str()], builder.term(value));
    NewMap { entries: entries.into_iter().map(entry).collect(), blank }.into()
}

struct NewMap {
    /// Each value comes with the position of its key in the map.
    entries: Box<[(usize, Term)]>,
    blank: Map,
}

impl Evaluate for NewMap {
    fn value(&self, machine: &mut Machine) -> Flow<Value> {
        let mut map = self.blank.clone();
        let mut items: SmallVec<[&mut Dynamic; 8]> = map.values_mut().collect();
        for (position, term) in &self.entries {
            let value = term.value(machine)?;
            machine.held.store(value, items[*position]);
        }
        drop(items);
        // `from_map` is used because `into` would rebuild the map.
        Ok(machine.held.keep(Dynamic::from_map(map)))
    }
}

pub fn text(
    builder: &mut Builder,
    parts: impl IntoIterator<Item = Expr>,
    position: Position,
) -> Term {
    let part = |mut part: Expr| {
        let (mut operands, at) = (Operands::default(), part.position());
        let term = builder.term(operands.replace(&mut part, at));
        let alone = Expr::InterpolatedString([part].into_iter().collect(), position);
        let to_string = NativeSite::new("to_string".into(), at, Purpose::Call);
        TextPart { term, to_string, alone: SlowPath::on_target(alone, operands) }
    };
    NewText { parts: parts.into_iter().map(part).collect(), position }.into()
}

struct NewText {
    parts: Box<[TextPart]>,
    position: Position,
}

struct TextPart {
    term: Term,
    to_string: NativeSite,
    /// The slow path that converts only this part to a string.
    alone: SlowPath,
}

impl TextPart {
    #[inline(never)]
    fn as_text(&self, machine: &mut Machine, mut value: Dynamic) -> Flow<Value> {
        // Rhai ignores an error from `to_string`. So it is called directly only for a scalar, where it cannot fail.
        let outcome = match is_scalar(&value) {
            true => self.to_string.attempt(machine, Some(&mut value), &mut [], Access::Temporary),
            false => Err(Miss::LeftToRhai),
        };
        outcome.unwrap_or_else(|miss| {
            self.to_string.ask_rhai(machine, miss, self.alone.fill([value]), None)
        })
    }
}

impl Evaluate for NewText {
    fn value(&self, machine: &mut Machine) -> Flow<Value> {
        let mut text = ImmutableString::new();
        let characters = text.make_mut();
        for written in &self.parts {
            let part = written.term.value(machine)?;
            if let Some(integer) = part.as_int() {
                write!(characters, "{integer}").expect("a string takes any text");
                continue;
            }
            let mut part = machine.held.take(part);
            if !part.is_string() && !part.is_char() {
                let as_text = written.as_text(machine, part)?;
                part = machine.held.take(as_text);
            }
            match part.read_lock::<ImmutableString>() {
                Some(part) => characters.push_str(&part),
                None => characters.extend(part.as_char()),
            }
        }
        machine.check(self.position)?;
        Ok(machine.held.keep_text(text))
    }
}
