//! The state of compiled code while it runs, and its calls of compiled functions.

use std::borrow::Cow;
use std::rc::Rc;

use rhai::{Dynamic, Engine, EvalAltResult, GlobalRuntimeState, Position};
use scopeguard::guard;

use super::entry::Function;
use super::runtime::Runtime;
use super::slots::{Slot, Slots};
use super::term::{Exit, Flow};
use crate::script::Native;
use crate::script::host::MAX_CALL_DEPTH;

pub enum Jump {
    Return(Dynamic),
    Break(Dynamic),
    Continue,
}

pub enum Global<'a> {
    Changeable(&'a mut GlobalRuntimeState),
    /// A native function can only read its state, so a closure that needs more gets a copy.
    CopiedOnChange(Cow<'a, GlobalRuntimeState>),
}

/// Rhai forgets which source it is in during a call by name, and not during a call by pointer.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum CalledBy {
    Name,
    Pointer,
}

pub struct Machine<'a> {
    pub engine: &'a Engine,
    pub runtime: &'a Runtime,
    pub slots: Slots,
    pub jump: Jump,
    global: Global<'a>,
    /// These two reach the global state only in [`Self::call_out`].
    level: usize,
    pub hides_source: bool,
}

impl<'a> Machine<'a> {
    #[inline]
    pub fn new(engine: &'a Engine, runtime: &'a Runtime, global: Global<'a>, slots: Slots) -> Self {
        let jump = Jump::Continue;
        let mut machine =
            Self { engine, runtime, slots, jump, global, level: 0, hides_source: false };
        machine.level = machine.global().level;
        machine
    }

    #[inline]
    pub fn global(&self) -> &GlobalRuntimeState {
        match &self.global {
            Global::Changeable(global) => global,
            Global::CopiedOnChange(global) => global,
        }
    }

    pub fn global_mut(&mut self) -> &mut GlobalRuntimeState {
        match &mut self.global {
            Global::Changeable(global) => global,
            Global::CopiedOnChange(global) => global.to_mut(),
        }
    }

    /// Around anything that may run script code outside this machine. Rhai counts a native function
    /// as one more level of calls.
    pub fn call_out<T>(
        &mut self,
        levels: usize,
        work: impl FnOnce(&mut GlobalRuntimeState) -> T,
    ) -> T {
        self.slots.settle();
        let (level, hides_source) = (self.level + levels, self.hides_source);
        let global = self.global_mut();
        let outer_level = std::mem::replace(&mut global.level, level);
        let hidden = hides_source.then(|| global.source.take());
        let mut global = guard(global, |global| {
            global.level = outer_level;
            if let Some(source) = hidden {
                global.source = source;
            }
        });
        work(&mut global)
    }

    /// Ends the script if it was interrupted, or is out of memory or stack.
    #[inline(always)]
    pub fn check(&self, position: Position) -> Flow<()> {
        if self.runtime.host.must_stop() { Err(terminated(position)) } else { Ok(()) }
    }

    pub fn start_jump<T>(&mut self, jump: Jump) -> Flow<T> {
        self.jump = jump;
        Err(Exit::Jump)
    }

    pub fn take_jump(&mut self) -> Jump {
        std::mem::replace(&mut self.jump, Jump::Continue)
    }

    /// Gives `work` the value of a variable, in place. A shared value is locked meanwhile, as in Rhai,
    /// and the result is `None` if it is locked already.
    #[inline]
    pub fn with_value<T>(
        &mut self,
        slot: usize,
        work: impl FnOnce(&mut Self, &mut Dynamic) -> T,
    ) -> Option<T> {
        let place = self.slots.frame + slot;
        let value = &mut self.slots.at(place).value;
        if value.is_shared() {
            let mut cell = value.clone();
            return cell.write_lock::<Dynamic>().map(|mut value| work(self, &mut value));
        }
        let value = value.take();
        // The guards in this folder keep a session's variables when a native function panics.
        let mut taken = guard((self, value), |(machine, value)| {
            std::mem::forget(std::mem::replace(&mut machine.slots.at(place).value, value));
        });
        let (machine, value) = &mut *taken;
        Some(work(machine, value))
    }

    /// Calls a function whose arguments are the slots from `frame` on, and removes them.
    #[inline]
    pub fn call(
        &mut self,
        function: &Rc<Function>,
        frame: usize,
        this: Option<&mut Dynamic>,
        called_by: CalledBy,
        position: Position,
    ) -> Native<Dynamic> {
        self.slots.grow(frame + function.code.slot_count);
        let result = match (this, function.code.this) {
            (Some(this), Some(slot)) => {
                self.slots.set_at(frame + slot, Slot::own(this.take()));
                let mut machine = guard(&mut *self, |machine| {
                    *this = machine.slots.at(frame + slot).take_value();
                });
                machine.enter(function, frame, called_by, position)
            }
            _ => self.enter(function, frame, called_by, position),
        };
        self.slots.truncate(frame);
        result
    }

    #[inline(always)]
    fn enter(
        &mut self,
        function: &Function,
        frame: usize,
        called_by: CalledBy,
        position: Position,
    ) -> Native<Dynamic> {
        if self.level >= MAX_CALL_DEPTH || self.runtime.host.must_stop() {
            return Err(self.refuse_call(position));
        }
        let (outer_frame, hid_source) = (self.slots.frame, self.hides_source);
        self.slots.frame = frame;
        self.hides_source |= called_by == CalledBy::Name;
        self.level += 1;
        let result = match function.code.body.value(self) {
            Ok(value) => Ok(value),
            Err(Exit::Jump) => match self.take_jump() {
                Jump::Return(value) => Ok(value),
                _ => unreachable!("the parser allows `break` and `continue` only in loops"),
            },
            Err(Exit::Error(error)) => Err(self.error_in(function, error, position)),
        };
        self.level -= 1;
        (self.slots.frame, self.hides_source) = (outer_frame, hid_source);
        result
    }

    #[cold]
    fn refuse_call(&self, position: Position) -> Box<EvalAltResult> {
        match self.runtime.host.must_stop() {
            true => EvalAltResult::ErrorTerminated(Dynamic::UNIT, position).into(),
            false => EvalAltResult::ErrorStackOverflow(position).into(),
        }
    }

    #[cold]
    fn error_in(
        &self,
        function: &Function,
        mut error: Box<EvalAltResult>,
        position: Position,
    ) -> Box<EvalAltResult> {
        if error.is_system_exception() || matches!(*error, EvalAltResult::Exit(..)) {
            error.set_position(position);
            return error;
        }
        let source = self.global().source().filter(|_| !self.hides_source).unwrap_or_default();
        let name = function.name.to_string();
        EvalAltResult::ErrorInFunctionCall(name, source.to_owned(), error, position).into()
    }
}

#[cold]
fn terminated(position: Position) -> Exit {
    Exit::Error(EvalAltResult::ErrorTerminated(Dynamic::UNIT, position).into())
}
