//! Direct calls of native functions.
//!
//! Rhai makes the first call with each combination of argument types. The function that it chose is then read from its
//! cache, and later calls with those types go straight to that function.

use std::any::TypeId;
use std::cell::OnceCell;

use rhai::{
    Array, Dynamic, FnResolutionCacheEntry, ImmutableString, NativeCallContext, Position, RhaiFunc,
};
use smallvec::SmallVec;

use super::machine::Machine;
use super::slow_path::SlowPath;
use super::term::Flow;
use super::value::{Value, is_in_use};
use crate::language::Native;
use crate::language::facts::{is_keyword_function, only_reads};
use crate::language::integers::Big;
use crate::language::rhai_quirks::{recording_caches, take_lookups};
use crate::language::scalar::is_scalar;
use crate::language::values::hash::{Hash, Set};
use crate::language::values::list::List;

/// How many combinations of argument types one call site remembers.
const MAX_COMBINATIONS: usize = 6;

pub type Arguments = SmallVec<[Dynamic; 3]>;
type Types = Box<[TypeId]>;

/// What a function may do with its first argument.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Access {
    /// The function may do anything, since nothing else needs the value.
    Temporary,
    /// The function may change the value, but not take it.
    Place,
    /// The function may only read the value.
    Borrowed,
    /// The function may only read the value, and must not run script code. Such code could reach the value through the
    /// captured variable or the field that it is borrowed from.
    BorrowedFromShared,
}

impl Access {
    #[inline(always)]
    pub fn is_borrowed(self) -> bool {
        matches!(self, Self::Borrowed | Self::BorrowedFromShared)
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    Call,
    Getter,
    /// An op-assignment, such as `+=`.
    Update,
}

/// Why a call was not made.
pub enum Miss {
    NewTypes(Types),
    NeedsOwnValue,
    LeftToRhai,
}

struct KnownCall {
    types: Types,
    /// This is `None` if Rhai did anything other than call one native function.
    function: Option<NativeFunction>,
}

struct NativeFunction {
    entry: FnResolutionCacheEntry,
    is_method: bool,
    has_context: bool,
    takes_constant: bool,
    only_reads: bool,
}

/// One call site, with the function that it has called for each combination of argument types.
pub struct NativeSite {
    name: ImmutableString,
    position: Position,
    purpose: Purpose,
    is_keyword: bool,
    known: [OnceCell<Box<KnownCall>>; MAX_COMBINATIONS],
}

impl NativeSite {
    pub fn new(name: ImmutableString, position: Position, purpose: Purpose) -> Self {
        let is_keyword = is_keyword_function(&name);
        Self { name, position, purpose, is_keyword, known: Default::default() }
    }

    /// Whether Rhai has made a call at this site. Until then, no [attempt](Self::attempt) can succeed.
    #[inline(always)]
    pub fn has_been_called(&self) -> bool {
        self.known[0].get().is_some()
    }

    /// Tries to call the function directly. After a miss, the arguments are as they were.
    #[inline(always)]
    pub fn attempt(
        &self,
        machine: &mut Machine,
        first: Option<&mut Dynamic>,
        rest: &mut [Dynamic],
        access: Access,
    ) -> Result<Flow<Value>, Miss> {
        match first {
            Some(first) => with_arguments(first, rest.iter_mut(), |all| {
                self.attempt_with(machine, all, access)
            }),
            None => self.attempt_with(machine, &mut [], access),
        }
    }

    fn attempt_with(
        &self,
        machine: &mut Machine,
        arguments: &mut [&mut Dynamic],
        access: Access,
    ) -> Result<Flow<Value>, Miss> {
        let function = self.function_for(arguments, access)?;
        let runs_code = function.has_context && arguments.iter().any(|it| is_not_plain_data(it));
        let [first, rest @ ..] = arguments else {
            return Ok(self.call(machine, function, arguments, runs_code));
        };
        let may_change =
            || function.is_method && (!function.only_reads || rest.iter().any(|it| it.is_fnptr()));
        let is_refused = match access {
            Access::Temporary | Access::Place => false,
            Access::Borrowed => may_change(),
            Access::BorrowedFromShared => runs_code || may_change(),
        };
        if is_refused {
            return Err(Miss::NeedsOwnValue);
        }
        // A function that is not a method consumes its first argument, so it gets a copy.
        if !function.is_method && access != Access::Temporary {
            let mut copy = first.clone();
            return Ok(with_arguments(&mut copy, rest.iter_mut().map(|it| &mut **it), |all| {
                self.call(machine, function, all, runs_code)
            }));
        }
        if !function.takes_constant && first.is_read_only() {
            return Err(Miss::LeftToRhai);
        }
        Ok(self.call(machine, function, arguments, runs_code))
    }

    #[inline(always)]
    fn function_for(
        &self,
        arguments: &[&mut Dynamic],
        access: Access,
    ) -> Result<&NativeFunction, Miss> {
        for (place, value) in arguments.iter().enumerate() {
            let is_checked = place > 0 || access == Access::Temporary || value.is_shared();
            if is_checked && is_in_use(value) {
                return Err(Miss::LeftToRhai);
            }
        }
        for known in &self.known {
            let Some(known) = known.get() else { return Err(self.miss(arguments)) };
            if known.types.iter().zip(arguments).all(|(id, value)| *id == Dynamic::type_id(value)) {
                return known.function.as_ref().ok_or(Miss::LeftToRhai);
            }
        }
        Err(Miss::LeftToRhai)
    }

    #[cold]
    fn miss(&self, arguments: &[&mut Dynamic]) -> Miss {
        match self.is_keyword {
            true => Miss::LeftToRhai,
            false => Miss::NewTypes(arguments.iter().map(|it| Dynamic::type_id(it)).collect()),
        }
    }

    #[inline]
    fn call(
        &self,
        machine: &mut Machine,
        function: &NativeFunction,
        arguments: &mut [&mut Dynamic],
        runs_code: bool,
    ) -> Flow<Value> {
        let (engine, FnResolutionCacheEntry { func, source }) = (machine.engine, &function.entry);
        let context = |global| {
            NativeCallContext::from((engine, &*self.name, source.as_deref(), global, self.position))
        };
        let result = if !function.has_context {
            invoke(func, None, arguments)
        } else if runs_code {
            machine.call_out(1, |global| {
                let context = (engine, &*self.name, source.as_deref(), &*global, self.position);
                invoke(func, Some(context.into()), arguments)
            })
        } else {
            invoke(func, Some(context(machine.global())), arguments)
        };
        let value = match result {
            Ok(value) if value.is_shared() => machine.held.keep(value.flatten()),
            Ok(value) => machine.held.keep(value),
            Err(error) => return Err(machine.fail_at(error, self.position)),
        };
        machine.check(self.position)?;
        Ok(value)
    }

    /// Has Rhai make the call, and remembers the function if the types are new. The slow path's
    /// operands must be filled already.
    pub fn ask_rhai(
        &self,
        machine: &mut Machine,
        miss: Miss,
        slow_path: &SlowPath,
        target: Option<&mut Dynamic>,
    ) -> Flow<Value> {
        let Miss::NewTypes(types) = miss else { return slow_path.run_on(machine, target) };
        let (value, function) = self.run_and_find_function(machine, slow_path, target)?;
        if let Some(free) = self.known.iter().find(|known| known.get().is_none()) {
            free.get_or_init(|| KnownCall { types, function }.into());
        }
        Ok(value)
    }

    /// Runs the slow path. Also returns the function that Rhai called, if it called just one and
    /// that is native.
    fn run_and_find_function(
        &self,
        machine: &mut Machine,
        slow_path: &SlowPath,
        target: Option<&mut Dynamic>,
    ) -> Flow<(Value, Option<NativeFunction>)> {
        let mut caches = recording_caches();
        let value = slow_path.run_with(machine, target, &mut caches)?;
        let lookups = take_lookups(caches);
        // A call makes several lookups, since it looks for a script's function first. A getter or
        // an update makes a second only if Rhai tried another way.
        let is_direct = self.purpose == Purpose::Call || lookups.len() == 1;
        let function = match <[_; 1]>::try_from(Vec::from_iter(lookups.into_iter().flatten())) {
            Ok([entry]) if is_direct && !entry.func.is_script() => Some(NativeFunction {
                is_method: entry.func.is_method(),
                has_context: entry.func.has_context(),
                takes_constant: entry.func.is_pure(),
                only_reads: self.purpose == Purpose::Getter || only_reads(&self.name, &entry.func),
                entry,
            }),
            _ => None,
        };
        Ok((value, function))
    }
}

#[inline]
fn invoke(
    function: &RhaiFunc,
    context: Option<NativeCallContext>,
    arguments: &mut [&mut Dynamic],
) -> Native<Dynamic> {
    match (function.get_native_fn(), function.get_plugin_fn()) {
        (Some(function), _) => function(context, arguments),
        (_, Some(plugin)) => plugin.call(context, arguments),
        _ => unreachable!("only native functions are remembered"),
    }
}

/// Gives `call` all the arguments in one slice.
#[inline(always)]
fn with_arguments<'a, T>(
    first: &'a mut Dynamic,
    mut rest: impl ExactSizeIterator<Item = &'a mut Dynamic>,
    call: impl FnOnce(&mut [&mut Dynamic]) -> T,
) -> T {
    match rest.next() {
        None => call(&mut [first]),
        Some(second) if rest.len() == 0 => call(&mut [first, second]),
        Some(second) => {
            call(&mut SmallVec::<[_; 4]>::from_iter([first, second].into_iter().chain(rest)))
        }
    }
}

#[inline]
fn is_not_plain_data(value: &Dynamic) -> bool {
    /// A longer array is not searched, since that could take more time than the call.
    const MAX_ITEMS: usize = 32;
    let is_plain = |value: &Dynamic| is_scalar(value) || value.is_string();
    let is_data = is_plain(value)
        || (value.is_variant()
            && (value.is::<Hash>()
                || value.is::<Set>()
                || value.is::<List>()
                || value.is::<Big>()))
        || value
            .read_lock::<Array>()
            .is_some_and(|it| it.len() <= MAX_ITEMS && it.iter().all(is_plain));
    !is_data
}
