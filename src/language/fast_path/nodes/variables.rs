//! Reading variables.

use rhai::{Dynamic, Expr, ImmutableString, Namespace, Position};

use crate::language::fast_path::builder::Builder;
use crate::language::fast_path::entry::NamedSlot;
use crate::language::fast_path::last_reads::IsLastRead;
use crate::language::fast_path::machine::Machine;
use crate::language::fast_path::mentions::THIS;
use crate::language::fast_path::slots::{Slot, State};
use crate::language::fast_path::slow_path::{Operands, SlowPath};
use crate::language::fast_path::term::{Evaluate, Flow, Term};
use crate::language::fast_path::value::{Value, is_scalar};

/// A use of a variable, or of `this`.
#[derive(Clone)]
pub struct Variable {
    pub slot: usize,
    pub name: ImmutableString,
    pub is_last_read: IsLastRead,
    position: Position,
}

impl Variable {
    pub fn new(slot: usize, name: ImmutableString, position: Position) -> Self {
        Self { slot, name, is_last_read: IsLastRead::default(), position }
    }

    #[inline(always)]
    pub fn as_number(&self, machine: &Machine) -> Option<Value> {
        Value::of_number(&machine.slots.get(self.slot).value)
    }

    pub fn value(&self, machine: &mut Machine) -> Flow<Value> {
        let slot = machine.slots.get_mut(self.slot);
        if self.is_last_read.get() && slot.is_movable() {
            return Ok(machine.held.keep(slot.take_value()));
        }
        let Slot { value, state } = machine.slots.get(self.slot);
        match machine.held.copy(value) {
            _ if *state == State::Missing => self.ask_rhai(machine),
            Some(copy) if copy.is_held() => machine.check(self.position).map(|()| copy),
            Some(copy) => Ok(copy),
            None => self.ask_rhai(machine),
        }
    }

    /// Gives the value to the missing slot at `place`. An array or a map is lent.
    #[inline(always)]
    pub fn pass(&self, machine: &mut Machine, place: usize) -> Flow<()> {
        let value = &machine.slots.get(self.slot).value;
        let value = match self.as_number(machine) {
            Some(number) => number,
            None if !is_scalar(value) && machine.slots.lend(self.slot, place) => {
                if self.is_last_read.get() {
                    machine.slots.give_up_loan(self.slot);
                }
                return Ok(());
            }
            None => self.value(machine)?,
        };
        let slot = machine.slots.at(place);
        slot.state = State::Own;
        machine.held.fill(value, &mut slot.value);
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

pub fn qualified_variable(builder: &mut Builder, variable: Expr) -> Term {
    match GlobalConstant::of(&variable) {
        Some(constant) => {
            ReadConstant(constant, builder.slow_path(variable, Operands::default())).into()
        }
        None => builder.left_to_rhai(variable),
    }
}

/// `global::NAME`, which Rhai copies whole for each use.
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

struct ReadConstant(GlobalConstant, SlowPath);

impl Evaluate for ReadConstant {
    fn value(&self, machine: &mut Machine) -> Flow<Value> {
        self.0
            .read(machine, |value| machine.held.copy(value))
            .map_or_else(|| self.1.value(machine), Ok)
    }
}
