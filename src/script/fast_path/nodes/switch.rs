//! `switch`. Rhai says which case a value belongs to, and the answer is remembered.

use std::cell::RefCell;

use rhai::{Dynamic, Expr, ImmutableString, Position, Stmt, SwitchCasesCollection};
use rustc_hash::FxHashMap;

use crate::script::fast_path::builder::{Builder, Place};
use crate::script::fast_path::machine::Machine;
use crate::script::fast_path::template::{Operands, Template};
use crate::script::fast_path::term::{Flow, Node, Term};
use crate::script::fast_path::value::Value;
use crate::script::tree::block_of;

/// A range or the default case can have any number of values.
const MAX_REMEMBERED: usize = 4096;

#[derive(PartialEq, Eq, Hash)]
enum CaseValue {
    Int(i64),
    Character(char),
    Text(ImmutableString),
}

impl CaseValue {
    fn of(value: &Dynamic) -> Option<Self> {
        (value.as_int().map(Self::Int))
            .or_else(|_| value.as_char().map(Self::Character))
            .or_else(|_| value.as_immutable_string_ref().map(|text| Self::Text(text.clone())))
            .ok()
    }
}

pub fn switch(
    builder: &mut Builder,
    mut parts: Box<(Expr, SwitchCasesCollection)>,
    position: Position,
    place: Place,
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
    let numbering = Template::on_target(block_of([Stmt::Switch(parts, position)]), operands);
    Switch { subject, results, numbering, numbers: RefCell::default() }.into()
}

struct Switch {
    subject: Term,
    results: Box<[Term]>,
    /// The same `switch`, whose cases give their numbers.
    numbering: Template,
    numbers: RefCell<FxHashMap<CaseValue, Option<usize>>>,
}

impl Switch {
    fn case(&self, machine: &mut Machine) -> Flow<Option<usize>> {
        let subject = self.subject.dynamic(machine)?;
        let key = CaseValue::of(&subject);
        if let Some(number) = key.as_ref().and_then(|key| self.numbers.borrow().get(key).copied()) {
            return Ok(number);
        }
        let number = self.numbering.fill([subject]).value(machine)?;
        let number = number.as_int().map(|number| number as usize);
        let mut numbers = self.numbers.borrow_mut();
        if numbers.len() < MAX_REMEMBERED {
            numbers.extend(key.map(|key| (key, number)));
        }
        Ok(number)
    }
}

impl Node for Switch {
    fn value(&self, machine: &mut Machine) -> Flow<Value> {
        self.case(machine)?.map_or(Ok(Value::NIL), |number| self.results[number].value(machine))
    }
}
