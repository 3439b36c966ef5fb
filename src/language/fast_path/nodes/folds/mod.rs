//! Methods such as `items.sum(|item| item.n)`, whose closure is written in the call.
//!
//! On a short array, making the closure and calling the native function take longer than all the
//! items. So on an array or a range, a [`Fold`] runs here like a loop, and no closure is made. Any other
//! receiver gets the ordinary call.

mod direct_closure;
mod running;

use rhai::{Array, Expr, ImmutableString, Namespace, Position};

use super::array_cursor::SequenceTerm;
use super::calls::ScriptName;
use super::chains::{ChainUse, chain};
use crate::language::direct_calls::{Fold, ShortCut};
use crate::language::fast_path::builder::Builder;
use crate::language::fast_path::containers::holds_closure_named;
use crate::language::fast_path::machine::Machine;
use crate::language::fast_path::term::{Evaluate, Flow, Term};
use crate::language::fast_path::value::Value;
use crate::language::tree::{Link, copy_of, is_chain, join_chain, split_chain};
use crate::language::values::loans::is_table;
use direct_closure::DirectClosure;
use running::Items;

/// The name of the variable that holds an evaluated receiver. No script can write it.
const RECEIVER: &str = "the receiver";

pub fn fold_or_chain(builder: &mut Builder, whole: Expr, usage: ChainUse) -> Term {
    let (root, links) = split_chain(whole);
    let last_fold =
        links.iter().enumerate().rev().find_map(|(at, link)| Some((at, fold_of(builder, link)?)));
    match last_fold {
        Some((at, fold)) if can_be_cut(&links) && at + 1 == links.len() => {
            FoldCall::new(builder, root, &links, fold).into()
        }
        Some((at, _)) if can_be_cut(&links) => {
            let (start, rest) = links.split_at(at + 1);
            chain(builder, join_chain(copy_of(join_chain(root, start)), rest), usage)
        }
        _ => chain(builder, join_chain(root, &links), usage),
    }
}

fn fold_of(builder: &Builder, link: &Link) -> Option<Fold> {
    let call = link.method()?;
    let [closure] = &call.args[..] else { return None };
    match builder.runtime.host.short_cuts.find(&call.name, 2) {
        Some(ShortCut::Fold(fold)) if DirectClosure::is_literal(closure) => Some(fold),
        _ => None,
    }
}

/// Whether the chain means the same if its parts are evaluated one after another. Rhai evaluates all
/// operands first, and ends the whole chain at a `?` that meets `nil`.
fn can_be_cut(links: &[Link]) -> bool {
    links.iter().all(|link| !link.skips_nil && link.operands().iter().all(has_no_effect))
}

fn has_no_effect(operand: &Expr) -> bool {
    match operand {
        Expr::Variable(..) | Expr::ThisPtr(_) => true,
        Expr::FnCall(call, _) if call.is_operator_call() => call.args.iter().all(has_no_effect),
        _ if is_chain(operand) => {
            let (root, links) = split_chain(operand.clone());
            has_no_effect(&root)
                && links.iter().all(|it| it.method().is_none())
                && can_be_cut(&links)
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
    /// The slot of the variable that holds the receiver, or has it among its items.
    root: Option<usize>,
    closure: DirectClosure,
    /// The ordinary call on a receiver that is evaluated already, and waits in this slot. There is none
    /// if the receiver is a variable.
    on_value: Option<(usize, Term)>,
    /// The whole chain as it is written, for a method that may change the receiver. There is none if
    /// the receiver is a temporary value.
    in_place: Option<Term>,
}

impl FoldCall {
    fn new(builder: &mut Builder, root: Expr, links: &[Link], fold: Fold) -> Self {
        let (last, path) = links.split_last().expect("the last link is the method");
        let (call, position) = (last.method().expect("it is a method"), last.operand.position());
        let is_place = matches!(root, Expr::Variable(..) | Expr::ThisPtr(_))
            && path.iter().all(|link| link.method().is_none());
        let root_slot = if is_place { builder.variable(&root).map(|it| it.slot) } else { None };
        let (receiver, closure) = builder.borrowing(|builder| {
            let receiver = SequenceTerm::new(builder, join_chain(root.clone(), path));
            (receiver, DirectClosure::new(builder, &call.args[0]))
        });
        let ordinary = |builder: &mut Builder, root, links: &[Link]| {
            chain(builder, join_chain(root, links), ChainUse::Value)
        };
        let on_value = |builder: &mut Builder| {
            let variable = (None, RECEIVER.into(), Namespace::NONE, 0);
            let root = Expr::Variable(variable.into(), None, root.position());
            (builder.declare(RECEIVER.into()), ordinary(builder, root, &links[path.len()..]))
        };
        let on_value =
            if is_place && path.is_empty() { None } else { Some(builder.scoped(on_value).0) };
        let in_place = if is_place { Some(ordinary(builder, root, links)) } else { None };
        let (name, script_name) = (call.name.clone(), ScriptName::of(builder, call.hashes));
        Self {
            fold,
            name,
            script_name,
            position,
            receiver,
            root: root_slot,
            closure,
            on_value,
            in_place,
        }
    }
}

impl Evaluate for FoldCall {
    fn value(&self, machine: &mut Machine) -> Flow<Value> {
        let is_native = self.script_name.as_ref().is_none_or(|name| name.is_native_method(machine));
        let function = if is_native { self.closure.prepare(machine) } else { None };
        if let Some(in_place) = &self.in_place
            && (function.is_none() || self.would_copy_more(machine))
        {
            return in_place.value(machine);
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

impl FoldCall {
    /// Whether the items of the root cannot be lent, though the native function could lock it and use
    /// them where they are.
    #[inline(always)]
    fn would_copy_more(&self, machine: &Machine) -> bool {
        let Some(root) = self.root else { return false };
        let (slots, variable) = (&machine.slots, machine.slots.get(root));
        let may_hold_tables = || match variable.value.read_lock::<Array>() {
            Some(array) => array.first().is_some_and(is_table),
            None => true,
        };
        variable.has_table()
            && may_hold_tables()
            && (variable.is_captured() || slots.holders(slots.frame + root) > Some(1))
    }

    #[inline(never)]
    fn call_ordinarily(&self, machine: &mut Machine, place: usize) -> Flow<Value> {
        let may_change = holds_closure_named(&machine.slots.get_at(place).value, &self.name);
        match (&self.on_value, &self.in_place) {
            (Some((slot, on_value)), in_place) if !may_change || in_place.is_none() => {
                machine.slots.swap(place, machine.slots.frame + slot);
                let result = on_value.value(machine);
                machine.slots.get_mut(*slot).clear();
                result
            }
            (_, in_place) => {
                machine.slots.truncate(place);
                in_place.as_ref().expect("there is one of the two calls").value(machine)
            }
        }
    }
}
