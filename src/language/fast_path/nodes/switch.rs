//! `switch`. Rhai says which cases a value belongs to, and the answer is remembered.

use std::cell::RefCell;
use std::rc::Rc;

use rhai::{
    BinaryExpr, Dynamic, EvalContext, Expr, Expression, ImmutableString, Position, Stmt,
    SwitchCasesCollection,
};
use rustc_hash::FxHashMap;

use super::conditions::Condition;
use crate::language::Native;
use crate::language::fast_path::builder::{Builder, TermPlace};
use crate::language::fast_path::machine::Machine;
use crate::language::fast_path::slow_path::{Operands, SlowPath};
use crate::language::fast_path::term::{Evaluate, Flow, Term};
use crate::language::fast_path::value::Value;
use crate::language::tree::{CustomNode, block_of, node};

/// The cache is limited, since a range or the default case can match any number of values.
const MAX_REMEMBERED: usize = 4096;

/// The numbers of the cases that a value matches, in the order in which they are tried. Only the last
/// can be without a guard.
type Cases = Rc<[usize]>;

#[derive(Default)]
struct Remembered {
    ints: FxHashMap<i64, Cases>,
    characters: FxHashMap<char, Cases>,
    texts: FxHashMap<ImmutableString, Cases>,
}

impl Remembered {
    #[inline(always)]
    fn get(&self, subject: &Dynamic) -> Option<Cases> {
        if let Some(text) = subject.read_lock::<ImmutableString>() {
            self.texts.get(text.as_str()).cloned()
        } else if subject.is_int() {
            self.ints.get(&subject.as_int().ok()?).cloned()
        } else {
            self.characters.get(&subject.as_char().ok()?).cloned()
        }
    }

    fn add(&mut self, subject: &Dynamic, cases: Cases) {
        if self.ints.len() + self.characters.len() + self.texts.len() >= MAX_REMEMBERED {
            return;
        }
        if let Ok(integer) = subject.as_int() {
            self.ints.insert(integer, cases);
        } else if let Ok(character) = subject.as_char() {
            self.characters.insert(character, cases);
        } else if let Some(text) = subject.read_lock::<ImmutableString>() {
            self.texts.insert(text.clone(), cases);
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
    let mut operands = Operands::default();
    let subject = builder.operand(&mut operands, subject);
    let matched = Rc::new(RefCell::new(Vec::new()));
    // The guards may run in any order, so none has the last read of a variable.
    let guards = builder.repeated(|builder| {
        let guard = |(number, case): (usize, &mut BinaryExpr)| {
            if matches!(case.lhs, Expr::BoolConstant(..)) {
                return None;
            }
            let note = node(NoteGuard { number, matched: matched.clone() }, [], position);
            Some(Condition::new(builder, std::mem::replace(&mut case.lhs, note)))
        };
        cases.iter_mut().enumerate().map(guard).collect()
    });
    let results = builder.choice((0..).zip(cases), |builder, (number, case)| {
        let result = std::mem::replace(&mut case.rhs, Expr::IntegerConstant(number, position));
        builder.term_at(result, place)
    });
    let numbering = SlowPath::on_target(block_of([Stmt::Switch(parts, position)]), operands);
    Switch { subject, guards, results, numbering, matched, remembered: RefCell::default() }.into()
}

/// Stands for a guard. It notes its case and fails, so that Rhai goes on to the next that matches.
struct NoteGuard {
    number: usize,
    matched: Rc<RefCell<Vec<usize>>>,
}

impl CustomNode for NoteGuard {
    fn evaluate(&self, _: &mut EvalContext, _: &[Expression]) -> Native<Dynamic> {
        self.matched.borrow_mut().push(self.number);
        Ok(Dynamic::FALSE)
    }
}

struct Switch {
    subject: Term,
    guards: Vec<Option<Condition>>,
    results: Vec<Term>,
    /// The same `switch`, whose cases give their numbers, and whose guards add theirs to `matched`.
    numbering: SlowPath,
    matched: Rc<RefCell<Vec<usize>>>,
    remembered: RefCell<Remembered>,
}

impl Switch {
    fn cases(&self, machine: &mut Machine) -> Flow<Cases> {
        let subject = self.subject.dynamic(machine)?;
        if let Some(cases) = self.remembered.borrow().get(&subject) {
            return Ok(cases);
        }
        let last = self.numbering.fill([subject.clone()]).value(machine);
        let guarded = self.matched.take();
        let cases: Cases =
            guarded.into_iter().chain(last?.as_int().map(|it| it as usize)).collect();
        self.remembered.borrow_mut().add(&subject, cases.clone());
        Ok(cases)
    }
}

impl Evaluate for Switch {
    fn value(&self, machine: &mut Machine) -> Flow<Value> {
        for &case in &*self.cases(machine)? {
            if self.guards[case].as_ref().map_or(Ok(true), |guard| guard.holds(machine))? {
                return self.results[case].value(machine);
            }
        }
        Ok(Value::NIL)
    }
}
