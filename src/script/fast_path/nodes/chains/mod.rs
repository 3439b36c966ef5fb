//! Chains such as `a[i].b.c(x)`, and assignments to them.
//!
//! As in Rhai, the assigned value is evaluated first, then every index and argument, then the root.
//! These operands wait on the stack while the links are followed.

mod follow;
mod items;
mod method;
mod peek;

use std::cell::OnceCell;

use rhai::{ASTFlags, Dynamic, Expr, ImmutableString, OpAssignment, Position};

use super::assignments::{Change, assignment_code};
use super::variables::GlobalConstant;
use crate::script::fast_path::builder::Builder;
use crate::script::fast_path::machine::Machine;
use crate::script::fast_path::native::{Access, NativeSite, Purpose};
use crate::script::fast_path::slots::{Slot, State};
use crate::script::fast_path::template::{Operands, Template};
use crate::script::fast_path::term::{Evaluate, Flow, Term};
use crate::script::fast_path::value::Value;
use crate::script::library::collections::Hash;
use crate::script::rewrites::untagged_key;
use crate::script::tree::{each_link, next_link, operand_before};
use follow::Step;
use method::MethodLink;
pub use peek::{has_int, index_in};

struct Chain {
    root: Root,
    links: Vec<Link>,
    operands: Vec<Term>,
    assignment: Option<ItemAssignment>,
    /// Without the assignment.
    syntax: Expr,
    whole: Template,
}

enum Root {
    Variable(usize),
    Constant(GlobalConstant),
    Value(Term),
}

struct ItemAssignment {
    change: Change,
    kind: OpAssignment,
    /// The template's first operand.
    value: Expr,
}

struct Link {
    kind: LinkKind,
    /// Written with `?`.
    skips_nil: bool,
    position: Position,
    /// The chain from this link on, with `this` as its root.
    rest: OnceCell<Template>,
}

enum LinkKind {
    /// By the number of its operand.
    Index(usize),
    Property(ImmutableString, Box<NativeSite>),
    Method(Box<MethodLink>),
}

pub fn chain(
    builder: &mut Builder,
    mut syntax: Expr,
    mut assigned: Option<(OpAssignment, Expr)>,
) -> Term {
    let whole_code = |syntax: &Expr, assigned: &Option<(OpAssignment, Expr)>| match assigned {
        Some((kind, value)) => assignment_code(kind, syntax.clone(), value.clone()),
        None => syntax.clone(),
    };
    let mut asks_if_shared = false;
    each_link(&mut syntax, &mut |operand| {
        asks_if_shared |= matches!(operand, Expr::MethodCall(call, _) if call.name == "is_shared");
    });
    let root = operand_before(&mut syntax).expect("a chain has a root");
    let root = match (builder.variable(root), GlobalConstant::of(root)) {
        (Some(variable), _) if !asks_if_shared => Ok(Root::Variable(variable.slot)),
        (_, Some(constant)) if !asks_if_shared => Ok(Root::Constant(constant)),
        _ if asks_if_shared || matches!(root, Expr::Variable(..)) => {
            return builder.left_to_rhai(whole_code(&syntax, &assigned));
        }
        _ => Err(std::mem::take(root)),
    };
    let mut cells = Operands::default();
    let mut operands =
        Vec::from_iter(assigned.as_mut().map(|it| builder.operand(&mut cells, &mut it.1)));
    let mut links = Vec::new();
    let mut next = Some(&mut syntax);
    while let Some(link) = next {
        links.push(Link::new(builder, link, &mut cells, &mut operands));
        next = next_link(link);
    }
    // A root that is an expression is built last, since it is evaluated last.
    let root = root.unwrap_or_else(|expression| Root::Value(builder.term(expression)));
    let whole = builder.template(whole_code(&syntax, &assigned), cells);
    let assignment =
        assigned.map(|(kind, value)| ItemAssignment { change: Change::of(&kind), kind, value });
    let chain = Chain { root, links, operands, assignment, syntax, whole };
    items::on_items(chain).unwrap_or_else(|chain| (*chain).into())
}

impl Link {
    fn new(
        builder: &mut Builder,
        link: &mut Expr,
        cells: &mut Operands,
        operands: &mut Vec<Term>,
    ) -> Self {
        let (flags, position) = (link.options(), link.position());
        let is_index = matches!(link, Expr::Index(..));
        let is_last = next_link(link).is_none();
        let operand = match link {
            Expr::Dot(sides, ..) | Expr::Index(sides, ..) if is_last => Some(&mut sides.rhs),
            _ => next_link(link).and_then(operand_before),
        };
        let kind = match operand.expect("a link has an operand") {
            Expr::Property(property, position) if !is_index => {
                let getter = NativeSite::new(property.0.0.clone(), *position, Purpose::Getter);
                LinkKind::Property(property.2.clone(), getter.into())
            }
            Expr::MethodCall(call, position) if !is_index => {
                LinkKind::Method(MethodLink::new(builder, call, *position, cells, operands).into())
            }
            index => {
                operands.push(builder.operand(cells, untagged_key(index)));
                LinkKind::Index(operands.len() - 1)
            }
        };
        Self { kind, skips_nil: flags.contains(ASTFlags::NEGATED), position, rest: OnceCell::new() }
    }
}

impl Evaluate for Chain {
    fn value(&self, machine: &mut Machine) -> Flow<Value> {
        let place = machine.slots.height();
        self.resume(machine, place)
    }
}

/// In each of these, `place` is where the operands are on the stack.
impl Chain {
    /// Evaluates the operands that are not there yet, and then the rest.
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
        let direct = match &self.links[..] {
            [Link { kind: LinkKind::Method(method), skips_nil: false, .. }]
                if self.assignment.is_none() =>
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
        if variable.is_lent() && self.assignment.is_none() {
            let access =
                if variable.state == State::Viewer { Access::Viewed } else { Access::Lent };
            let follow = |machine: &mut Machine, root: &mut Dynamic| {
                self.follow(machine, 0, root, access, place)
            };
            if let Some(Some(step)) = machine.with_value(slot, follow).transpose()? {
                return self.finish(machine, step, place);
            }
        }
        machine.slots.make_own(slot);
        let Slot { value, state } = machine.slots.get(slot);
        if *state == State::Missing || (self.assignment.is_some() && value.is_read_only()) {
            return self.left_to_rhai(machine, place);
        }
        if value.is_shared() {
            machine.slots.settle();
        }
        let follow = |machine: &mut Machine, root: &mut Dynamic| {
            self.follow_all(machine, root, Access::Place, place)
        };
        machine.with_value(slot, follow).unwrap_or_else(|| self.left_to_rhai(machine, place))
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
        match constant.read(machine, |root| (is_indexed && root.is::<Hash>()).then(|| root.clone()))
        {
            Some(mut hash) => self.follow_all(machine, &mut hash, Access::Temporary, place),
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
        self.follow_all(machine, &mut root, Access::Temporary, place)
    }

    #[inline]
    fn follow_all(
        &self,
        machine: &mut Machine,
        root: &mut Dynamic,
        access: Access,
        place: usize,
    ) -> Flow<Value> {
        let step = self.follow(machine, 0, root, access, place)?;
        self.finish(machine, step.expect("only a lent value is refused"), place)
    }

    /// Follows the links after a method, each time from that method's result.
    #[inline]
    fn finish(&self, machine: &mut Machine, mut step: Step, place: usize) -> Flow<Value> {
        while step.next_link < self.links.len() {
            let mut result = machine.held.take(step.value);
            let next =
                self.follow(machine, step.next_link, &mut result, Access::Temporary, place)?;
            step = next.expect("only a lent value is refused");
        }
        Ok(step.value)
    }

    #[cold]
    fn left_to_rhai(&self, machine: &mut Machine, place: usize) -> Flow<Value> {
        self.whole.fill_from(&mut machine.slots, place).value(machine)
    }

    fn rest(&self, at: usize) -> &Template {
        self.links[at].rest.get_or_init(|| {
            let mut syntax = self.syntax.clone();
            let mut link = &mut syntax;
            for _ in 0..at {
                link = next_link(link).expect("each link was found in the syntax");
            }
            let root = operand_before(link).expect("a link has a left side");
            *root = Expr::ThisPtr(root.start_position());
            let rest = std::mem::take(link);
            let code = match &self.assignment {
                Some(assignment) => {
                    assignment_code(&assignment.kind, rest, assignment.value.clone())
                }
                None => rest,
            };
            Template::on_target(code, self.whole.operands.clone())
        })
    }
}
