//! Calls such as `f(x, y)`.

use rhai::{Dynamic, Expr, FnCallExpr, FnCallHashes, Position};
use scopeguard::guard;
use smallvec::SmallVec;

use super::chains::has_int;
use super::imported::ImportedName;
use super::variables::Variable;
use crate::language::direct_calls::Binding;
use crate::language::fast_path::builder::Builder;
use crate::language::fast_path::entry::CompiledFunction;
use crate::language::fast_path::item_loans::{ItemPath, RemovedItem, push_borrowed};
use crate::language::fast_path::machine::{CalledBy, Machine};
use crate::language::fast_path::mentions::Mentioned;
use crate::language::fast_path::native::{Access, Arguments, Miss, NativeSite, Purpose};
use crate::language::fast_path::runtime::BoundFunction;
use crate::language::fast_path::slots::{Slot, State};
use crate::language::fast_path::slow_path::{Operands, SlowPath};
use crate::language::fast_path::term::{EarlyEnd, Evaluate, Flow, Term};
use crate::language::fast_path::value::{Value, is_in_use};
use crate::language::values::loans::is_lendable;

/// The script's function that a call may mean, in place of a native one.
pub struct ScriptName {
    binding: Binding,
    hash: u64,
}

impl ScriptName {
    pub fn of(builder: &Builder, hashes: FnCallHashes) -> Option<Self> {
        if hashes.is_native_only() {
            return None;
        }
        let hash = hashes.script();
        Some(Self { binding: builder.runtime.binding(hash), hash })
    }

    #[inline(always)]
    pub fn function(&self, machine: &Machine) -> BoundFunction {
        self.or_imported(machine, machine.runtime.function(self.binding))
    }

    #[inline(always)]
    pub fn method(&self, machine: &Machine) -> BoundFunction {
        self.or_imported(machine, machine.runtime.method(self.binding))
    }

    #[inline(always)]
    fn or_imported(&self, machine: &Machine, own: BoundFunction) -> BoundFunction {
        match own {
            BoundFunction::None if machine.global().contains_qualified_fn(self.hash) => {
                BoundFunction::LeftToRhai
            }
            own => own,
        }
    }
}

/// Whether an argument holds a captured variable that is in use, which Rhai calls a data race.
#[inline(always)]
pub fn has_data_race(arguments: &[Slot]) -> bool {
    arguments.iter().any(|slot| is_in_use(&slot.value))
}

pub fn function_call(builder: &mut Builder, call: FnCallExpr, position: Position) -> Term {
    FunctionCall::new(builder, call, position).into()
}

impl FunctionCall {
    pub fn new(builder: &mut Builder, mut call: FnCallExpr, position: Position) -> Self {
        let is_qualified = call.is_qualified();
        let name = ScriptName::of(builder, call.hashes);
        let (imported, on_ints) = (ImportedName::of(&call), int_function(&call));
        let is_contains = call.name == "contains" && call.args.len() == 2;
        let items = item_paths(builder, &mut call.args);
        let (call, arguments) = NativeCall::new(builder, call, position);
        Self {
            name,
            is_qualified,
            imported,
            on_ints,
            is_contains,
            call,
            arguments,
            items,
            position,
        }
    }

    /// Whether a script has defined the function.
    #[inline(always)]
    pub fn is_defined(&self, machine: &Machine) -> bool {
        self.name
            .as_ref()
            .is_some_and(|name| !matches!(name.function(machine), BoundFunction::None))
    }

    /// Pushes all arguments, in the order in which they are written.
    #[inline(always)]
    pub fn push_arguments(&self, machine: &mut Machine) -> Flow<()> {
        if let Some(variable) = &self.call.variable {
            let place = machine.slots.push_missing();
            variable.pass(machine, place)?;
        }
        self.arguments.iter().try_for_each(|argument| argument.push(machine))
    }
}

/// Returns a path or `None` for each of [`FunctionCall::arguments`]. The list is empty if no
/// argument is an item.
fn item_paths(builder: &mut Builder, arguments: &mut [Expr]) -> Box<[Option<ItemPath>]> {
    let first = arguments.first().filter(|first| builder.variable(first).is_some()).cloned();
    let mut rest = &mut arguments[usize::from(first.is_some())..];
    let mut paths = Vec::new();
    while let Some(argument) = rest.split_off_first_mut() {
        // A first argument that is a variable is read after the others.
        let later = || Mentioned::collect_and_unindex_in(rest.iter_mut().chain(&mut first.clone()));
        let is_item = matches!(argument, Expr::Dot(..) | Expr::Index(..));
        paths.push(if is_item { ItemPath::of(builder, argument, later) } else { None });
    }
    if paths.iter().any(Option::is_some) { paths.into() } else { Box::default() }
}

/// A function of the first and the last argument, which are the same if there is only one.
type IntFunction = fn(i64, i64) -> Option<i64>;

/// Returns a short cut for the native functions that are as common and as simple as operators.
fn int_function(call: &FnCallExpr) -> Option<IntFunction> {
    match (&*call.name, call.args.len()) {
        ("abs", 1) => Some(|number, _| number.checked_abs()),
        ("min", 2) => Some(|first, second| Some(first.min(second))),
        ("max", 2) => Some(|first, second| Some(first.max(second))),
        _ => None,
    }
}

pub struct FunctionCall {
    name: Option<ScriptName>,
    is_qualified: bool,
    imported: Option<ImportedName>,
    on_ints: Option<IntFunction>,
    is_contains: bool,
    call: NativeCall,
    /// The arguments, without the first if that is a variable.
    arguments: Vec<Term>,
    items: Box<[Option<ItemPath>]>,
    position: Position,
}

impl Evaluate for FunctionCall {
    fn value(&self, machine: &mut Machine) -> Flow<Value> {
        let function = match &self.name {
            _ if self.is_qualified => BoundFunction::LeftToRhai,
            Some(name) => name.function(machine),
            None => BoundFunction::None,
        };
        match function {
            BoundFunction::Compiled(function) => {
                self.call_compiled(machine, &function, |_, stop| stop)
            }
            BoundFunction::None => self.call_other(machine, true),
            BoundFunction::LeftToRhai => self.call_imported(machine),
        }
    }
}

impl FunctionCall {
    #[inline(always)]
    fn call_compiled(
        &self,
        machine: &mut Machine,
        function: &CompiledFunction,
        on_failure: impl FnOnce(&Machine, EarlyEnd) -> EarlyEnd,
    ) -> Flow<Value> {
        match self.items.is_empty() {
            true => self.push_and_call(machine, function, |_, _| false, on_failure),
            false => self.call_with_items(machine, function, on_failure),
        }
    }

    #[inline(never)]
    fn call_with_items(
        &self,
        machine: &mut Machine,
        function: &CompiledFunction,
        on_failure: impl FnOnce(&Machine, EarlyEnd) -> EarlyEnd,
    ) -> Flow<Value> {
        let removed = SmallVec::<[RemovedItem; 2]>::new();
        let mut guarded = guard((machine, removed), |(machine, removed)| {
            removed.into_iter().for_each(|item| item.put_back(&mut machine.slots));
        });
        let (machine, removed) = &mut *guarded;
        let lend = |machine: &mut Machine, argument: usize| {
            let path = self.items[argument].as_ref();
            let Some(mut item) = path.and_then(|it| it.remove(&mut machine.slots, is_lendable))
            else {
                return false;
            };
            push_borrowed(&mut machine.slots, &mut item.value);
            removed.push(item);
            true
        };
        self.push_and_call(machine, function, lend, on_failure)
    }

    /// Pushes the arguments and calls the function. `push_otherwise` gets the number of each
    /// argument first, and returns whether it has pushed that argument itself.
    #[inline(always)]
    fn push_and_call(
        &self,
        machine: &mut Machine,
        function: &CompiledFunction,
        mut push_otherwise: impl FnMut(&mut Machine, usize) -> bool,
        on_failure: impl FnOnce(&Machine, EarlyEnd) -> EarlyEnd,
    ) -> Flow<Value> {
        let frame = machine.slots.height();
        if self.call.variable.is_some() {
            machine.slots.push_missing();
        }
        for (number, argument) in self.arguments.iter().enumerate() {
            if !push_otherwise(machine, number) {
                argument.push(machine)?;
            }
        }
        if let Some(variable) = &self.call.variable {
            variable.pass(machine, frame)?;
        }
        if has_data_race(machine.slots.from(frame)) {
            return self.report_race(machine, frame);
        }
        let result = machine.call(function, frame, None, CalledBy::Name, self.position);
        result.map_err(|stop| on_failure(machine, stop))
    }

    #[inline(never)]
    fn call_imported(&self, machine: &mut Machine) -> Flow<Value> {
        let is_own = |name: &ScriptName| {
            !matches!(machine.runtime.function(name.binding), BoundFunction::None)
        };
        let is_hidden = !self.is_qualified && self.name.as_ref().is_some_and(is_own);
        if !is_hidden
            && let Some(name) = &self.imported
            && let Some((function, module)) = name.find(machine)
        {
            let rename = |machine: &Machine, stop| name.rename_error(machine, &module, stop);
            return self.call_compiled(machine, &function, rename);
        }
        self.call_other(machine, false)
    }

    #[inline(never)]
    fn call_other(&self, machine: &mut Machine, is_native: bool) -> Flow<Value> {
        match &self.arguments[..] {
            [only] => {
                let only = only.value(machine)?;
                if is_native && let Some(result) = self.without_call(machine, None, only) {
                    return Ok(result);
                }
                self.finish(machine, &mut [machine.held.take(only)], is_native)
            }
            [first, last] => {
                let first = first.value(machine)?;
                if first.is_held() {
                    let mut arguments = [machine.held.take(first), last.dynamic(machine)?];
                    return self.finish(machine, &mut arguments, is_native);
                }
                let last = last.value(machine)?;
                if is_native && let Some(result) = self.without_call(machine, Some(first), last) {
                    return Ok(result);
                }
                let mut arguments = [machine.held.take(first), machine.held.take(last)];
                self.finish(machine, &mut arguments, is_native)
            }
            [] if is_native
                && let Some(only) =
                    self.call.variable.as_ref().and_then(|it| it.as_number(machine))
                && let Some(result) = self.without_call(machine, None, only) =>
            {
                Ok(result)
            }
            all => {
                let arguments = all.iter().map(|argument| argument.dynamic(machine));
                let mut arguments = arguments.collect::<Flow<Arguments>>()?;
                self.finish(machine, &mut arguments, is_native)
            }
        }
    }

    #[inline(always)]
    fn finish(
        &self,
        machine: &mut Machine,
        arguments: &mut [Dynamic],
        is_native: bool,
    ) -> Flow<Value> {
        if !is_native {
            return self
                .call
                .slow_path
                .fill(arguments.iter_mut().map(Dynamic::take))
                .value(machine);
        }
        self.call.finish(machine, arguments)
    }

    /// Returns the result if a short cut for small integers applies. `first` is the first of two
    /// arguments, unless that is a variable.
    #[inline(always)]
    fn without_call(&self, machine: &Machine, first: Option<Value>, last: Value) -> Option<Value> {
        let (last, variable) = (last.as_int()?, self.call.variable.as_ref());
        if self.is_contains {
            return has_int(&machine.slots.get(variable?.slot).value, last).map(Value::bool);
        }
        let on_ints = self.on_ints?;
        let first = match variable {
            Some(variable) => variable.as_number(machine)?.as_int()?,
            None => first.map_or(Some(last), Value::as_int)?,
        };
        on_ints(first, last).map(Value::int)
    }

    #[cold]
    fn report_race(&self, machine: &mut Machine, frame: usize) -> Flow<Value> {
        let first_operand = frame + usize::from(self.call.variable.is_some());
        self.call.slow_path.fill_from(&mut machine.slots, first_operand);
        machine.slots.truncate(frame);
        self.call.slow_path.value(machine)
    }
}

/// A call of a native function or an operator.
pub struct NativeCall {
    /// The first argument, if it is a variable. Rhai reads it after the others, and passes it in
    /// place.
    pub variable: Option<Variable>,
    site: NativeSite,
    slow_path: SlowPath,
}

impl NativeCall {
    /// Builds the call, and also returns the arguments that the caller must evaluate.
    pub fn new(
        builder: &mut Builder,
        mut call: FnCallExpr,
        position: Position,
    ) -> (Self, Vec<Term>) {
        let variable = call.args.first().and_then(|first| builder.variable(first));
        let mut operands = Operands::default();
        let others = call.args.iter_mut().skip(usize::from(variable.is_some()));
        let arguments = others.map(|argument| builder.operand(&mut operands, argument)).collect();
        let site = NativeSite::new(call.name.clone(), position, Purpose::Call);
        let slow_path = builder.slow_path(Expr::FnCall(call.into(), position), operands);
        (Self { variable, site, slow_path }, arguments)
    }

    pub fn finish(&self, machine: &mut Machine, arguments: &mut [Dynamic]) -> Flow<Value> {
        let outcome = match (&self.variable, &mut *arguments) {
            (Some(variable), rest) => self.on_variable(machine, variable.slot, rest),
            (None, [first, rest @ ..]) => {
                self.site.attempt(machine, Some(first), rest, Access::Temporary)
            }
            (None, []) => self.site.attempt(machine, None, &mut [], Access::Temporary),
        };
        outcome.unwrap_or_else(|miss| {
            let slow_path = self.slow_path.fill(arguments.iter_mut().map(Dynamic::take));
            self.site.ask_rhai(machine, miss, slow_path, None)
        })
    }

    fn on_variable(
        &self,
        machine: &mut Machine,
        slot: usize,
        rest: &mut [Dynamic],
    ) -> Result<Flow<Value>, Miss> {
        let mut in_place = |machine: &mut Machine, access| {
            let attempt = |machine: &mut Machine, first: &mut Dynamic| {
                self.site.attempt(machine, Some(first), rest, access)
            };
            machine.with_value(slot, attempt).unwrap_or(Err(Miss::LeftToRhai))
        };
        let variable = machine.slots.get(slot);
        let access = match variable.state {
            State::Missing => return Err(Miss::LeftToRhai),
            State::Own if variable.is_private() => Access::Place,
            State::Lent | State::Borrowed => Access::Borrowed,
            State::Own | State::BorrowedFromCaptured => Access::BorrowedFromCaptured,
        };
        match in_place(machine, access) {
            Err(Miss::NeedsOwnValue) => machine.slots.make_own(slot),
            outcome => return outcome,
        }
        if machine.slots.get(slot).is_private() {
            return in_place(machine, Access::Place);
        }
        // Rhai passes a copy of a constant, and of a captured variable.
        let mut copy = machine.slots.get(slot).value.flatten_clone();
        self.site.attempt(machine, Some(&mut copy), rest, Access::Temporary)
    }
}
