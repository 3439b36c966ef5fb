//! Reading variables.

use std::rc::Rc;

use rhai::{Dynamic, Expr, ImmutableString, Namespace, Position};

use crate::language::backtrace::moved_away;
use crate::language::fast_path::builder::Builder;
use crate::language::fast_path::entry::NamedSlot;
use crate::language::fast_path::last_reads::Verdict;
use crate::language::fast_path::machine::Machine;
use crate::language::fast_path::mentions::THIS;
use crate::language::fast_path::slot::{Slot, State};
use crate::language::fast_path::slow_path::{Operands, SlowPath};
use crate::language::fast_path::term::{Evaluate, Flow, Term};
use crate::language::fast_path::value::Value;
use crate::language::globals::Constant;
use crate::language::scalar::plain_text;
use crate::language::values::loans::is_lendable;

/// A use of a variable, or of `this`.
#[derive(Clone)]
pub struct Variable {
    pub slot: usize,
    pub name: ImmutableString,
    pub is_last_read: Verdict,
    position: Position,
}

impl Variable {
    pub fn new(slot: usize, name: ImmutableString, position: Position) -> Self {
        Self { slot, name, is_last_read: Verdict::default(), position }
    }

    #[inline(always)]
    pub fn scalar(&self, machine: &Machine) -> Option<Value> {
        machine.slots.get(self.slot).scalar()
    }

    // The common cases call no function, so the machine code need not save registers.
    #[inline(never)]
    pub fn value(&self, machine: &mut Machine) -> Flow<Value> {
        let slot = machine.slots.get(self.slot);
        if let Some(instance) = &slot.instance {
            return Ok(machine.held.keep_instance(instance.clone()));
        }
        match slot.scalar() {
            Some(scalar) => Ok(scalar),
            None => self.other_value(machine),
        }
    }

    #[inline(never)]
    fn other_value(&self, machine: &mut Machine) -> Flow<Value> {
        let slot = machine.slots.get_mut(self.slot);
        if let Some(text) = plain_text(&slot.value) {
            // The last read empties the variable, because a string that nothing else holds can grow in place.
            if self.is_last_read.holds() && slot.is_private() {
                slot.value = moved_away();
            }
            return Ok(machine.held.keep_text(text));
        }
        match captured_scalar(&slot.value) {
            Some(scalar) => Ok(scalar),
            None => self.move_or_copy(machine),
        }
    }

    #[inline(never)]
    fn move_or_copy(&self, machine: &mut Machine) -> Flow<Value> {
        let slot = machine.slots.get_mut(self.slot);
        slot.unbox();
        if slot.instance.is_some() || slot.scalar().is_some() {
            return self.value(machine);
        }
        if self.is_last_read.holds() && slot.is_movable() {
            return Ok(machine.held.keep_moved(slot));
        }
        let Slot { value, state, .. } = machine.slots.get(self.slot);
        match machine.held.copy(value) {
            _ if *state == State::Missing => self.ask_rhai(machine),
            Some(copy) if copy.is_held() => machine.check(self.position).map(|()| copy),
            Some(copy) => Ok(copy),
            None => self.ask_rhai(machine),
        }
    }

    /// Passes the variable's value as an argument, into the missing slot at `place`. An array or a map is lent, or
    /// moved if this is its last read.
    #[inline(always)]
    pub fn pass(&self, machine: &mut Machine, place: usize) -> Flow<()> {
        let slot = machine.slots.get(self.slot);
        if let Some(scalar) = slot.scalar().and_then(Value::as_scalar) {
            machine.slots.at(place).hold_scalar(scalar);
        } else if let Some(instance) = slot.instance.clone() {
            machine.slots.at(place).hold_instance(Some(instance));
        } else {
            return self.pass_other(machine, place);
        }
        Ok(())
    }

    #[inline(never)]
    fn pass_other(&self, machine: &mut Machine, place: usize) -> Flow<()> {
        let slot = machine.slots.get(self.slot);
        if slot.has_array_or_map() && !(self.is_last_read.holds() && slot.is_movable()) {
            machine.slots.lend(self.slot, place);
        } else {
            let value = self.other_value(machine)?;
            machine.held.fill_slot(value, machine.slots.at(place));
        }
        Ok(())
    }

    /// Has Rhai read a variable that is missing or locked. The name may turn out to be a
    /// function's.
    #[cold]
    fn ask_rhai(&self, machine: &mut Machine) -> Flow<Value> {
        let mut slow_path = SlowPath::on_target(Expr::ThisPtr(self.position), Operands::default());
        if self.name == THIS {
            slow_path.this = Some(self.slot);
        } else {
            let variable = (None, self.name.clone(), Namespace::NONE, 0);
            slow_path.code = Expr::Variable(variable.into(), None, self.position);
            slow_path.variables.push(NamedSlot { name: self.name.clone(), slot: self.slot });
        }
        slow_path.value(machine)
    }
}

#[inline(always)]
fn captured_scalar(variable: &Dynamic) -> Option<Value> {
    if variable.is_shared() { Value::of(&*variable.read_lock::<Dynamic>()?) } else { None }
}

impl Evaluate for Variable {
    fn value(&self, machine: &mut Machine) -> Flow<Value> {
        Self::value(self, machine)
    }
}

pub fn qualified_variable(builder: &mut Builder, variable: Expr) -> Term {
    match GlobalConstant::of(&variable) {
        Some(constant) => {
            let for_lending = builder.globals.constant(&constant.0);
            let slow_path = builder.slow_path(variable, Operands::default());
            ReadConstant { constant, for_lending, slow_path }.into()
        }
        None => builder.left_to_rhai(variable),
    }
}

/// A constant written as `global::NAME`. Rhai would copy its whole value for each use.
pub struct GlobalConstant(ImmutableString);

impl GlobalConstant {
    const MODULE: &str = "global";

    pub fn of(expression: &Expr) -> Option<Self> {
        let Expr::Variable(variable, ..) = expression else { return None };
        let is_global = matches!(&variable.2.path[..], [only] if only.name == Self::MODULE);
        if is_global { Some(Self(variable.1.clone())) } else { None }
    }

    pub fn read<T>(
        &self,
        machine: &Machine,
        read: impl FnOnce(&Dynamic) -> Option<T>,
    ) -> Option<T> {
        let global = machine.global();
        let constants = global.constants.as_ref()?.borrow();
        let constant = constants.get(self.0.as_str())?;
        if global.find_import(Self::MODULE).is_some() {
            return None;
        }
        read(constant)
    }
}

struct ReadConstant {
    constant: GlobalConstant,
    for_lending: Rc<Constant>,
    slow_path: SlowPath,
}

impl Evaluate for ReadConstant {
    fn value(&self, machine: &mut Machine) -> Flow<Value> {
        let read = |value: &Dynamic| {
            if is_lendable(value)
                && let Some(loan) = self.for_lending.lend().filter(Dynamic::is_shared)
            {
                return Some(machine.held.keep_loan(loan, State::Borrowed));
            }
            machine.held.copy(value)
        };
        self.constant.read(machine, read).map_or_else(|| self.slow_path.value(machine), Ok)
    }
}
