//! Direct calls of native functions.
//!
//! The first call with some types of arguments is made by Rhai. The function that Rhai chose is read
//! from its cache, and later calls with those types go straight to it.

use std::any::TypeId;
use std::cell::OnceCell;
use std::iter::once;

use rhai::{
    Caches, Dynamic, FnResolutionCacheEntry, ImmutableString, NativeCallContext, Position, RhaiFunc,
};
use smallvec::SmallVec;

use super::machine::Machine;
use super::template::Template;
use super::term::Flow;
use super::value::{Value, is_scalar};
use crate::script::Native;
use crate::script::integers::Big;
use crate::script::library::collections::{Hash, Set};

/// The combinations of types that one call in the text remembers.
const COMBINATIONS: usize = 6;
/// Rhai does more for these than to call a function.
const KEYWORDS: [&str; 9] =
    ["Fn", "call", "curry", "debug", "eval", "is_def_fn", "is_shared", "print", "type_of"];

pub type Arguments = SmallVec<[Dynamic; 3]>;
type Types = SmallVec<[TypeId; 3]>;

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

pub struct Outcome {
    pub value: Value,
    /// Whether the function could change its first argument, which Rhai then writes back.
    pub is_method: bool,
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
        let is_keyword = KEYWORDS.contains(&name.as_str());
        Self { name, position, purpose, is_keyword, known: Default::default() }
    }

    /// Leaves the arguments as they were if it misses.
    pub fn attempt(
        &self,
        machine: &mut Machine,
        first: Option<&mut Dynamic>,
        rest: &mut [Dynamic],
        access: Access,
    ) -> Result<Flow<Outcome>, Miss> {
        let is_locked = |value: &Dynamic| !is_scalar(value) && value.is_locked();
        let checks_first = |first: &&Dynamic| access == Access::Temporary || first.is_shared();
        if self.is_keyword
            || first.as_deref().filter(checks_first).into_iter().chain(&*rest).any(is_locked)
        {
            return Err(Miss::LeftToRhai);
        }
        let types = || first.as_deref().into_iter().chain(&*rest).map(Dynamic::type_id);
        let mut known = self.known.iter().map_while(OnceCell::get);
        let function = match known.find(|known| types().eq(known.types.iter().copied())) {
            Some(known) => known.function.as_ref().ok_or(Miss::LeftToRhai)?,
            None if self.known[COMBINATIONS - 1].get().is_some() => return Err(Miss::LeftToRhai),
            None => return Err(Miss::NewTypes(types().collect())),
        };
        let Some(first) = first else { return Ok(self.call_with_none(machine, function)) };
        let is_refused = match access {
            Access::Temporary | Access::Place => false,
            Access::Viewed if function.has_context => true,
            Access::Lent | Access::Viewed => {
                function.is_method && (!function.only_reads || rest.iter().any(Dynamic::is_fnptr))
            }
        };
        if is_refused {
            return Err(Miss::NeedsOwnValue);
        }
        let mut copy;
        let first = if function.is_method || access == Access::Temporary {
            first
        } else {
            copy = first.clone();
            &mut copy
        };
        if !function.takes_constant && first.is_read_only() {
            return Err(Miss::LeftToRhai);
        }
        let (mut one, mut two, mut more);
        let arguments: &mut [&mut Dynamic] = match rest {
            [] => {
                one = [first];
                &mut one
            }
            [second] => {
                two = [first, second];
                &mut two
            }
            _ => {
                more = Vec::from_iter(once(first).chain(rest));
                &mut more
            }
        };
        Ok(self.call(machine, function, arguments))
    }

    #[inline(never)]
    fn call_with_none(&self, machine: &mut Machine, function: &NativeFunction) -> Flow<Outcome> {
        self.call(machine, function, &mut [])
    }

    #[inline(always)]
    fn call(
        &self,
        machine: &mut Machine,
        function: &NativeFunction,
        arguments: &mut [&mut Dynamic],
    ) -> Flow<Outcome> {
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
        Ok(Outcome { value, is_method: function.is_method })
    }

    /// Has Rhai make the call, through a template whose operands are filled.
    pub fn ask_rhai(
        &self,
        machine: &mut Machine,
        miss: Miss,
        template: &Template,
        target: Option<&mut Dynamic>,
    ) -> Flow<Outcome> {
        let (value, function) = match miss {
            Miss::NewTypes(types) => {
                let (value, function) = self.watch(machine, template, target)?;
                let is_method = function.as_ref().is_some_and(|function| function.is_method);
                if let Some(free) = self.known.iter().find(|known| known.get().is_none()) {
                    free.get_or_init(|| Known { types, function }.into());
                }
                return Ok(Outcome { value, is_method });
            }
            // A keyword changes nothing, unless it is `call` with a pointer to a native function.
            _ if target.is_none() || (self.is_keyword && self.name != "call") => {
                (template.run_on(machine, target)?, None)
            }
            _ => self.watch(machine, template, target)?,
        };
        Ok(Outcome { value, is_method: function.is_some_and(|function| function.is_method) })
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
    let is_data = is_scalar(value)
        || value.is_string()
        || (value.is_variant() && (value.is::<Big>() || value.is::<Hash>() || value.is::<Set>()));
    !is_data
}
