//! Chains such as `a[i].b.c(x)`, and assignments to them.
//!
//! As in Rhai, the assigned value is evaluated first, then every index and argument, then the root.
//! These operands wait on the stack while the links are followed.

mod follow;
mod items;
mod method;
mod objects;
mod peek;

use std::cell::OnceCell;
use std::rc::Rc;

use rhai::{Dynamic, Expr, OpAssignment, Position};

use super::assignments::Change;
use super::variables::GlobalConstant;
use crate::language::chains::{Place, Watch, caller_at, chain_node, may_reach};
use crate::language::classes::{Caller, Instance};
use crate::language::fast_path::builder::Builder;
use crate::language::fast_path::machine::Machine;
use crate::language::fast_path::native::{Access, NativeSite, Purpose};
use crate::language::fast_path::slots::{Slot, State};
use crate::language::fast_path::slow_path::{Operands, SlowPath};
use crate::language::fast_path::term::{Evaluate, Flow, Term};
use crate::language::fast_path::value::Value;
use crate::language::tree::{self, assignment_code, join_chain, split_chain};
use crate::language::values::hash::Hash;
use crate::language::values::list::List;
use follow::{Holder, Step};
use method::MethodLink;
use objects::PropertyLink;
pub use peek::{has_int, index_in};

struct Chain {
    root: Root,
    links: Vec<Link>,
    operands: Vec<Term>,
    assignment: Option<ItemAssignment>,
    /// The links in Rhai's syntax, with placeholders for their operands.
    syntax: Vec<tree::Link>,
    watch: Option<Rc<Watch>>,
    /// Whether a change to the root's own value would be lost.
    is_root_unread: bool,
    whole: SlowPath,
}

enum Root {
    Variable(usize),
    Constant(GlobalConstant),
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
    rest: [OnceCell<SlowPath>; 4],
}

enum LinkKind {
    /// An index, given by the number of its operand.
    Index(usize),
    Property(Box<PropertyLink>),
    Method(Box<MethodLink>),
}

pub fn chain(
    builder: &mut Builder,
    chain: Expr,
    mut assigned: Option<(OpAssignment, Expr)>,
) -> Term {
    let (mut root_syntax, mut syntax) = split_chain(chain);
    let whole_code =
        |root, links: &[tree::Link], assigned: &Option<(OpAssignment, Expr)>| match assigned {
            Some((kind, value)) => assignment_code(kind, join_chain(root, links), value.clone()),
            None => join_chain(root, links),
        };
    let mut caller = caller_at(&root_syntax);
    let asks_if_shared =
        syntax.iter().filter_map(tree::Link::method).any(|call| call.name == "is_shared");
    let root = match (builder.variable(&root_syntax), GlobalConstant::of(&root_syntax)) {
        (Some(variable), _) if !asks_if_shared => Ok(Root::Variable(variable.slot)),
        (_, Some(constant)) if !asks_if_shared => Ok(Root::Constant(constant)),
        _ if asks_if_shared || matches!(root_syntax, Expr::Variable(..)) => {
            return builder.left_to_rhai(whole_code(root_syntax, &syntax, &assigned));
        }
        _ => Err(std::mem::take(&mut root_syntax)),
    };
    let watch = Watch::take_from(&mut syntax);
    let mut cells = Operands::default();
    let mut operands =
        Vec::from_iter(assigned.as_mut().map(|it| builder.operand(&mut cells, &mut it.1)));
    let mut links = Vec::new();
    for link in &mut syntax {
        links.push(Link::new(builder, link, caller, &mut cells, &mut operands));
        caller = Caller::Outside;
    }
    if let Some(watch) = &watch {
        syntax.push(watch.clone().as_link());
    }
    // A root that is an expression is built last, since it is evaluated last.
    let root = root.unwrap_or_else(|expression| Root::Value(builder.term(expression)));
    let whole = builder.slow_path(whole_code(root_syntax, &syntax, &assigned), cells);
    let assignment =
        assigned.map(|(kind, value)| ItemAssignment { change: Change::of(&kind), kind, value });
    let is_root_unread = watch.as_ref().is_some_and(|watch| watch.loss_at(Place::Root).is_some());
    let chain = Chain { root, links, operands, assignment, syntax, watch, is_root_unread, whole };
    items::on_items(chain).unwrap_or_else(|chain| (*chain).into())
}

impl Link {
    fn new(
        builder: &mut Builder,
        link: &mut tree::Link,
        caller: Caller,
        cells: &mut Operands,
        operands: &mut Vec<Term>,
    ) -> Self {
        let kind = match &mut link.operand {
            Expr::Property(property, position) => {
                let getter = NativeSite::new(property.0.0.clone(), *position, Purpose::Getter);
                let name = property.2.clone();
                let alone = join_chain(Expr::ThisPtr(link.position), std::slice::from_ref(link));
                let slow_path = SlowPath::on_target(alone, Operands::default());
                LinkKind::Property(
                    PropertyLink { name, slots: Default::default(), getter, slow_path }.into(),
                )
            }
            Expr::MethodCall(call, position) => LinkKind::Method(
                MethodLink::new(builder, call, *position, caller, cells, operands).into(),
            ),
            index => {
                operands.push(builder.operand(cells, index));
                LinkKind::Index(operands.len() - 1)
            }
        };
        Self { kind, skips_nil: link.skips_nil, position: link.position, rest: Default::default() }
    }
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
    #[inline(always)]
    fn resume(&self, machine: &mut Machine, place: usize) -> Flow<Value> {
        for operand in &self.operands[machine.slots.height() - place..] {
            operand.push(machine)?;
        }
        let result = match &self.root {
            Root::Variable(slot) => self.on_variable(machine, *slot, place),
            Root::Constant(constant) => self.on_constant(machine, constant, place),
            Root::Value(term) => self.on_value(machine, term, place),
        };
        machine.slots.truncate(place);
        result
    }

    #[inline(always)]
    fn on_variable(&self, machine: &mut Machine, slot: usize, place: usize) -> Flow<Value> {
        if !matches!(self.links[0].kind, LinkKind::Index(_))
            && let Some(instance) = Instance::within(&machine.slots.get(slot).value)
        {
            return match self.peek(machine, 0, &machine.slots.get(slot).value, place) {
                Some(value) => Ok(value),
                None => self.on_instance(machine, slot, &instance, place),
            };
        }
        let direct = match &self.links[..] {
            [Link { kind: LinkKind::Method(method), skips_nil: false, .. }]
                if self.assignment.is_none()
                    && !self.may_lose_change(&machine.slots.get(slot).value) =>
            {
                method.on_variable(machine, slot, place)
            }
            _ => self.peek(machine, 0, &machine.slots.get(slot).value, place).map(Ok),
        };
        direct.unwrap_or_else(|| self.follow_variable(machine, slot, place))
    }

    #[inline(never)]
    fn follow_variable(&self, machine: &mut Machine, slot: usize, place: usize) -> Flow<Value> {
        let variable = machine.slots.get(slot);
        if variable.is_on_loan() && self.assignment.is_none() {
            let access = if variable.state == State::BorrowedFromCaptured {
                Access::BorrowedFromCaptured
            } else {
                Access::Borrowed
            };
            let follow = |machine: &mut Machine, root: &mut Dynamic| {
                self.follow(machine, 0, root, Holder { access, place: Place::Root }, place)
            };
            if let Some(Some(step)) = machine.with_value(slot, follow).transpose()? {
                return self.finish(machine, step, place);
            }
        }
        machine.slots.make_own(slot);
        let Slot { value, state } = machine.slots.get(slot);
        if *state == State::Missing
            || (self.assignment.is_some() && value.is_read_only() && !is_collection(value))
        {
            return self.left_to_rhai(machine, place);
        }
        if value.is_shared() {
            if may_reach(machine.slots.from(place).iter().map(|operand| &operand.value), value) {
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

    /// Whether a change to this root may be lost. The short cuts must then be skipped, since they
    /// do not check the watch.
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
        if let Term::Constant(root) = root
            && let Some(value) = self.peek(machine, 0, root, place)
        {
            return Ok(value);
        }
        let mut root = root.dynamic(machine)?;
        self.follow_all(machine, &mut root, place)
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
    #[inline]
    fn finish(&self, machine: &mut Machine, mut step: Step, place: usize) -> Flow<Value> {
        while step.next_link < self.links.len() {
            let mut result = machine.held.take(step.value);
            let holder = Holder { access: Access::Temporary, place: Place::Result };
            step = self.follow_own(machine, step.next_link, &mut result, holder, place)?;
        }
        Ok(step.value)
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
            SlowPath::on_target(code, self.whole.operands.clone())
        })
    }
}

/// Whether the value is a `Hash` or a `List`, whose items are not constant even if it is.
fn is_collection(value: &Dynamic) -> bool {
    value.is::<Hash>() || value.is::<List>()
}
