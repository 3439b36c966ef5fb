//! A method call in a chain, and what is known of its name.

use std::cell::OnceCell;
use std::ops::Range;
use std::rc::Rc;

use rhai::{ASTFlags, BinaryExpr, Dynamic, Expr, FnCallExpr, FnPtr, ImmutableString, Position};

use super::peek::length;
use crate::language::catalog::ReceiverUse;
use crate::language::chains::may_hold_code;
use crate::language::classes::{Callee, Caller, Instance, MethodName};
use crate::language::direct_calls::ShortCut;
use crate::language::fast_path::builder::Builder;
use crate::language::fast_path::containers::changeable_array;
use crate::language::fast_path::entry::CompiledFunction;
use crate::language::fast_path::held::Held;
use crate::language::fast_path::machine::{CalledBy, Machine};
use crate::language::fast_path::method_table::{MethodCall, MethodTable};
use crate::language::fast_path::native::{NativeSite, Purpose};
use crate::language::fast_path::nodes::calls::ScriptName;
use crate::language::fast_path::pointers::KnownClosures;
use crate::language::fast_path::runtime::BoundFunction;
use crate::language::fast_path::slow_path::{Operands, SlowPath};
use crate::language::fast_path::term::{Flow, Term};
use crate::language::fast_path::value::Value;
use crate::language::host::catalog_of;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum MethodKind {
    /// `f.call(x)`.
    Call,
    Contains,
    /// The method has a [`ShortCut::Index`].
    Index,
    IsEmpty,
    /// The method has a [`ShortCut::Item`] with this index.
    Item(i8),
    Len,
    Pop,
    Push,
    Other,
}

pub struct MethodLink {
    pub name: ImmutableString,
    pub kind: MethodKind,
    script_name: Option<ScriptName>,
    /// The positions of the arguments among the chain's operands.
    pub arguments: Range<usize>,
    pub position: Position,
    pub closures: KnownClosures,
    receiver_use: OnceCell<Option<ReceiverUse>>,
    pub caller: Caller,
    pub class_methods: Rc<MethodTable>,
    pub site: NativeSite,
    pub slow_path: SlowPath,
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
                _ if let Some(ShortCut::Item(index)) = short_cut => MethodKind::Item(index),
                _ => MethodKind::Other,
            },
            script_name: ScriptName::of(builder, call.hashes),
            arguments: first..operands.len(),
            position,
            closures: KnownClosures::default(),
            receiver_use: OnceCell::new(),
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
    pub fn definition(&self, machine: &Machine) -> BoundFunction {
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

    pub fn is_item(&self) -> bool {
        matches!(self.kind, MethodKind::Item(_))
    }

    /// Whether the call may be one that [`Self::as_index`], [`Self::as_item`] or [`Self::by_length`]
    /// answers.
    pub fn may_only_look(&self) -> bool {
        self.is_index() || self.is_item() || self.is_length()
    }

    /// For a native method such as `first` or `last`, returns the index of the item that it gives.
    #[inline(always)]
    pub fn as_item(&self, machine: &Machine) -> Option<i64> {
        match self.kind {
            MethodKind::Item(index) if self.is_native(machine) => Some(index.into()),
            _ => None,
        }
    }

    /// For a native method that reads an item as indexing does, returns the number of the operand that is the index.
    #[inline(always)]
    pub fn as_index(&self, machine: &Machine) -> Option<usize> {
        let is_index = self.is_index() && self.is_native(machine);
        is_index.then_some(self.arguments.start)
    }

    /// Returns what a native function of this name does to its receiver.
    pub fn receiver_use(&self, machine: &Machine) -> Option<ReceiverUse> {
        let look_up =
            || catalog_of(machine.engine).receiver_use(&self.name, self.arguments.len() + 1);
        *self.receiver_use.get_or_init(look_up)
    }

    /// Whether the receiver is sure to stay unchanged, both by the native function of this name and by any closure
    /// among the operands from `place` on.
    pub fn only_reads(&self, machine: &Machine, place: usize) -> bool {
        let needs_key = match self.receiver_use(machine) {
            Some(ReceiverUse::Reads) => false,
            Some(ReceiverUse::ChangesUnlessKeyed) => true,
            Some(ReceiverUse::Changes) | None => return false,
        };
        machine.slots.starting_at(place).iter().all(|operand| {
            let Some(pointer) = operand.value.read_lock::<FnPtr>() else {
                return !may_hold_code(&operand.value);
            };
            let binding = self.closures.binding_of(machine.runtime, &pointer);
            let Some(closure) = binding.and_then(|it| machine.runtime.compiled(it)) else {
                return false;
            };
            let is_key = pointer.is_anonymous() && closure.parameters == pointer.curry().len() + 1;
            // A closure could change each item through `this`.
            closure.code.this.is_none() && (is_key || !needs_key)
        })
    }

    /// Calls the method of the instance's class, or else the closure in the instance's field of this name. Returns
    /// `None` if that function is not compiled. The chain's operands are the slots from `place` on.
    pub fn on_instance(
        &self,
        machine: &mut Machine,
        instance: &Instance,
        place: usize,
        is_last_link: bool,
    ) -> Flow<Option<Value>> {
        let function = match self.class_methods.get(instance.class()) {
            Some(function) => function,
            None => match self.look_up(machine, instance)? {
                Callee::Method(method)
                    if let Some(function) = machine.runtime.compiled_method(&method) =>
                {
                    self.class_methods.add(instance.class(), function.clone());
                    function
                }
                Callee::Field(closure) => return self.call_field(machine, &closure, place),
                _ => return Ok(None),
            },
        };
        self.call_on_instance(machine, &function, instance.clone(), place, is_last_link).map(Some)
    }

    fn look_up(&self, machine: &Machine, instance: &Instance) -> Flow<Callee> {
        let name = MethodName::new(&self.name, self.arguments.len(), self.caller);
        instance.callee(name).map_err(|error| machine.fail_at(error, self.position))
    }

    #[inline(never)]
    fn call_field(
        &self,
        machine: &mut Machine,
        closure: &FnPtr,
        place: usize,
    ) -> Flow<Option<Value>> {
        let frame = machine.slots.height();
        let Some(function) = self.closures.start_call(machine, closure, self.arguments.len())
        else {
            return Ok(None);
        };
        self.arguments.clone().for_each(|argument| machine.slots.push_from(place + argument));
        machine.call(&function, frame, None, CalledBy::Pointer, self.position).map(Some)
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
        is_last_link: bool,
    ) -> Flow<Value> {
        let arguments = place + self.arguments.start..place + self.arguments.end;
        // The call removes its arguments from the stack, but later links expect every operand at its place. So the
        // arguments are first moved to new slots on top.
        if !is_last_link {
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
}
