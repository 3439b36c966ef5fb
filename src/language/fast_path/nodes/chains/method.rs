//! A method call in a chain.

use std::cell::OnceCell;
use std::ops::Range;
use std::rc::Rc;

use rhai::{
    ASTFlags, Array, BinaryExpr, Dynamic, Expr, FnCallExpr, FnPtr, ImmutableString, Map, Position,
};

use super::peek::{has_int, length};
use crate::language::classes::{Callee, Caller, Instance, MethodName};
use crate::language::direct_calls::ShortCut;
use crate::language::fast_path::builder::Builder;
use crate::language::fast_path::containers::{changeable_array, map_item};
use crate::language::fast_path::entry::CompiledFunction;
use crate::language::fast_path::machine::{CalledBy, Machine};
use crate::language::fast_path::method_table::{MethodCall, MethodTable};
use crate::language::fast_path::native::{Access, Arguments, Miss, NativeSite, Purpose};
use crate::language::fast_path::nodes::calls::{ScriptName, has_data_race};
use crate::language::fast_path::pointers::KnownClosures;
use crate::language::fast_path::runtime::BoundFunction;
use crate::language::fast_path::slot::{Slot, State};
use crate::language::fast_path::slow_path::{Operands, SlowPath};
use crate::language::fast_path::term::{Flow, Term};
use crate::language::fast_path::value::{Held, Value, is_in_use};
use crate::language::host::catalog_of;

#[derive(Clone, Copy, PartialEq, Eq)]
enum MethodKind {
    /// `f.call(x)`.
    Call,
    Contains,
    /// The method has a [`ShortCut::Index`].
    Index,
    IsEmpty,
    Len,
    Pop,
    Push,
    Other,
}

pub struct MethodLink {
    name: ImmutableString,
    kind: MethodKind,
    script_name: Option<ScriptName>,
    /// The positions of the arguments among the chain's operands.
    pub arguments: Range<usize>,
    pub position: Position,
    closures: KnownClosures,
    only_reads: OnceCell<bool>,
    may_change: OnceCell<bool>,
    pub caller: Caller,
    pub class_methods: Rc<MethodTable>,
    site: NativeSite,
    slow_path: SlowPath,
}

impl MethodLink {
    pub fn new(
        builder: &mut Builder,
        call: &mut FnCallExpr,
        position: Position,
        caller: Caller,
        cells: &mut Operands,
        operands: &mut Vec<Term>,
    ) -> Self {
        let first = operands.len();
        let short_cut = builder.runtime.host.short_cuts.find(&call.name, call.args.len() + 1);
        for argument in &mut call.args {
            let position = argument.position();
            operands.push(builder.argument(cells.replace(argument, position)));
        }
        let alone = BinaryExpr {
            lhs: Expr::ThisPtr(position),
            rhs: Expr::MethodCall(call.clone().into(), position),
        };
        let code = Expr::Dot(alone.into(), ASTFlags::empty(), position);
        Self {
            name: call.name.clone(),
            kind: match (&*call.name, call.args.len()) {
                ("call", _) => MethodKind::Call,
                ("contains", 1) => MethodKind::Contains,
                ("is_empty", 0) => MethodKind::IsEmpty,
                ("len" | "length", 0) => MethodKind::Len,
                ("pop", 0) => MethodKind::Pop,
                ("push", 1) => MethodKind::Push,
                _ if matches!(short_cut, Some(ShortCut::Index)) => MethodKind::Index,
                _ => MethodKind::Other,
            },
            script_name: ScriptName::of(builder, call.hashes),
            arguments: first..operands.len(),
            position,
            closures: KnownClosures::default(),
            only_reads: OnceCell::new(),
            may_change: OnceCell::new(),
            caller,
            class_methods: builder.runtime.method_table(MethodCall::Named {
                name: call.name.clone(),
                arguments: call.args.len(),
                caller,
            }),
            site: NativeSite::new(call.name.clone(), position, Purpose::Call),
            slow_path: SlowPath::on_target(code, cells.part(first..operands.len())),
        }
    }

    #[inline(always)]
    fn definition(&self, machine: &Machine) -> BoundFunction {
        let Some(name) = &self.script_name else { return BoundFunction::None };
        name.method(machine)
    }

    /// Whether no script has defined a function that this call could mean.
    #[inline(always)]
    pub fn is_native(&self, machine: &Machine) -> bool {
        let Some(name) = &self.script_name else { return true };
        name.is_native_method(machine)
    }

    #[inline(always)]
    pub fn is_push(&self) -> bool {
        self.kind == MethodKind::Push
    }

    #[inline(always)]
    pub fn is_pop(&self) -> bool {
        self.kind == MethodKind::Pop
    }

    /// Whether this is `len()` or `is_empty()`.
    pub fn is_length(&self) -> bool {
        matches!(self.kind, MethodKind::IsEmpty | MethodKind::Len)
    }

    /// Whether this is `f.call(x)`.
    pub fn is_call(&self) -> bool {
        self.kind == MethodKind::Call
    }

    pub fn is_index(&self) -> bool {
        self.kind == MethodKind::Index
    }

    /// Whether the call may be one that [`Self::as_index`] or [`Self::by_length`] answers.
    pub fn may_only_look(&self) -> bool {
        self.is_index() || self.is_length()
    }

    /// Returns the number of the operand that is an index, if the method reads like one.
    #[inline(always)]
    pub fn as_index(&self, machine: &Machine) -> Option<usize> {
        let is_index = self.is_index() && self.is_native(machine);
        is_index.then_some(self.arguments.start)
    }

    /// Whether every native function of this name leaves its receiver unchanged.
    pub fn only_reads(&self, machine: &Machine) -> bool {
        let look_up =
            || catalog_of(machine.engine).only_reads(&self.name, self.arguments.len() + 1);
        *self.only_reads.get_or_init(look_up)
    }

    /// Whether a native function of this name may change its receiver.
    pub fn may_change(&self, machine: &Machine) -> bool {
        let look_up =
            || catalog_of(machine.engine).may_change(&self.name, self.arguments.len() + 1);
        *self.may_change.get_or_init(look_up)
    }

    /// Returns the method of the instance's class, or `None` unless it has one that is compiled.
    pub fn of_class(
        &self,
        machine: &Machine,
        instance: &Instance,
    ) -> Flow<Option<Rc<CompiledFunction>>> {
        if let Some(function) = self.class_methods.get(instance.class()) {
            return Ok(Some(function));
        }
        let name = MethodName::new(&self.name, self.arguments.len(), self.caller);
        let callee =
            instance.callee(name).map_err(|error| machine.fail_at(error, self.position))?;
        let Callee::Method(method) = callee else { return Ok(None) };
        let function = machine.runtime.compiled_method(&method);
        Ok(function.inspect(|function| self.class_methods.add(instance.class(), function.clone())))
    }

    /// Does an array's `push` of `item`, or its `pop`. Returns `None` if this call is anything else.
    /// The call must be [native](Self::is_native).
    #[inline(always)]
    pub fn push_or_pop(&self, held: &Held, target: &mut Dynamic, item: Value) -> Option<Value> {
        let mut array = changeable_array(target)?;
        match self.kind {
            MethodKind::Push => {
                held.fill(item, array.push_mut(Dynamic::UNIT));
                Some(Value::NIL)
            }
            MethodKind::Pop if let Some(scalar) = array.last().and_then(Value::of) => {
                std::mem::forget(array.pop());
                Some(scalar)
            }
            MethodKind::Pop => Some(held.keep(array.pop().unwrap_or_default().flatten())),
            _ => None,
        }
    }

    /// Calls a method of a class. The chain's operands are the slots from `place` on.
    #[inline(always)]
    pub fn call_on_instance(
        &self,
        machine: &mut Machine,
        function: &CompiledFunction,
        this: Instance,
        place: usize,
    ) -> Flow<Value> {
        let arguments = place + self.arguments.start..place + self.arguments.end;
        // The arguments must be at the top of the stack, where they are if no later link has any.
        if arguments.end != machine.slots.height() {
            arguments.clone().for_each(|argument| machine.slots.push_from(argument));
        }
        let frame = machine.slots.height() - arguments.len();
        machine.call_method(function, frame, this, &self.position)
    }

    /// Returns the result of a native method that only looks at the length of its target.
    #[inline(always)]
    pub fn by_length(&self, machine: &Machine, target: &Dynamic) -> Option<Value> {
        let result = match self.kind {
            MethodKind::Len => Value::int(length(target)? as i64),
            MethodKind::IsEmpty => Value::bool(length(target)? == 0),
            _ => return None,
        };
        self.is_native(machine).then_some(result)
    }

    /// Handles the usual cases of a chain that is one method call on a variable. The arguments are
    /// the slots from `place` on. Returns `None` if it has done nothing.
    #[inline(always)]
    pub fn on_variable(
        &self,
        machine: &mut Machine,
        slot: usize,
        place: usize,
    ) -> Option<Flow<Value>> {
        if self.kind == MethodKind::Call {
            return self.on_closure(machine, slot, place);
        }
        let variable = machine.slots.get(slot);
        match self.definition(machine) {
            BoundFunction::None
                if self.kind == MethodKind::Contains
                    && let Some(wanted) = machine.slots.get_at(place).as_int()
                    && let Some(found) = has_int(&variable.value, wanted) =>
            {
                Some(Ok(Value::bool(found)))
            }
            BoundFunction::None => self.on_native(machine, slot, place),
            BoundFunction::Compiled(function) => self.on_this(machine, &function, slot, place),
            BoundFunction::LeftToRhai => None,
        }
    }

    #[inline(never)]
    fn on_native(&self, machine: &mut Machine, slot: usize, place: usize) -> Option<Flow<Value>> {
        let variable = machine.slots.get(slot);
        let access = match variable.state {
            _ if variable.value.is_map() => return None,
            State::Own if variable.is_private() => Access::Place,
            State::Lent | State::Borrowed => Access::Borrowed,
            _ => return None,
        };
        let arguments = place..machine.slots.height();
        machine.with_value(slot, |machine, target| {
            self.call_native(machine, target, access, arguments).ok()
        })?
    }

    #[inline(never)]
    fn on_this(
        &self,
        machine: &mut Machine,
        function: &CompiledFunction,
        slot: usize,
        place: usize,
    ) -> Option<Flow<Value>> {
        let variable = machine.slots.get(slot);
        let holds_method = |map: &Map| map_item(map, &self.name).is_some_and(Dynamic::is_fnptr);
        if !variable.is_private()
            || variable.value.read_lock::<Map>().is_some_and(|map| holds_method(&map))
            || has_data_race(machine.slots.from(place))
        {
            return None;
        }
        Some(machine.call_on_variable(function, place, slot, &self.position))
    }

    #[inline(never)]
    fn on_closure(&self, machine: &mut Machine, slot: usize, place: usize) -> Option<Flow<Value>> {
        let frame = machine.slots.height();
        let find = |machine: &mut Machine, target: &mut Dynamic| self.find(machine, target).0;
        // The variable is not locked during the call, so a closure can call itself through it.
        let BoundFunction::Compiled(function) = machine.with_value(slot, find)? else {
            return None;
        };
        (place..frame).for_each(|place| machine.slots.push_from(place));
        Some(machine.call(&function, frame, None, CalledBy::Pointer, self.position))
    }

    /// Calls the method. Returns `None` if the target is borrowed and the method may change it.
    pub fn call(
        &self,
        machine: &mut Machine,
        target: &mut Dynamic,
        access: Access,
        place: usize,
    ) -> Flow<Option<Value>> {
        let arguments = place + self.arguments.start..place + self.arguments.end;
        let is_borrowed = matches!(access, Access::Borrowed | Access::BorrowedFromShared);
        let frame = machine.slots.height();
        let (definition, called_by) = self.find(machine, target);
        let miss = match definition {
            BoundFunction::None => {
                match self.call_native(machine, target, access, arguments.clone()) {
                    Ok(outcome) => return outcome.map(Some),
                    Err(miss) => miss,
                }
            }
            // A borrowed value may stay locked during the call, unless it belongs to a captured
            // variable.
            BoundFunction::Compiled(function)
                if !is_borrowed
                    || (access == Access::Borrowed
                        && (self.kind == MethodKind::Call || function.code.this.is_none())) =>
            {
                let values = &machine.slots.from(arguments.start)[..arguments.len()];
                if called_by == CalledBy::Pointer || !has_data_race(values) {
                    let this = if self.kind == MethodKind::Call { None } else { Some(target) };
                    return self.call_script(machine, &function, frame, this, arguments, called_by);
                }
                Miss::LeftToRhai
            }
            _ => Miss::LeftToRhai,
        };
        machine.slots.truncate(frame);
        if is_borrowed {
            return Ok(None);
        }
        let slow_path = self.slow_path.fill_from(&mut machine.slots, arguments.start);
        self.site.ask_rhai(machine, miss, slow_path, Some(target)).map(Some)
    }

    /// Finds the function to call. For a function pointer, it also pushes the captured values.
    #[inline(always)]
    fn find(&self, machine: &mut Machine, target: &Dynamic) -> (BoundFunction, CalledBy) {
        let mut by_pointer = |pointer: Option<&FnPtr>| {
            let function =
                pointer.and_then(|it| self.closures.start_call(machine, it, self.arguments.len()));
            (function.map_or(BoundFunction::LeftToRhai, BoundFunction::Compiled), CalledBy::Pointer)
        };
        if self.kind == MethodKind::Call {
            return by_pointer(target.read_lock::<FnPtr>().as_deref());
        }
        let Some(map) = target.read_lock::<Map>() else {
            return (self.definition(machine), CalledBy::Name);
        };
        if let Some(pointer) = map_item(&map, &self.name).and_then(Dynamic::read_lock::<FnPtr>) {
            return by_pointer(if self.name == "curry" { None } else { Some(&pointer) });
        }
        match self.definition(machine) {
            // If the native function fails, an imported module may have the method.
            BoundFunction::None if machine.global().num_imports() > 0 => {
                (BoundFunction::LeftToRhai, CalledBy::Name)
            }
            definition => (definition, CalledBy::Name),
        }
    }

    fn call_script(
        &self,
        machine: &mut Machine,
        function: &CompiledFunction,
        frame: usize,
        this: Option<&mut Dynamic>,
        arguments: Range<usize>,
        called_by: CalledBy,
    ) -> Flow<Option<Value>> {
        arguments.for_each(|place| machine.slots.push_from(place));
        machine.call(function, frame, this, called_by, self.position).map(Some)
    }

    #[inline(always)]
    fn call_native(
        &self,
        machine: &mut Machine,
        target: &mut Dynamic,
        access: Access,
        arguments: Range<usize>,
    ) -> Result<Flow<Value>, Miss> {
        if self.kind == MethodKind::Push
            && access == Access::Place
            && push(machine, target, arguments.start)
        {
            return Ok(machine.check(self.position).map(|()| Value::NIL));
        }
        if self.kind == MethodKind::Pop
            && access == Access::Place
            && !target.is_read_only()
            && let Some(mut array) = target.write_lock::<Array>()
        {
            return Ok(Ok(machine.held.keep(array.pop().unwrap_or_default().flatten())));
        }
        // An argument may be borrowed from the target, which is locked.
        let is_locked = |slot: &Slot| slot.is_on_loan() && slot.value.is_locked();
        if machine.slots.from(arguments.start)[..arguments.len()].iter().any(is_locked) {
            return Err(Miss::NeedsOwnValue);
        }
        let mut attempt = |machine: &mut Machine, values: &mut [Dynamic]| {
            let outcome = self.site.attempt(machine, Some(target), values, access);
            if outcome.is_err() {
                for (place, value) in arguments.clone().zip(values) {
                    machine.slots.at(place).value = value.take();
                }
            }
            outcome
        };
        let mut take = |place| machine.slots.at(place).take_value();
        match arguments.len() {
            0 => attempt(machine, &mut []),
            1 => {
                let mut values = [take(arguments.start)];
                attempt(machine, &mut values)
            }
            _ => {
                let mut values: Arguments = arguments.clone().map(take).collect();
                attempt(machine, &mut values)
            }
        }
    }
}

/// Adds the argument at `place` to an array, unless Rhai has something to check first.
#[inline(always)]
fn push(machine: &mut Machine, target: &mut Dynamic, place: usize) -> bool {
    let item = machine.slots.at(place);
    if target.is_read_only() || is_in_use(&item.value) {
        return false;
    }
    let Some(mut array) = target.write_lock::<Array>() else { return false };
    array.push(item.take_value());
    true
}
