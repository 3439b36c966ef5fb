//! The `switch` expression. Rhai works out which cases a value matches, and the answer is cached.

use std::cell::RefCell;
use std::rc::Rc;

use rhai::{
    BinaryExpr, Dynamic, EvalContext, Expr, Expression, ImmutableString, Position, Stmt,
    SwitchCasesCollection,
};
use rustc_hash::FxHashMap;

use super::conditions::Condition;
use crate::language::Native;
use crate::language::fast_path::builder::{Builder, TailPosition};
use crate::language::fast_path::machine::Machine;
use crate::language::fast_path::slow_path::{Operands, SlowPath};
use crate::language::fast_path::term::{Evaluate, Flow, Term};
use crate::language::fast_path::value::Value;
use crate::language::rewrites::SwitchSubject;
use crate::language::scalar::Scalar;
use crate::language::tree::{CustomNode, block_of, node, node_in};

/// The cache is limited, since a range or the default case can match any number of values.
const MAX_REMEMBERED: usize = 4096;

/// The numbers of the cases that a value matches, in the order in which they are tried. Only the last
/// can be without a guard.
type Cases = Rc<[usize]>;

#[derive(Default)]
struct Remembered {
    scalars: FxHashMap<Scalar, Cases>,
    texts: FxHashMap<ImmutableString, Cases>,
}

pub fn switch(
    builder: &mut Builder,
    mut parts: Box<(Expr, SwitchCasesCollection)>,
    position: Position,
    place: TailPosition,
) -> Term {
    let (subject, cases) = (&mut parts.0, &mut parts.1.expressions);
    let mut operands = Operands::default();
    // Only the subject inside the wrapper is compiled. Rhai runs the wrapper when it looks up the cases.
    let is_wrapped = node_in::<SwitchSubject>(subject).is_some();
    let subject = match subject {
        Expr::Custom(wrapper, _) if is_wrapped => {
            builder.operand(&mut operands, &mut wrapper.inputs[0])
        }
        plain => builder.operand(&mut operands, plain),
    };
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

/// Replaces a case's guard. It records the case's number and gives `false`, so that Rhai goes on to the next case that
/// matches.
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
    /// A copy of the `switch` in which each case gives its own number, and each guard adds its case's number to
    /// `matched`.
    numbering: SlowPath,
    matched: Rc<RefCell<Vec<usize>>>,
    remembered: RefCell<Remembered>,
}

impl Switch {
    #[inline(always)]
    fn cases(&self, machine: &mut Machine) -> Flow<Cases> {
        let subject = self.subject.value(machine)?;
        let text = machine.held.take_text(subject);
        let known = match (subject.as_scalar(), &text) {
            (Some(scalar), _) => self.remembered.borrow().scalars.get(&scalar).cloned(),
            (_, Some(text)) => self.remembered.borrow().texts.get(text.as_str()).cloned(),
            _ => None,
        };
        known.map_or_else(|| self.ask_rhai(machine, subject, text), Ok)
    }

    /// Has Rhai find the cases that match, and caches them. If the subject is a string, it is passed in `text`.
    #[inline(never)]
    fn ask_rhai(
        &self,
        machine: &mut Machine,
        subject: Value,
        text: Option<ImmutableString>,
    ) -> Flow<Cases> {
        let operand = text.clone().map_or_else(|| machine.held.take(subject), Dynamic::from);
        let last = self.numbering.fill([operand]).value(machine);
        let guarded = self.matched.take();
        let cases: Cases =
            guarded.into_iter().chain(last?.as_int().map(|it| it as usize)).collect();
        let Remembered { scalars, texts } = &mut *self.remembered.borrow_mut();
        if scalars.len() + texts.len() < MAX_REMEMBERED {
            scalars.extend(subject.as_scalar().map(|scalar| (scalar, cases.clone())));
            texts.extend(text.map(|text| (text, cases.clone())));
        }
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
