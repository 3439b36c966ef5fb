//! Folds: method calls such as `items.sum(|item| item.n)`, whose closure is written in the call.
//!
//! On a short array, making the closure and calling the native function take longer than processing all the items. So
//! on an array or a range, a [`Fold`] runs here like a loop, and no closure is made. Any other receiver gets the
//! ordinary call.

mod direct_closure;
mod running;

use rhai::{Expr, ImmutableString, Namespace, Position};

use super::array_cursor::{SequenceTerm, may_hold_arrays_or_maps};
use super::calls::ScriptName;
use super::chains::{ChainUse, chain};
use crate::language::direct_calls::{Fold, ShortCut};
use crate::language::fast_path::builder::Builder;
use crate::language::fast_path::containers::holds_closure_named;
use crate::language::fast_path::machine::Machine;
use crate::language::fast_path::runtime::Runtime;
use crate::language::fast_path::term::{Evaluate, Flow, Term};
use crate::language::fast_path::value::Value;
use crate::language::tree::{Link, copy_of, each_link, is_chain, join_chain, split_chain};
use direct_closure::DirectClosure;
use running::Items;

/// The name of the variable that holds an evaluated receiver. No script can write it.
const RECEIVER: &str = "the receiver";

pub fn fold_or_chain(builder: &mut Builder, whole: Expr, usage: ChainUse) -> Term {
    let (root, links) = split_chain(whole);
    let fold_at = |(at, link): (usize, &Link)| Some((at, fold_of(builder.runtime, &link.operand)?));
    let last_fold = links.iter().enumerate().rev().find_map(fold_at);
    match last_fold {
        Some((at, fold)) if can_be_split(&links) => match links.split_at(at + 1) {
            (all, []) => FoldCall::new(builder, root, all, fold).into(),
            (start, rest) => chain(builder, copy_of(join_chain(root, start)), rest.to_vec(), usage),
        },
        _ => chain(builder, root, links, usage),
    }
}

/// Whether the expression is a chain, one of whose methods is a fold.
pub fn has_fold(runtime: &Runtime, expression: &mut Expr) -> bool {
    let mut is_found = false;
    each_link(expression, &mut |operand| is_found |= fold_of(runtime, operand).is_some());
    is_found
}

fn fold_of(runtime: &Runtime, operand: &Expr) -> Option<Fold> {
    let Expr::MethodCall(call, _) = operand else { return None };
    let [closure] = &call.args[..] else { return None };
    match runtime.host.short_cuts.find(&call.name, 2) {
        Some(ShortCut::Fold(fold)) if DirectClosure::is_literal(closure) => Some(fold),
        _ => None,
    }
}

/// Whether the chain means the same if its parts are evaluated one after another. Rhai evaluates all
/// operands first, and ends the whole chain at a `?` that meets `nil`.
fn can_be_split(links: &[Link]) -> bool {
    links.iter().all(|link| !link.skips_nil && link.operands().iter().all(changes_nothing))
}

fn changes_nothing(operand: &Expr) -> bool {
    match operand {
        Expr::Variable(..) | Expr::ThisPtr(_) => true,
        Expr::FnCall(call, _) if call.is_operator_call() => call.args.iter().all(changes_nothing),
        _ if is_chain(operand) => {
            let (root, links) = split_chain(operand.clone());
            changes_nothing(&root)
                && links.iter().all(|it| it.method().is_none())
                && can_be_split(&links)
        }
        _ => operand.is_constant() || DirectClosure::is_literal(operand),
    }
}

struct FoldCall {
    fold: Fold,
    name: ImmutableString,
    script_name: Option<ScriptName>,
    position: Position,
    receiver: SequenceTerm,
    closure: DirectClosure,
    ordinary: OrdinaryCall,
}

/// The call that is made where the fold does not apply, by the kind of receiver.
enum OrdinaryCall {
    /// The receiver is a variable, as in `a.map(...)`.
    Variable(AsWritten),
    /// The receiver is an item or a property, as in `a.b[i].map(...)`. A getter on the way must not run twice.
    Item(AsWritten, OnValue),
    /// The receiver is a temporary value, as in `f(a).map(...)`.
    Temporary(OnValue),
}

/// The whole chain as it is written, so that its method can change the receiver in place.
struct AsWritten {
    chain: Term,
    /// The slot of the chain's variable, unless that has a module's prefix.
    root: Option<usize>,
}

/// The method call alone. Its receiver is `slot`, into which the evaluated receiver is moved first.
struct OnValue {
    call: Term,
    slot: usize,
}

impl FoldCall {
    fn new(builder: &mut Builder, root: Expr, links: &[Link], fold: Fold) -> Self {
        let (method, path) = links.split_last().expect("the last link is the method");
        let call = method.method().expect("it is a method");
        let (receiver, closure) = builder.borrowing(|builder| {
            let receiver = SequenceTerm::new(builder, join_chain(root.clone(), path));
            (receiver, DirectClosure::new(builder, &call.args[0]))
        });
        let is_temporary = !matches!(root, Expr::Variable(..) | Expr::ThisPtr(_))
            || path.iter().any(|link| link.method().is_some());
        let ordinary = if is_temporary {
            OrdinaryCall::Temporary(OnValue::new(builder, method))
        } else if path.is_empty() {
            OrdinaryCall::Variable(AsWritten::new(builder, root, links))
        } else {
            OrdinaryCall::Item(AsWritten::new(builder, root, links), OnValue::new(builder, method))
        };
        let (name, script_name) = (call.name.clone(), ScriptName::of(builder, call.hashes));
        Self {
            fold,
            name,
            script_name,
            position: method.operand.position(),
            receiver,
            closure,
            ordinary,
        }
    }

    /// Makes the ordinary call on the receiver that is at `place` on the stack.
    #[inline(never)]
    fn call_ordinarily(&self, machine: &mut Machine, place: usize) -> Flow<Value> {
        let may_change = holds_closure_named(&machine.slots.get_at(place).value, &self.name);
        match &self.ordinary {
            OrdinaryCall::Temporary(on_value) => on_value.call(machine, place),
            OrdinaryCall::Item(_, on_value) if !may_change => on_value.call(machine, place),
            OrdinaryCall::Variable(as_written) | OrdinaryCall::Item(as_written, _) => {
                machine.slots.truncate(place);
                as_written.chain.value(machine)
            }
        }
    }
}

impl Evaluate for FoldCall {
    fn value(&self, machine: &mut Machine) -> Flow<Value> {
        let is_native = self.script_name.as_ref().is_none_or(|name| name.is_native_method(machine));
        let function = if is_native { self.closure.prepare(machine) } else { None };
        if let OrdinaryCall::Variable(as_written) | OrdinaryCall::Item(as_written, _) =
            &self.ordinary
            && (function.is_none() || as_written.is_cheaper_than_fold(machine))
        {
            return as_written.chain.value(machine);
        }
        let place = machine.slots.height();
        self.receiver.term.push(machine)?;
        let result = match (function, Items::at(machine, &self.receiver, place)) {
            (Some(function), Some(items)) => self
                .closure
                .with_frame(machine, |machine, frame| self.run(machine, &function, frame, items)),
            _ => self.call_ordinarily(machine, place),
        };
        machine.slots.truncate(place);
        result
    }
}

impl AsWritten {
    fn new(builder: &mut Builder, root: Expr, links: &[Link]) -> Self {
        let slot = builder.variable(&root).map(|variable| variable.slot);
        Self { chain: chain(builder, root, links.to_vec(), ChainUse::Value), root: slot }
    }

    /// Whether the ordinary call is cheaper, because the fold would have to copy each item and the native function
    /// would not. This is the case if the items are arrays or maps, and another variable or a closure also holds their
    /// container.
    #[inline(always)]
    fn is_cheaper_than_fold(&self, machine: &Machine) -> bool {
        let Some(root) = self.root else { return false };
        let (slots, variable) = (&machine.slots, machine.slots.get(root));
        variable.has_array_or_map()
            && may_hold_arrays_or_maps(&variable.value)
            && (variable.is_captured() || slots.holders(slots.frame + root) > Some(1))
    }
}

impl OnValue {
    fn new(builder: &mut Builder, method: &Link) -> Self {
        let variable = (None, RECEIVER.into(), Namespace::NONE, 0);
        let root = Expr::Variable(variable.into(), None, method.position);
        let build = |builder: &mut Builder| {
            let slot = builder.declare(RECEIVER.into());
            Self { call: chain(builder, root, vec![method.clone()], ChainUse::Value), slot }
        };
        builder.scoped(build).0
    }

    fn call(&self, machine: &mut Machine, place: usize) -> Flow<Value> {
        machine.slots.swap(place, machine.slots.frame + self.slot);
        let result = self.call.value(machine);
        machine.slots.get_mut(self.slot).clear();
        result
    }
}
