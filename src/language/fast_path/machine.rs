//! The state of compiled code while it runs, and its calls of compiled functions.

use std::cell::Cell;

use rhai::{Dynamic, Engine, EvalAltResult, GlobalRuntimeState, Position};
use scopeguard::guard;

use super::entry::CompiledFunction;
use super::held::Held;
use super::mentions::THIS;
use super::runtime::Runtime;
use super::slot::{Slot, State};
use super::slots::Slots;
use super::term::{EarlyEnd, Flow, Term};
use super::value::Value;
use crate::language::backtrace::Argument;
use crate::language::classes::Instance;
use crate::language::host::MAX_CALL_DEPTH;
use crate::language::scalar::fill;
use crate::language::{Host, Native};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum JumpKind {
    Return,
    Break,
    Continue,
}

pub enum Global<'a> {
    Changeable(&'a mut GlobalRuntimeState),
    /// A native function has only read access to the state, so the state is copied when a closure that it calls first
    /// needs to change it.
    CopiedOnChange(&'a GlobalRuntimeState, Option<Box<GlobalRuntimeState>>),
}

/// How a function is called. Rhai forgets which source it is in during a call by name, but not
/// during a call by pointer.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum CalledBy {
    Name,
    Pointer,
}

pub struct Machine<'a> {
    pub engine: &'a Engine,
    pub runtime: &'a Runtime,
    host: &'a Host,
    pub slots: Slots,
    pub held: Held,
    /// These three fields say why the last term stopped early: with an error, or with a jump and its value.
    error: Cell<Option<Box<EvalAltResult>>>,
    jump: Cell<Option<JumpKind>>,
    jump_value: Cell<Value>,
    /// The index of the link at which a chain continues after its last step. It is kept here so that a `Step` fits in
    /// registers.
    pub next_link: Cell<usize>,
    global: Global<'a>,
    /// The call depth. This field and `hides_source` are written to the global state only in [`Self::call_out`].
    level: usize,
    pub hides_source: bool,
}

impl<'a> Machine<'a> {
    #[inline]
    pub fn new(engine: &'a Engine, runtime: &'a Runtime, global: Global<'a>, slots: Slots) -> Self {
        let mut machine = Self {
            engine,
            runtime,
            host: &runtime.host,
            slots,
            held: Held::default(),
            error: Cell::new(None),
            jump: Cell::new(None),
            jump_value: Cell::new(Value::NIL),
            next_link: Cell::new(0),
            global,
            level: 0,
            hides_source: false,
        };
        machine.level = machine.global().level;
        machine
    }

    #[inline]
    pub fn global(&self) -> &GlobalRuntimeState {
        match &self.global {
            Global::Changeable(global) => global,
            Global::CopiedOnChange(global, copy) => copy.as_deref().unwrap_or(global),
        }
    }

    pub fn global_mut(&mut self) -> &mut GlobalRuntimeState {
        match &mut self.global {
            Global::Changeable(global) => global,
            Global::CopiedOnChange(global, copy) => {
                copy.get_or_insert_with(|| global.clone().into())
            }
        }
    }

    /// Runs `work`, which may run script code outside this machine. `levels` is added to the call
    /// depth, since Rhai counts a native function as one more level.
    pub fn call_out<T>(
        &mut self,
        levels: usize,
        work: impl FnOnce(&mut GlobalRuntimeState) -> T,
    ) -> T {
        self.slots.copy_captured_borrows();
        let (level, hides_source) = (self.level + levels, self.hides_source);
        let global = self.global_mut();
        let outer_level = std::mem::replace(&mut global.level, level);
        let hidden = if hides_source { Some(global.source.take()) } else { None };
        let mut global = guard(global, |global| {
            global.level = outer_level;
            if let Some(source) = hidden {
                global.source = source;
            }
        });
        work(&mut global)
    }

    /// Ends the script if it was interrupted, or is out of memory.
    #[inline(always)]
    pub fn check(&self, position: Position) -> Flow<()> {
        if self.host.is_stopped() { Err(self.terminate(position)) } else { Ok(()) }
    }

    #[cold]
    pub fn fail(&self, error: Box<EvalAltResult>) -> EarlyEnd {
        self.error.set(Some(error));
        self.jump.set(None);
        EarlyEnd
    }

    /// Fails with the error, and gives it the position if it has none.
    #[cold]
    pub fn fail_at(&self, mut error: Box<EvalAltResult>, position: Position) -> EarlyEnd {
        if error.position().is_none() {
            error.set_position(position);
        }
        self.fail(error)
    }

    #[inline(always)]
    pub fn start_jump(&self, jump: JumpKind, value: Value) -> EarlyEnd {
        self.jump.set(Some(jump));
        self.jump_value.set(value);
        EarlyEnd
    }

    /// Returns the value of the jump that has stopped a term, if the jump is of this kind.
    #[inline(always)]
    pub fn end_jump(&self, jump: JumpKind) -> Option<Value> {
        if self.jump.get() == Some(jump) { Some(self.jump_value.get()) } else { None }
    }

    /// Takes the error that has stopped a term. Returns `None` after a jump.
    pub fn end_error(&self) -> Option<Box<EvalAltResult>> {
        self.error.take()
    }

    /// Converts the result of compiled code to the form that Rhai expects.
    #[inline(always)]
    pub fn finish(&self, result: Flow<Value>) -> Native<Dynamic> {
        result.map(|value| self.held.take(value)).map_err(|stop| self.take_error(stop))
    }

    /// Returns why a term has stopped, as one of Rhai's errors.
    #[cold]
    fn take_error(&self, _: EarlyEnd) -> Box<EvalAltResult> {
        let value = || self.held.take(self.jump_value.get());
        match self.jump.get() {
            Some(JumpKind::Return) => EvalAltResult::Return(value(), Position::NONE).into(),
            Some(jump) => {
                EvalAltResult::LoopBreak(jump == JumpKind::Break, value(), Position::NONE).into()
            }
            None => self.error.take().expect("a term stops for a jump or an error"),
        }
    }

    #[inline(always)]
    pub fn push(&mut self, value: Value) {
        self.held.fill_slot(value, self.slots.push());
    }

    #[inline(always)]
    pub fn push_all(&mut self, terms: &[Term]) -> Flow<()> {
        for term in terms {
            term.push(self)?;
        }
        Ok(())
    }

    /// Makes a new variable in the slot.
    #[inline(always)]
    pub fn declare(&mut self, slot: usize, value: Value) {
        let slot = self.slots.get_mut(slot);
        slot.free();
        self.held.fill_slot(value, slot);
    }

    /// Passes the variable's value to `work` by reference. As in Rhai, a shared value is locked while `work` runs.
    /// Returns `None` if it is locked already.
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
        // This guard, like the others in this folder, puts the value back even if a native function panics, so that the
        // session keeps its variables.
        let mut taken = guard((self, value), |(machine, value)| {
            fill(&mut machine.slots.at(place).value, value);
        });
        let (machine, value) = &mut *taken;
        Some(work(machine, value))
    }

    /// Calls a function whose arguments are the slots from `frame` on, and then removes those slots.
    #[inline(always)]
    pub fn call(
        &mut self,
        function: &CompiledFunction,
        frame: usize,
        this: Option<&mut Dynamic>,
        called_by: CalledBy,
        position: Position,
    ) -> Flow<Value> {
        self.slots.grow(frame + function.code.slot_count);
        let result = match (this, function.code.this) {
            (Some(this), Some(slot)) => {
                let place = frame + slot;
                let Slot { value, state, .. } = self.slots.at(place);
                std::mem::swap(value, this);
                *state = State::Own;
                let mut machine = guard(&mut *self, |machine| {
                    machine.slots.truncate(frame + function.code.slot_count);
                    fill(this, machine.slots.take_this(frame, slot));
                });
                machine.enter(function, frame, called_by, &position)
            }
            _ => self.enter(function, frame, called_by, &position),
        };
        self.slots.truncate(frame);
        result
    }

    /// Works like [`Self::call`], with a variable as `this`. Its slot moves into the function
    /// meanwhile, so a borrowed value is copied only if the function changes it.
    #[inline(always)]
    pub fn call_on_variable(
        &mut self,
        function: &CompiledFunction,
        frame: usize,
        slot: usize,
        position: &Position,
    ) -> Flow<Value> {
        let (variable, end) = (self.slots.frame + slot, frame + function.code.slot_count);
        self.slots.grow(end);
        // If the function has no `this`, the variable stays where it is.
        let this = function.code.this.map_or(variable, |this| frame + this);
        self.slots.swap(variable, this);
        let mut machine = guard(self, |machine| {
            machine.slots.truncate(end);
            machine.slots.swap(variable, this);
            machine.slots.truncate(frame);
        });
        machine.enter(function, frame, CalledBy::Name, position)
    }

    /// Works like [`Self::call`] for a closure that a fold calls. The call depth also counts the native function that
    /// the fold replaces. The slots of the captured variables stay on the stack.
    #[inline(always)]
    pub fn call_for_native(
        &mut self,
        closure: &CompiledFunction,
        frame: usize,
        position: &Position,
    ) -> Flow<Value> {
        self.slots.grow(frame + closure.code.slot_count);
        self.level += 1;
        let result = self.enter(closure, frame, CalledBy::Pointer, position);
        self.level -= 1;
        self.slots.remove_from(frame + closure.captured);
        self.slots.end_loans_from(frame);
        result
    }

    /// Works like [`Self::call`], for a method of a class.
    #[inline(always)]
    pub fn call_method(
        &mut self,
        method: &CompiledFunction,
        frame: usize,
        this: Instance,
        position: &Position,
    ) -> Flow<Value> {
        self.slots.grow(frame + method.code.slot_count);
        match method.code.this {
            Some(slot) => self.slots.at(frame + slot).hold_instance(Some(this)),
            None => drop(this),
        }
        let result = self.enter(method, frame, CalledBy::Pointer, position);
        self.slots.truncate(frame);
        result
    }

    #[inline(always)]
    fn enter(
        &mut self,
        function: &CompiledFunction,
        frame: usize,
        called_by: CalledBy,
        position: &Position,
    ) -> Flow<Value> {
        if self.level >= MAX_CALL_DEPTH || self.host.must_stop() {
            return Err(self.refuse_call(*position));
        }
        let (outer_frame, hid_source) = (self.slots.frame, self.hides_source);
        self.slots.frame = frame;
        self.hides_source |= called_by == CalledBy::Name;
        self.level += 1;
        let result = match function.code.body.value(self) {
            Ok(value) => Ok(value),
            Err(_) if let Some(value) = self.end_jump(JumpKind::Return) => Ok(value),
            Err(stop) => Err(self.fail_in(function, stop, *position)),
        };
        self.level -= 1;
        (self.slots.frame, self.hides_source) = (outer_frame, hid_source);
        result
    }

    #[cold]
    fn terminate(&self, position: Position) -> EarlyEnd {
        self.fail(EvalAltResult::ErrorTerminated(Dynamic::UNIT, position).into())
    }

    #[cold]
    fn refuse_call(&self, position: Position) -> EarlyEnd {
        match self.host.must_stop() {
            true => self.terminate(position),
            false => self.fail(EvalAltResult::ErrorStackOverflow(position).into()),
        }
    }

    /// Returns `this` and the parameters of the running function.
    fn arguments_of(&self, function: &CompiledFunction) -> Vec<Argument> {
        let this = function.code.this.map(|slot| (THIS, slot));
        let parameters = function.code.outside[..function.parameters]
            .iter()
            .map(|it| (it.name.as_str(), it.slot));
        let argument = |(name, slot)| self.slots.get(slot).read(|value| Argument::new(name, value));
        this.into_iter().chain(parameters).filter_map(argument).collect()
    }

    #[cold]
    fn fail_in(&self, function: &CompiledFunction, stop: EarlyEnd, position: Position) -> EarlyEnd {
        let mut error = self.take_error(stop);
        self.host.backtrace.record(&function.name, &error, || self.arguments_of(function));
        if error.is_system_exception() || matches!(*error, EvalAltResult::Exit(..)) {
            error.set_position(position);
            return self.fail(error);
        }
        let source =
            if self.hides_source { "" } else { self.global().source().unwrap_or_default() };
        let name = function.name.to_string();
        self.fail(EvalAltResult::ErrorInFunctionCall(name, source.into(), error, position).into())
    }
}
