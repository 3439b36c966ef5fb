//! `let`, `x = 1` and `x += 1`.

use rhai::{BinaryExpr, Dynamic, Expr, OpAssignment, Position, Stmt};

use super::chains::chain;
use super::operators::{on_floats, operator_named};
use crate::numbers::Operator;
use crate::script::fast_path::builder::Builder;
use crate::script::fast_path::machine::Machine;
use crate::script::fast_path::native::{Access, NativeSite, Purpose};
use crate::script::fast_path::slots::{Slot, State};
use crate::script::fast_path::template::{Operands, Template};
use crate::script::fast_path::term::{Flow, Node, Term, discard, overwrite, plain_int};
use crate::script::tree::block_of;

pub fn declaration(slot: usize, value: Term, is_constant: bool) -> Term {
    Declaration { slot, value, is_constant }.into()
}

struct Declaration {
    slot: usize,
    value: Term,
    is_constant: bool,
}

impl Node for Declaration {
    fn value(&self, machine: &mut Machine) -> Flow<Dynamic> {
        self.run(machine).map(Dynamic::from)
    }

    fn run(&self, machine: &mut Machine) -> Flow<()> {
        let value = self.value.value(machine)?;
        let value = if self.is_constant { value.into_read_only() } else { value };
        machine.slots.set(self.slot, Slot::own(value));
        Ok(())
    }
}

pub fn assignment_code(kind: &OpAssignment, lhs: Expr, rhs: Expr) -> Expr {
    block_of([Stmt::Assignment((kind.clone(), BinaryExpr { lhs, rhs }).into())])
}

pub fn assignment(builder: &mut Builder, kind: OpAssignment, sides: BinaryExpr) -> Term {
    let BinaryExpr { lhs, mut rhs } = sides;
    if matches!(lhs, Expr::Dot(..) | Expr::Index(..)) {
        return chain(builder, lhs, Some((kind, rhs)));
    }
    let Some(variable) = builder.variable(&lhs) else {
        return builder.left_to_rhai(assignment_code(&kind, lhs, rhs));
    };
    let is_this = matches!(lhs, Expr::ThisPtr(_));
    let mut operands = Operands::default();
    let value = builder.operand(&mut operands, &mut rhs);
    let template = builder.template(assignment_code(&kind, lhs, rhs), operands);
    Assignment { slot: variable.slot, is_this, value, change: Change::of(&kind), template }.into()
}

struct Assignment {
    slot: usize,
    is_this: bool,
    value: Term,
    change: Change,
    template: Template,
}

impl Node for Assignment {
    fn value(&self, machine: &mut Machine) -> Flow<Dynamic> {
        self.run(machine).map(Dynamic::from)
    }

    fn run(&self, machine: &mut Machine) -> Flow<()> {
        // Rhai looks for `this` before it evaluates the value, and for a variable after.
        if self.is_this && machine.slots.get(self.slot).state == State::Missing {
            return self.template.run(machine);
        }
        let mut value = self.value.value(machine)?;
        let slot = machine.slots.get_mut(self.slot);
        if slot.is_private() {
            match self.change.quickly(&mut slot.value, value) {
                Ok(()) => return Ok(()),
                Err(unused) => value = unused,
            }
        }
        self.slowly(machine, value)
    }
}

impl Assignment {
    #[inline(never)]
    fn slowly(&self, machine: &mut Machine, value: Dynamic) -> Flow<()> {
        let slot = machine.slots.get_mut(self.slot);
        let is_constant =
            slot.value.is_read_only() && !matches!(slot.state, State::Borrower | State::Viewer);
        if slot.state == State::Missing
            || is_constant
            || (slot.value.is_shared() && slot.value.is_locked())
        {
            return self.template.fill([value]).run(machine);
        }
        if slot.is_lent() && matches!(self.change, Change::Replace) {
            *slot = Slot::own(value);
            return Ok(());
        }
        machine.slots.make_own(self.slot);
        let target = &machine.slots.get(self.slot).value;
        if target.is_shared() && (target.is_array() || target.is_map()) {
            machine.slots.settle();
        }
        let mut value = Some(value);
        let change = |machine: &mut Machine, target: &mut Dynamic| {
            self.change.apply(machine, target, value.take().unwrap_or_default())
        };
        machine
            .with_value(self.slot, change)
            .unwrap_or_else(|| self.template.fill(value).run(machine))
    }
}

/// What an assignment does to its target.
pub enum Change {
    Replace,
    Update(Box<Update>),
}

pub struct Update {
    operator: Option<Operator>,
    site: NativeSite,
    template: Template,
}

impl Change {
    pub fn of(kind: &OpAssignment) -> Self {
        let Some((_, _, _, name, _, symbol)) = kind.get_op_assignment_info() else {
            return Self::Replace;
        };
        let (mut operands, mut value) = (Operands::default(), Expr::default());
        operands.replace(&mut value, Position::NONE);
        let code = assignment_code(kind, Expr::ThisPtr(Position::NONE), value);
        Self::Update(Box::new(Update {
            operator: operator_named(symbol),
            site: NativeSite::new(name.into(), kind.position(), Purpose::Update),
            template: Template::on_target(code, operands),
        }))
    }

    /// Gives the value back if the change needs a call.
    #[inline(always)]
    pub fn quickly(&self, target: &mut Dynamic, value: Dynamic) -> Result<(), Dynamic> {
        match self {
            Self::Replace => overwrite(target, value),
            Self::Update(update) => {
                let sides = plain_int(target).zip(plain_int(&value)).zip(update.operator);
                match sides.and_then(|((left, right), operator)| operator.on_small(left, right)) {
                    Some(result) => {
                        std::mem::forget((std::mem::replace(target, result.into()), value));
                    }
                    None => return Err(value),
                }
            }
        }
        Ok(())
    }

    /// The target must be neither shared nor constant.
    pub fn apply(&self, machine: &mut Machine, target: &mut Dynamic, value: Dynamic) -> Flow<()> {
        let (Err(value), Self::Update(update)) = (self.quickly(target, value), self) else {
            return Ok(());
        };
        if let Some(result) = update.operator.and_then(|it| on_floats(it, target, &value)) {
            overwrite(target, result);
            return Ok(());
        }
        let mut arguments = [value];
        let outcome = update.site.attempt(machine, Some(target), &mut arguments, Access::Place);
        let outcome = outcome.unwrap_or_else(|miss| {
            update.site.ask_rhai(machine, miss, update.template.fill(arguments), Some(target))
        });
        outcome.map(|outcome| discard(outcome.value))
    }
}
