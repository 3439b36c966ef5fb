//! The calls that an error has passed through, with their arguments.
//!
//! A call is noted only when an error leaves it, so code that does not fail pays nothing.

use std::cell::{Cell, RefCell};

use rhai::{Array, Dynamic, EvalAltResult, ImmutableString, Map, Position};

use super::rhai_quirks::MARK;

/// Only the innermost calls are kept, and the others are counted.
const MAX_CALLS: usize = 20;
/// At most this many values inside an argument are copied, which is more than one line can show.
const MAX_VALUES: usize = 32;

#[derive(Debug)]
pub struct UnwoundCall {
    pub function: ImmutableString,
    /// The position in the function at which the error happened.
    pub position: Position,
    pub arguments: Vec<Argument>,
}

#[derive(Debug)]
pub struct Argument {
    pub name: ImmutableString,
    /// The value is `None` if it is locked, or if the function's last use of the argument has moved it away.
    pub value: Option<Dynamic>,
}

/// The calls of one error, innermost first.
#[derive(Debug, Default)]
pub struct Backtrace {
    pub calls: Vec<UnwoundCall>,
    pub outer_calls: usize,
    /// Whether the error is one that no `try` can catch.
    is_final: bool,
}

#[derive(Debug, Default)]
pub struct BacktraceRecorder {
    pub is_on: Cell<bool>,
    newest: RefCell<Backtrace>,
}

/// Returns the marker that a variable holds once its value has been moved away. It is a `nil` with a special tag.
#[inline(always)]
pub fn moved_away() -> Dynamic {
    let mut nil = Dynamic::UNIT;
    nil.set_tag(MARK);
    nil
}

impl Argument {
    pub fn new(name: &str, value: &Dynamic) -> Self {
        let is_gone = value.is_locked() || (value.is_unit() && value.tag() == MARK);
        Self {
            name: name.into(),
            value: if is_gone { None } else { Some(start_of(value, &mut { MAX_VALUES })) },
        }
    }
}

impl BacktraceRecorder {
    /// Notes that `error` is leaving a call of `function`.
    pub fn record(
        &self,
        function: &ImmutableString,
        error: &EvalAltResult,
        arguments: impl FnOnce() -> Vec<Argument>,
    ) {
        let is_a_jump = matches!(error, EvalAltResult::Return(..) | EvalAltResult::LoopBreak(..));
        if !self.is_on.get() || is_a_jump {
            return;
        }
        let mut newest = self.newest.borrow_mut();
        if !newest.belongs_to(error) {
            *newest = Backtrace { is_final: error.is_system_exception(), ..Backtrace::default() };
        }
        if newest.calls.len() == MAX_CALLS {
            newest.outer_calls += 1;
        } else {
            newest.calls.push(UnwoundCall {
                function: function.clone(),
                position: error.position(),
                arguments: arguments(),
            });
        }
    }

    /// Returns the calls of the error that has ended a run, and forgets all calls.
    pub fn take(&self, error: Option<&EvalAltResult>) -> Backtrace {
        let newest = self.newest.take();
        if error.is_some_and(|error| newest.belongs_to(error)) {
            newest
        } else {
            Backtrace::default()
        }
    }
}

impl Backtrace {
    /// Whether this backtrace belongs to the error. Rhai wraps a catchable error each time that it leaves a call. So an
    /// error that is not wrapped is new, and the calls recorded so far belong to an earlier error that was caught.
    fn belongs_to(&self, error: &EvalAltResult) -> bool {
        if error.is_system_exception() {
            return self.is_final;
        }
        matches!(error, EvalAltResult::ErrorInFunctionCall(..) | EvalAltResult::ErrorInModule(..))
    }
}

/// Copies the start of a value. `room` is the number of items of arrays and maps that may still be copied.
fn start_of(value: &Dynamic, room: &mut usize) -> Dynamic {
    let mut copy = |item: &Dynamic| {
        *room = room.checked_sub(1)?;
        Some(start_of(item, room))
    };
    if let Some(array) = value.read_lock::<Array>() {
        return array.iter().map_while(copy).collect::<Array>().into();
    }
    if let Some(map) = value.read_lock::<Map>() {
        return map
            .iter()
            .map_while(|(key, item)| Some((key.clone(), copy(item)?)))
            .collect::<Map>()
            .into();
    }
    value.flatten_clone()
}
