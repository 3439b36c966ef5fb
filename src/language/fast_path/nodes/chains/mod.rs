//! Chains such as `a[i].b.c(x)`, and assignments to them.
//!
//! As in Rhai, the assigned value is evaluated first, then every index and argument, then the root.
//! These operands wait on the stack while the links are followed.
//!
//! A chain is tried in up to three ways, each more general and slower than the one before:
//!
//! 1. The commonest forms have terms of their own, in [`items`], [`paths`] and [`method_calls`].
//! 2. [`peek`] reads along any links, and [`in_place`] changes what they lead to. Neither runs code.
//! 3. [`follow`], [`objects`] and [`hash_entries`] go link by link, and give to Rhai what they cannot
//!    do.

mod build;
mod follow;
mod hash_entries;
mod homes;
mod in_place;
mod index;
mod invoking;
mod items;
mod method;
mod method_calls;
mod moves;
mod objects;
mod paths;
mod peek;
mod property;

use std::cell::OnceCell;
use std::rc::Rc;

use rhai::{Dynamic, Expr, OpAssignment, Position};

use super::assignments::Change;
use super::variables::GlobalConstant;
use crate::language::chains::{Place, Watch, chain_node, may_reach};
use crate::language::fast_path::machine::Machine;
use crate::language::fast_path::native::Access;
use crate::language::fast_path::slot::{Slot, State};
use crate::language::fast_path::slow_path::SlowPath;
use crate::language::fast_path::term::{Evaluate, Flow, Term};
use crate::language::fast_path::value::Value;
use crate::language::tree;
use crate::language::values::hash::Hash;
use crate::language::values::list::List;
pub use build::{chain, item_assignment};
use follow::{Holder, Step};
use method::MethodLink;
use moves::Claims;
use property::PropertyLink;

struct Chain {
    root: Root,
    links: Vec<Link>,
    operands: Vec<Term>,
    /// The number of leading operands that must be evaluated onto the stack. The rest are variables and scalars, which
    /// can be read directly.
    computed: usize,
    assignment: Option<ItemAssignment>,
    /// The links in Rhai's syntax, with placeholders for their operands.
    syntax: Vec<tree::Link>,
    watch: Option<Rc<Watch>>,
    /// Whether a change to the root's own value would be lost.
    is_root_unread: bool,
    usage: ChainUse,
    /// Whether the chain may be read-only, so that [peeking](Chain::peek) is worth a try.
    may_peek: bool,
    has_method: bool,
    claims: Claims,
    whole: SlowPath,
}

/// How a chain's value is used.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ChainUse {
    Value,
    /// The value is given to a call or a loop, so an item can be lent until that call or loop ends.
    Argument,
    /// The value is only compared with `nil`, so `true` can stand for any other.
    NilTest,
}

enum Root {
    Variable(usize),
    Constant(GlobalConstant),
    Literal(Dynamic),
    Value(Term),
}

struct ItemAssignment {
    change: Change,
    kind: OpAssignment,
    /// The placeholder for the assigned value, which is the first operand.
    value: Expr,
}

struct Link {
    kind: LinkKind,
    /// Whether the link is written with `?`.
    skips_nil: bool,
    position: Position,
    /// The slow path for the chain from this link on, with `this` as its root. There is one for
    /// each [`Place`] that the root may be in.
    rest: [OnceCell<Box<SlowPath>>; 4],
}

impl Link {
    #[inline(always)]
    fn method(&self) -> Option<&Rc<MethodLink>> {
        if let LinkKind::Method(method) = &self.kind { Some(method) } else { None }
    }

    /// Whether [`peek`] may be able to follow the link.
    #[inline(always)]
    fn may_only_look(&self) -> bool {
        self.method().is_none_or(|method| method.may_only_look())
    }
}

enum LinkKind {
    /// An index, given by the number of its operand.
    Index(usize),
    Property(Rc<PropertyLink>),
    Method(Rc<MethodLink>),
}

impl Evaluate for Chain {
    fn value(&self, machine: &mut Machine) -> Flow<Value> {
        let place = machine.slots.height();
        self.resume(machine, place)
    }
}

/// In each of these methods, `place` is where the operands start on the stack.
impl Chain {
    /// Evaluates the operands that are not on the stack yet, and then the chain.
    #[inline(never)]
    fn resume(&self, machine: &mut Machine, place: usize) -> Flow<Value> {
        let is_on_variable = matches!(self.root, Root::Variable(_));
        self.push_operands(
            machine,
            place,
            if is_on_variable { self.computed } else { self.operands.len() },
        )?;
        let result = match &self.root {
            Root::Variable(slot) => match self.by_short_cut(machine, *slot, place) {
                Some(value) => Ok(value),
                None => return self.after_miss(machine, *slot, place),
            },
            Root::Constant(constant) => self.on_constant(machine, constant, place),
            Root::Literal(literal) => match self.peek(machine, 0, literal, place) {
                Some(value) => Ok(value),
                None => self.follow_all(machine, &mut literal.clone(), place),
            },
            Root::Value(term) => self.on_value(machine, term, place),
        };
        self.remove_operands(machine, place);
        result
    }

    /// Works like [`Self::resume`] for a chain on a variable, after its short cuts have failed to apply.
    #[inline(never)]
    fn after_miss(&self, machine: &mut Machine, slot: usize, place: usize) -> Flow<Value> {
        self.push_operands(machine, place, self.operands.len())?;
        let result = self.follow_root(machine, slot, place);
        self.remove_operands(machine, place);
        result
    }

    /// Evaluates those of the first `count` operands that are not on the stack yet.
    #[inline(always)]
    fn push_operands(&self, machine: &mut Machine, place: usize, count: usize) -> Flow<()> {
        machine
            .push_all(self.operands.get(machine.slots.height() - place..count).unwrap_or_default())
    }

    #[inline(always)]
    fn remove_operands(&self, machine: &mut Machine, place: usize) {
        // With a method, its arguments may be loans, which end here. Without one, the result may be a loan, which must
        // go on.
        match self.has_method {
            true => machine.slots.truncate(place),
            false => machine.slots.remove_from(place),
        }
    }

    /// Returns the value of a chain on a variable, if [`in_place`] or [`peek`] can give it.
    #[inline(always)]
    fn by_short_cut(&self, machine: &mut Machine, slot: usize, place: usize) -> Option<Value> {
        if self.assignment.is_some() && !self.has_method {
            self.change_from_stack(machine, self.links.len() - 1, slot, place, place)
        } else if self.may_peek {
            self.read_or_move(machine, slot, place)
        } else {
            None
        }
    }

    #[inline(always)]
    fn follow_root(&self, machine: &mut Machine, slot: usize, place: usize) -> Flow<Value> {
        if !matches!(self.links[0].kind, LinkKind::Index(_))
            && let Some(instance) = machine.slots.get_mut(slot).as_instance()
        {
            let step = self.enter_instance(machine, 0, instance, place)?;
            return self.finish(machine, step, place);
        }
        self.follow_variable(machine, slot, place)
    }

    #[inline(never)]
    fn follow_variable(&self, machine: &mut Machine, slot: usize, place: usize) -> Flow<Value> {
        let variable = machine.slots.get(slot);
        if variable.is_on_loan() && self.assignment.is_none() {
            let access = match variable.state {
                State::Lent | State::Borrowed => Access::Borrowed,
                _ => Access::BorrowedFromShared,
            };
            let follow = |machine: &mut Machine, root: &mut Dynamic| {
                self.follow(machine, 0, root, Holder { access, place: Place::Root }, place)
            };
            if let Some(Some(step)) = machine.with_value(slot, follow).transpose()? {
                return self.finish(machine, step, place);
            }
        }
        machine.slots.make_own(slot);
        let Slot { value, state, .. } = machine.slots.get(slot);
        if *state == State::Missing
            || (self.assignment.is_some() && value.is_read_only() && !is_collection(value))
        {
            return self.left_to_rhai(machine, place);
        }
        if value.is_shared() {
            if may_reach(
                machine.slots.starting_at(place).iter().map(|operand| &operand.value),
                value,
            ) {
                return self.left_to_rhai(machine, place);
            }
            machine.slots.copy_captured_borrows();
        }
        let follow = |machine: &mut Machine, root: &mut Dynamic| {
            self.follow_own(
                machine,
                0,
                root,
                Holder { access: Access::Place, place: Place::Root },
                place,
            )
        };
        match machine.with_value(slot, follow) {
            Some(step) => self.finish(machine, step?, place),
            None => self.left_to_rhai(machine, place),
        }
    }

    /// Whether a change to this root may be lost. The short cuts must then be skipped, since they do not report lost
    /// changes.
    #[inline(always)]
    fn may_lose_change(&self, root: &Dynamic) -> bool {
        self.is_root_unread && !root.is_variant()
    }

    #[inline(never)]
    fn on_constant(
        &self,
        machine: &mut Machine,
        constant: &GlobalConstant,
        place: usize,
    ) -> Flow<Value> {
        if let Some(value) = constant.read(machine, |root| self.peek(machine, 0, root, place)) {
            return Ok(value);
        }
        // The entries of a constant `Hash` are not constant.
        let is_indexed = matches!(self.links[0].kind, LinkKind::Index(_));
        let as_hash = |root: &Dynamic| {
            if is_indexed && root.is::<Hash>() { Some(root.clone()) } else { None }
        };
        match constant.read(machine, as_hash) {
            Some(mut hash) => self.follow_all(machine, &mut hash, place),
            None => self.left_to_rhai(machine, place),
        }
    }

    #[inline(never)]
    fn on_value(&self, machine: &mut Machine, root: &Term, place: usize) -> Flow<Value> {
        let root = root.value(machine)?;
        if root.is_instance() {
            let step = Step::new(machine, root, 0);
            return self.finish(machine, step, place);
        }
        self.follow_all(machine, &mut machine.held.take(root), place)
    }

    /// Follows all the links from a root that nothing else holds.
    #[inline]
    fn follow_all(&self, machine: &mut Machine, root: &mut Dynamic, place: usize) -> Flow<Value> {
        let step = self.follow_own(
            machine,
            0,
            root,
            Holder { access: Access::Temporary, place: Place::Root },
            place,
        )?;
        self.finish(machine, step, place)
    }

    /// Follows the links after a method, each time from that method's result.
    #[inline(always)]
    fn finish(&self, machine: &mut Machine, step: Step, place: usize) -> Flow<Value> {
        if machine.next_link.get() == self.links.len() {
            Ok(step.0)
        } else {
            self.go_on(machine, step, place)
        }
    }

    #[inline(never)]
    fn go_on(&self, machine: &mut Machine, Step(value): Step, place: usize) -> Flow<Value> {
        let at = machine.next_link.get();
        let step = if !matches!(self.links[at].kind, LinkKind::Index(_))
            && let Some(instance) = machine.held.take_instance(value)
        {
            self.enter_instance(machine, at, instance, place)?
        } else {
            let holder = Holder { access: Access::Temporary, place: Place::Result };
            self.follow_own(machine, at, &mut machine.held.take(value), holder, place)?
        };
        self.finish(machine, step, place)
    }

    #[cold]
    fn left_to_rhai(&self, machine: &mut Machine, place: usize) -> Flow<Value> {
        self.whole.fill_from(&mut machine.slots, place).value(machine)
    }

    fn rest(&self, at: usize, start: Place) -> &SlowPath {
        self.links[at].rest[start as usize].get_or_init(|| {
            let root = Expr::ThisPtr(self.links[at].position);
            let assigned = self.assignment.as_ref().map(|it| (it.kind.clone(), it.value.clone()));
            let code = chain_node(root, self.syntax[at..].to_vec(), assigned, start);
            SlowPath::on_target(code, self.whole.operands.clone()).into()
        })
    }
}

/// Whether the value is a `Hash` or a `List`, whose items are not constant even if it is.
fn is_collection(value: &Dynamic) -> bool {
    value.is::<Hash>() || value.is::<List>()
}
