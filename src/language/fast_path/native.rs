//! Direct calls of native functions.
//!
//! The first call with some types of arguments is made by Rhai. The function that Rhai chose is read
//! from its cache, and later calls with those types go straight to it.

use std::any::TypeId;
use std::cell::OnceCell;
use std::iter::once;

use rhai::{
    Array, Caches, Dynamic, FnResolutionCacheEntry, ImmutableString, NativeCallContext, Position,
    RhaiFunc,
};
use smallvec::SmallVec;

use super::machine::Machine;
use super::template::Template;
use super::term::Flow;
use super::value::{Value, is_in_use, is_scalar};
use crate::language::Native;
use crate::language::facts::is_keyword_function;
use crate::language::integers::Big;
use crate::language::values::hash::{Hash, Set};

/// The combinations of types that one call in the text remembers.
const COMBINATIONS: usize = 6;

pub type Arguments = SmallVec<[Dynamic; 3]>;
type Types = Box<[TypeId]>;

/// What a function may do with its first argument.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Access {
    /// Anything, since nothing else needs the value.
    Temporary,
    /// Change it, but not take it.
    Place,
    /// Only read it.
    Lent,
    /// Only read it, and run no script code, which could reach it through a captured variable.
    Viewed,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    Call,
    Getter,
    /// Such as `+=`.
    Update,
}

/// Why a call was not made.
pub enum Miss {
    NewTypes(Types),
    NeedsOwnValue,
    LeftToRhai,
}

struct Known {
    types: Types,
    /// `None` if Rhai did something else than to call one native function.
    function: Option<NativeFunction>,
}

struct NativeFunction {
    entry: FnResolutionCacheEntry,
    is_method: bool,
    has_context: bool,
    takes_constant: bool,
    only_reads: bool,
}

/// One call in the text.
pub struct NativeSite {
    name: ImmutableString,
    position: Position,
    purpose: Purpose,
    is_keyword: bool,
    known: [OnceCell<Box<Known>>; COMBINATIONS],
}

impl NativeSite {
    pub fn new(name: ImmutableString, position: Position, purpose: Purpose) -> Self {
        let is_keyword = is_keyword_function(&name);
        Self { name, position, purpose, is_keyword, known: Default::default() }
    }

    /// Leaves the arguments as they were if it misses.
    #[inline(always)]
    pub fn attempt(
        &self,
        machine: &mut Machine,
        first: Option<&mut Dynamic>,
        rest: &mut [Dynamic],
        access: Access,
    ) -> Result<Flow<Value>, Miss> {
        match (first, rest) {
            (None, _) => self.attempt_with(machine, &mut [], access),
            (Some(first), []) => self.attempt_with(machine, &mut [first], access),
            (Some(first), [second]) => self.attempt_with(machine, &mut [first, second], access),
            (Some(first), rest) => {
                let mut all = SmallVec::<[_; 4]>::from_iter(once(first).chain(rest));
                self.attempt_with(machine, &mut all, access)
            }
        }
    }

    fn attempt_with(
        &self,
        machine: &mut Machine,
        arguments: &mut [&mut Dynamic],
        access: Access,
    ) -> Result<Flow<Value>, Miss> {
        let function = self.function_for(arguments, access)?;
        let [first, rest @ ..] = arguments else {
            return Ok(self.call(machine, function, arguments));
        };
        let is_refused = match access {
            Access::Temporary | Access::Place => false,
            Access::Viewed
                if function.has_context
                    && (may_hold_code(first) || rest.iter().any(|it| may_hold_code(it))) =>
            {
                true
            }
            Access::Lent | Access::Viewed => {
                function.is_method && (!function.only_reads || rest.iter().any(|it| it.is_fnptr()))
            }
        };
        if is_refused {
            return Err(Miss::NeedsOwnValue);
        }
        if !function.is_method && access != Access::Temporary {
            return Ok(self.call_on_copy(machine, function, first.clone(), rest));
        }
        if !function.takes_constant && first.is_read_only() {
            return Err(Miss::LeftToRhai);
        }
        Ok(self.call(machine, function, arguments))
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

    /// For a function that would take its first argument away.
    #[inline(never)]
    fn call_on_copy(
        &self,
        machine: &mut Machine,
        function: &NativeFunction,
        mut copy: Dynamic,
        rest: &mut [&mut Dynamic],
    ) -> Flow<Value> {
        match rest {
            [] => self.call(machine, function, &mut [&mut copy]),
            [second] => self.call(machine, function, &mut [&mut copy, second]),
            _ => {
                let all = once(&mut copy).chain(rest.iter_mut().map(|it| &mut **it));
                self.call(machine, function, &mut SmallVec::<[_; 4]>::from_iter(all))
            }
        }
    }

    #[inline]
    fn call(
        &self,
        machine: &mut Machine,
        function: &NativeFunction,
        arguments: &mut [&mut Dynamic],
    ) -> Flow<Value> {
        let (engine, FnResolutionCacheEntry { func, source }) = (machine.engine, &function.entry);
        let context = |global| {
            NativeCallContext::from((engine, &*self.name, source.as_deref(), global, self.position))
        };
        let result = if !function.has_context {
            invoke(func, None, arguments)
        } else if arguments.iter().any(|argument| may_hold_code(argument)) {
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

    /// Has Rhai make the call, through a template whose operands are filled.
    pub fn ask_rhai(
        &self,
        machine: &mut Machine,
        miss: Miss,
        template: &Template,
        target: Option<&mut Dynamic>,
    ) -> Flow<Value> {
        let Miss::NewTypes(types) = miss else { return template.run_on(machine, target) };
        let (value, function) = self.watch(machine, template, target)?;
        if let Some(free) = self.known.iter().find(|known| known.get().is_none()) {
            free.get_or_init(|| Known { types, function }.into());
        }
        Ok(value)
    }

    /// Also gives the function, if Rhai called just one and it is native.
    fn watch(
        &self,
        machine: &mut Machine,
        template: &Template,
        target: Option<&mut Dynamic>,
    ) -> Flow<(Value, Option<NativeFunction>)> {
        let mut caches = Caches::new();
        // Rhai stores a function only when this filter says that it was looked up before.
        let filter = &mut caches.fn_resolution_cache_mut().bloom_filter;
        for bit in 0..8 * size_of_val(filter) as u64 {
            filter.mark(bit);
        }
        let value = template.run_with(machine, target, &mut caches)?;
        let lookups = std::mem::take(&mut caches.fn_resolution_cache_mut().dict);
        // A call looks for a script's function first. Anything else looks twice only to try another way.
        let is_direct = self.purpose == Purpose::Call || lookups.len() == 1;
        let function = match <[_; 1]>::try_from(Vec::from_iter(lookups.into_values().flatten())) {
            Ok([entry]) if is_direct && !entry.func.is_script() => Some(NativeFunction {
                is_method: entry.func.is_method(),
                has_context: entry.func.has_context(),
                takes_constant: entry.func.is_pure(),
                // Rhai calls a registered closure pure whatever it does. Only a plugin says so itself.
                only_reads: self.purpose == Purpose::Getter
                    || (entry.func.is_plugin_fn() && entry.func.is_pure()),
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

#[inline]
fn may_hold_code(value: &Dynamic) -> bool {
    /// Looking through a longer array could take more time than the call.
    const MAX_ITEMS: usize = 32;
    let is_plain = |value: &Dynamic| is_scalar(value) || value.is_string();
    let is_data = is_plain(value)
        || (value.is_variant() && (value.is::<Hash>() || value.is::<Set>() || value.is::<Big>()))
        || value
            .read_lock::<Array>()
            .is_some_and(|it| it.len() <= MAX_ITEMS && it.iter().all(is_plain));
    !is_data
}
