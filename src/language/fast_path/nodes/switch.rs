//! `switch`. Rhai says which case a value belongs to, and the answer is remembered.

use std::cell::RefCell;

use rhai::{Dynamic, Expr, ImmutableString, Position, Stmt, SwitchCasesCollection};
use rustc_hash::FxHashMap;

use crate::language::fast_path::builder::{Builder, TermPlace};
use crate::language::fast_path::machine::Machine;
use crate::language::fast_path::slow_path::{Operands, SlowPath};
use crate::language::fast_path::term::{Evaluate, Flow, Term};
use crate::language::fast_path::value::Value;
use crate::language::tree::block_of;

/// The cache is limited, since a range or the default case can match any number of values.
const MAX_REMEMBERED: usize = 4096;

/// The number of a case, or `None` if no case matches.
type Case = Option<usize>;

#[derive(Default)]
struct Remembered {
    ints: FxHashMap<i64, Case>,
    characters: FxHashMap<char, Case>,
    texts: FxHashMap<ImmutableString, Case>,
}

impl Remembered {
    #[inline(always)]
    fn get(&self, subject: &Dynamic) -> Option<Case> {
        if let Some(text) = subject.read_lock::<ImmutableString>() {
            self.texts.get(text.as_str()).copied()
        } else if subject.is_int() {
            self.ints.get(&subject.as_int().ok()?).copied()
        } else {
            self.characters.get(&subject.as_char().ok()?).copied()
        }
    }

    fn add(&mut self, subject: &Dynamic, case: Case) {
        if self.ints.len() + self.characters.len() + self.texts.len() >= MAX_REMEMBERED {
            return;
        }
        if let Ok(integer) = subject.as_int() {
            self.ints.insert(integer, case);
        } else if let Ok(character) = subject.as_char() {
            self.characters.insert(character, case);
        } else if let Some(text) = subject.read_lock::<ImmutableString>() {
            self.texts.insert(text.clone(), case);
        }
    }
}

pub fn switch(
    builder: &mut Builder,
    mut parts: Box<(Expr, SwitchCasesCollection)>,
    position: Position,
    place: TermPlace,
) -> Term {
    let (subject, cases) = (&mut parts.0, &mut parts.1.expressions);
    if cases.iter().any(|case| !matches!(case.lhs, Expr::BoolConstant(..))) {
        return builder.left_to_rhai(block_of([Stmt::Switch(parts, position)]));
    }
    let mut operands = Operands::default();
    let subject = builder.operand(&mut operands, subject);
    let results = (0..).zip(cases).map(|(number, case)| {
        let result = std::mem::replace(&mut case.rhs, Expr::IntegerConstant(number, position));
        builder.term_at(result, place)
    });
    let results = results.collect();
    let numbering = SlowPath::on_target(block_of([Stmt::Switch(parts, position)]), operands);
    Switch { subject, results, numbering, remembered: RefCell::default() }.into()
}

struct Switch {
    subject: Term,
    results: Box<[Term]>,
    /// The same `switch`, whose cases give their numbers.
    numbering: SlowPath,
    remembered: RefCell<Remembered>,
}

impl Switch {
    fn case(&self, machine: &mut Machine) -> Flow<Case> {
        if let Term::Variable(variable) = &self.subject
            && let Some(case) =
                self.remembered.borrow().get(&machine.slots.get(variable.slot).value)
        {
            return Ok(case);
        }
        let subject = self.subject.dynamic(machine)?;
        if let Some(case) = self.remembered.borrow().get(&subject) {
            return Ok(case);
        }
        let number = self.numbering.fill([subject.clone()]).value(machine)?;
        let case = number.as_int().map(|number| number as usize);
        self.remembered.borrow_mut().add(&subject, case);
        Ok(case)
    }
}

impl Evaluate for Switch {
    fn value(&self, machine: &mut Machine) -> Flow<Value> {
        self.case(machine)?.map_or(Ok(Value::NIL), |number| self.results[number].value(machine))
    }
}
