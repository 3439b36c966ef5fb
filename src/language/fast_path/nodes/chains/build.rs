//! Turns the syntax of a chain into its term.

use rhai::{Expr, OpAssignment};

use super::method::MethodLink;
use super::method_calls::{CallOnPath, CallOnVariable};
use super::moves::{Claims, written_keys};
use super::paths::{ChangeField, ChangePath, ReadField, ReadPath};
use super::property::PropertyLink;
use super::{Chain, ChainUse, ItemAssignment, Link, LinkKind, Root, items};
use crate::language::chains::{Place, Watch, caller_at};
use crate::language::classes::Caller;
use crate::language::fast_path::builder::Builder;
use crate::language::fast_path::last_reads::LifetimeEnd;
use crate::language::fast_path::native::{NativeSite, Purpose};
use crate::language::fast_path::nodes::assignments::Change;
use crate::language::fast_path::nodes::variables::GlobalConstant;
use crate::language::fast_path::slow_path::{Operands, SlowPath};
use crate::language::fast_path::term::Term;
use crate::language::tree::{self, assignment_code, join_chain, split_chain};

pub fn chain(builder: &mut Builder, root: Expr, links: Vec<tree::Link>, usage: ChainUse) -> Term {
    build(builder, root, links, None, usage)
}

pub fn item_assignment(
    builder: &mut Builder,
    chain: Expr,
    kind: OpAssignment,
    value: Expr,
) -> Term {
    let (root, links) = split_chain(chain);
    build(builder, root, links, Some((kind, value)), ChainUse::Value)
}

fn build(
    builder: &mut Builder,
    mut root_syntax: Expr,
    mut syntax: Vec<tree::Link>,
    mut assigned: Option<(OpAssignment, Expr)>,
    usage: ChainUse,
) -> Term {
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
    let is_root_unread = watch.as_ref().is_some_and(|watch| watch.loss_at(Place::Root).is_some());
    let keys = written_keys(builder, &syntax);
    let start = builder.last_reads.start();
    let (mut cells, mut operands) = (Operands::default(), Vec::new());
    if let Some((kind, value)) = &mut assigned {
        let position = value.start_position();
        let value = cells.replace(value, position);
        let is_replaced = !kind.is_op_assignment()
            && !is_root_unread
            && keys.len() == syntax.len()
            && matches!(root_syntax, Expr::Variable(..));
        operands.push(match root {
            Ok(Root::Variable(slot)) if is_replaced => {
                builder.ending_with(LifetimeEnd::Assignment(slot, keys.clone()), value)
            }
            _ => builder.term(value),
        });
    }
    let mut links = Vec::new();
    for link in &mut syntax {
        links.push(Link::new(builder, link, caller, &mut cells, &mut operands));
        caller = Caller::Outside;
    }
    if let Some(watch) = &watch {
        syntax.push(watch.clone().as_link());
    }
    // A root that is an expression is built last, since it is evaluated last.
    let root = root.unwrap_or_else(|expression| match expression {
        Expr::DynamicConstant(literal, _) => Root::Literal(*literal),
        Expr::StringConstant(text, _) => Root::Literal(text.into()),
        other => Root::Value(builder.term(other)),
    });
    let whole = builder.slow_path(whole_code(root_syntax, &syntax, &assigned), cells);
    builder.last_reads.finish_borrowing(start);
    let assignment =
        assigned.map(|(kind, value)| ItemAssignment { change: Change::of(&kind), kind, value });
    let has_method = links.iter().any(|link| link.method().is_some());
    let claims = match root {
        Root::Variable(slot) if assignment.is_none() && !has_method => {
            Claims::make(builder, slot, &keys, usage)
        }
        _ => Claims::default(),
    };
    let may_peek = assignment.is_none() && links.iter().all(Link::may_only_look);
    let is_computed = |operand: &Term| matches!(operand, Term::Node(_));
    let computed =
        operands.iter().rposition(is_computed).map_or(assignment.is_some().into(), |last| last + 1);
    let chain = Chain {
        computed,
        root,
        links,
        operands,
        assignment,
        syntax,
        watch,
        is_root_unread,
        usage,
        may_peek,
        has_method,
        claims,
        whole,
    };
    items::on_items(chain).unwrap_or_else(|chain| term_for(*chain))
}

/// Chooses the term for a chain that has none of the short cuts in [`items`].
fn term_for(chain: Chain) -> Term {
    let Root::Variable(slot) = chain.root else { return chain.into() };
    let is_assignment = chain.assignment.is_some();
    let first_method =
        chain.links.iter().enumerate().find_map(|(at, link)| Some((at, link.method()?.clone())));
    match (&chain.links[0].kind, chain.links.len(), first_method) {
        (.., Some(_)) if is_assignment => chain.into(),
        (.., Some((_, method))) if chain.may_peek && method.is_item() => {
            ReadPath { slot, chain }.into()
        }
        (_, 1, Some((_, method))) => CallOnVariable { slot, method, chain }.into(),
        (.., Some((_, method))) if method.is_index() => match chain.may_peek {
            true => ReadPath { slot, chain }.into(),
            false => chain.into(),
        },
        (.., Some((at, method))) => CallOnPath { slot, at, method, chain }.into(),
        (LinkKind::Property(property), 1, None) if is_assignment => {
            ChangeField { slot, property: property.clone(), chain }.into()
        }
        (LinkKind::Property(property), 1, None) => {
            ReadField { slot, property: property.clone(), chain }.into()
        }
        _ if is_assignment => ChangePath { slot, chain }.into(),
        _ => ReadPath { slot, chain }.into(),
    }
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
                LinkKind::Property(PropertyLink::new(name, getter, slow_path).into())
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
