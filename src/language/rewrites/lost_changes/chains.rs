//! The lowering of what can change a variable: assignments, chains and calls.

use std::cell::OnceCell;
use std::rc::Rc;

use rhai::{
    Dynamic, EvalContext, Expr, Expression, FnCallExpr, FnCallHashes, ImmutableString,
    OpAssignment, Position, Stmt,
};

use super::flow::{Flow, Path};
use super::hints::{Origin, lost_in_result};
use super::lowering::{Lowering, Use};
use super::methods::{Gives, Method};
use super::verdicts::{Change, ChangeKind, Event, ReadKind};
use crate::language::Native;
use crate::language::chains::{Place, Watch};
use crate::language::names::{BREAKPOINT, PART};
use crate::language::tree::{
    CustomNode, Link, ScopeUse, closure_constant, is_chain, join_chain, node, split_chain, written,
    written_links,
};
use crate::language::values::list::List;

impl Lowering<'_> {
    fn method(&self, call: &FnCallExpr) -> Method {
        self.methods.named(&call.name, call.args.len() + 1)
    }

    /// Returns the text of an expression, if it is a variable or an item of one.
    pub(super) fn source_of(&self, expression: &Expr) -> Option<String> {
        let (root, links) = split_chain(expression.clone());
        let is_place = matches!(root, Expr::Variable(..) | Expr::ThisPtr(_));
        let has_no_method = links.iter().all(|link| link.method().is_none());
        if is_place && has_no_method { Some(written(expression)) } else { None }
    }

    /// Returns what a variable is a copy of once it is given this value, or `None` if the value is
    /// new.
    pub(super) fn origin_of(&self, value: &Expr) -> Option<Rc<Origin>> {
        if matches!(value, Expr::FnCall(call, _) if call.name == PART) {
            return Some(Origin::Value { source: None }.into());
        }
        if !matches!(value, Expr::Variable(..) | Expr::ThisPtr(_)) && !is_chain(value) {
            return None;
        }
        let source = self.source_of(value);
        let last_method = split_chain(value.clone())
            .1
            .iter()
            .rev()
            .find_map(|link| link.method().map(|it| self.method(it)));
        let is_item = matches!(last_method, Some(Method::Native { gives: Gives::Item, .. }));
        if source.is_some() || is_item { Some(Origin::Value { source }.into()) } else { None }
    }

    pub(super) fn assignment(&mut self, statement: &mut Stmt) -> Flow {
        let Stmt::Assignment(assignment) = statement else { return Flow::NOTHING };
        let (kind, sides) = &mut **assignment;
        let action = action_of(kind, &sides.rhs);
        let origin = self.origin_of(&sides.rhs);
        let value = self.expression(&mut sides.rhs, Use::Used);
        if is_chain(&sides.lhs) {
            return Flow::Sequence(vec![value, self.item_assignment(&mut sides.lhs, action)]);
        }
        let variable = match (self.variable(&sides.lhs), &sides.lhs) {
            (None, Expr::Variable(name, ..)) if !kind.is_op_assignment() => {
                self.declare_implicitly(&name.1)
            }
            (variable, _) => variable,
        };
        let Some(variable) = variable else {
            self.note(Event::Effect);
            return value;
        };
        self.note(Event::Reaches(variable));
        let adds_items = kind.is_op_assignment()
            && (matches!(sides.rhs, Expr::Array(..) | Expr::Map(..))
                || matches!(&sides.rhs, Expr::DynamicConstant(added, _) if added.is_array() || added.is_map()));
        let old_origin = self.findings.variables[variable].origin.clone();
        let name = self.findings.variables[variable].name.clone();
        let is_given =
            |origin: &Rc<Origin>| adds_items || !matches!(**origin, Origin::Value { .. });
        let change = old_origin.filter(is_given).map(|origin| {
            let watch = Rc::new(Watch {
                root: OnceCell::new(),
                result: None,
                is_returned: false,
                position: sides.lhs.position(),
            });
            let position = sides.rhs.start_position();
            let updated = if kind.is_op_assignment() { Some(name) } else { None };
            sides.rhs = node(
                LostAssignment { watch: watch.clone(), updated },
                [std::mem::take(&mut sides.rhs)],
                position,
            );
            let kind = if adds_items { ChangeKind::Certain } else { ChangeKind::Whole };
            Change { origin, watch, kind, place: String::new(), action }
        });
        let mut flows = vec![value, self.access(variable, Path::new(), ReadKind::NotRead, change)];
        if !kind.is_op_assignment() {
            flows.push(Flow::Overwrite(variable));
            self.findings.variables[variable].origin = origin;
        }
        Flow::Sequence(flows)
    }

    fn item_assignment(&mut self, target: &mut Expr, action: String) -> Flow {
        let (mut root, mut links) = split_chain(std::mem::take(target));
        let position = root.start_position();
        let result = Some(lost_in_result(&written(&root), &links, &action));
        let watch = Rc::new(Watch { root: OnceCell::new(), result, is_returned: false, position });
        let place = written_links(&links);
        let mut flows = vec![self.operands(&mut links)];
        if !matches!(root, Expr::Variable(..) | Expr::ThisPtr(_)) {
            watch.root.get_or_init(|| lost_in_result(&written(&root), &links, &action));
            self.note(Event::Effect);
            flows.push(self.expression(&mut root, Use::Used));
        } else if links.iter().any(|link| link.method().is_some()) {
            self.note(Event::Effect);
            flows.push(self.expression(&mut root, Use::Used));
        } else {
            let change = |origin| Change {
                origin,
                watch: watch.clone(),
                kind: ChangeKind::Certain,
                place,
                action,
            };
            flows.push(self.change(&root, path_of(&links), ReadKind::NotRead, change));
        }
        links.push(watch.as_link());
        *target = join_chain(root, &links);
        Flow::Sequence(flows)
    }

    fn change(
        &mut self,
        root: &Expr,
        path: Path,
        read_kind: ReadKind,
        change: impl FnOnce(Rc<Origin>) -> Change,
    ) -> Flow {
        let Some(variable) = self.variable(root) else {
            self.note(Event::Effect);
            return Flow::NOTHING;
        };
        let change = self.findings.variables[variable].origin.clone().map(change);
        if change.is_none() {
            self.note(Event::Reaches(variable));
        }
        self.access(variable, path, read_kind, change)
    }

    fn operands(&mut self, links: &mut [Link]) -> Flow {
        let mut flows = Vec::new();
        let mut closures = Vec::new();
        for link in links {
            let calls_closures_at_once = link.method().is_some_and(|call| {
                matches!(
                    self.method(call),
                    Method::Native { changes_receiver: false, gives: Gives::Nil, .. }
                )
            });
            for operand in link.operands_mut() {
                if calls_closures_at_once && closure_constant(operand).is_some() {
                    closures.push(self.called_closure(operand));
                } else {
                    flows.push(self.expression(operand, Use::Used));
                }
            }
        }
        flows.extend(closures);
        Flow::Sequence(flows)
    }

    pub(super) fn chain(&mut self, chain: &mut Expr, usage: Use) -> Flow {
        let (mut root, mut links) = split_chain(std::mem::take(chain));
        let methods: Vec<(usize, Method)> = links
            .iter()
            .enumerate()
            .filter_map(|(at, link)| Some((at, self.method(link.method()?))))
            .collect();
        let last =
            methods.last().filter(|(at, _)| at + 1 == links.len()).map(|(_, method)| *method);
        let watch = last.and_then(|last| self.watch_for(&root, &links, last, usage));
        let (leading, action) = links.split_at(methods.first().map_or(links.len(), |(at, _)| *at));
        let (path, place, action) =
            (path_of(leading), written_links(leading), written_links(action));
        let gives_nil = matches!(last, Some(Method::Native { gives: Gives::Nil, .. }));
        let has_effects = |(_, method): &(usize, Method)| {
            !matches!(method, Method::Native { has_effects: false, .. })
        };
        // The effects of a first method that changes the copy are ignored. It has some only if the
        // copy is a shared value, and then no change is lost.
        let first_is_on_copy = methods.first().is_some_and(|(_, method)| {
            matches!(method, Method::Native { changes_receiver: true, .. })
        });
        if (usage == Use::Returned && !gives_nil)
            || methods.iter().skip(first_is_on_copy.into()).any(has_effects)
        {
            self.note(Event::Effect);
        }
        let operands = self.operands(&mut links);
        let has_closure =
            links.iter_mut().flat_map(Link::operands_mut).any(|it| closure_constant(it).is_some());
        let receiver = match (&watch, &methods[..]) {
            (Some(watch), [(_, method)])
                if matches!(root, Expr::Variable(..) | Expr::ThisPtr(_)) =>
            {
                let (read_kind, kind) = match method {
                    Method::Native { changes_receiver: true, .. }
                        if !has_closure && (gives_nil || usage == Use::Discarded) =>
                    {
                        (ReadKind::NotRead, ChangeKind::Certain)
                    }
                    Method::Script { .. } => (ReadKind::PassedOn, ChangeKind::Certain),
                    _ => (ReadKind::Direct, ChangeKind::Possible),
                };
                self.change(&root, path, read_kind, |origin| Change {
                    origin,
                    watch: watch.clone(),
                    kind,
                    place,
                    action,
                })
            }
            _ if let Some(variable) = self.variable(&root) => {
                if first_is_on_copy {
                    self.note(Event::Reaches(variable));
                }
                let is_script = matches!(methods.first(), Some((_, Method::Script { .. })));
                self.access(
                    variable,
                    path,
                    if is_script { ReadKind::PassedOn } else { ReadKind::Direct },
                    None,
                )
            }
            _ => {
                if first_is_on_copy {
                    self.note(Event::Effect);
                }
                self.expression(&mut root, Use::Used)
            }
        };
        if let Some(watch) = watch {
            links.push(watch.as_link());
        }
        *chain = join_chain(root, &links);
        Flow::Sequence(vec![operands, receiver])
    }

    /// Makes the watch for a chain's last method, or returns `None` if that method cannot lose a
    /// change.
    fn watch_for(
        &self,
        root: &Expr,
        links: &[Link],
        last: Method,
        usage: Use,
    ) -> Option<Rc<Watch>> {
        let (method, path) = links.split_last()?;
        let may_change = match last {
            Method::Native { changes_receiver: true, .. } => true,
            // A closure in a map may have the name of a native function.
            Method::Native { gives: Gives::Nil, .. } => false,
            Method::Native { .. } => usage == Use::Discarded,
            Method::Script { changes_this } => changes_this,
            Method::Unknown => method.method()?.name != "call",
        };
        if !may_change || usage == Use::Used {
            return None;
        }
        // A script's own function may give a new object, whose method is called for what it prints.
        let is_change = matches!(last, Method::Native { changes_receiver: true, .. });
        let gives_item =
            |method: Method| matches!(method, Method::Native { gives: Gives::Item, .. });
        let loss =
            || lost_in_result(&written(root), path, &written_links(std::slice::from_ref(method)));
        let earlier = path.iter().rev().find_map(Link::method);
        let is_result_a_copy =
            is_change || earlier.is_none_or(|call| gives_item(self.method(call)));
        let watch = Watch {
            root: OnceCell::new(),
            result: if is_result_a_copy { Some(loss()) } else { None },
            is_returned: usage == Use::Returned,
            position: method.operand.position(),
        };
        let is_root_a_copy = match root {
            Expr::FnCall(call, _) => {
                !call.is_operator_call()
                    && (is_change || gives_item(self.methods.named(&call.name, call.args.len())))
            }
            Expr::Coalesce(..) => true,
            Expr::Stmt(_) | Expr::Dot(..) | Expr::Index(..) => is_change,
            _ => false,
        };
        if is_root_a_copy {
            watch.root.get_or_init(loss);
        }
        Some(watch.into())
    }

    pub(super) fn call(&mut self, expression: &mut Expr, usage: Use) -> Flow {
        let Expr::FnCall(call, position) = expression else { return Flow::NOTHING };
        self.is_opaque |=
            call.capture_parent_scope || call.name == "eval" || call.name == BREAKPOINT;
        let function = match call.is_qualified() {
            true => Method::Unknown,
            false => self.methods.named(&call.name, call.args.len()),
        };
        let is_place = call.args.first().is_some_and(|first| self.source_of(first).is_some());
        if matches!(function, Method::Native { changes_receiver: true, .. })
            && usage != Use::Used
            && is_place
        {
            let mut as_method = as_method(call, *position);
            let flow = self.chain(&mut as_method, usage);
            let (either, position) = (CallOrMethod { hash: call.hashes.script() }, *position);
            *expression = node(either, [std::mem::take(expression), as_method], position);
            return flow;
        }
        let is_recursion =
            !call.is_qualified() && self.function == Some((call.name.clone(), call.args.len()));
        if is_recursion {
            self.note(Event::Recursion);
        } else if usage != Use::Used
            || !matches!(
                function,
                Method::Native { has_effects: false, changes_receiver: false, .. }
            )
        {
            self.note(Event::Effect);
        }
        let mut flows = Vec::new();
        // Rhai reads a first argument that is a variable after the others.
        for (index, argument) in call.args.iter_mut().enumerate() {
            let flow = match self.variable(argument) {
                Some(variable) => {
                    let read_kind = match function {
                        _ if is_recursion && variable == index => ReadKind::PassedToItself,
                        Method::Native { .. } => ReadKind::Direct,
                        _ => ReadKind::PassedOn,
                    };
                    self.access(variable, Path::new(), read_kind, None)
                }
                None => self.expression(argument, Use::Used),
            };
            flows.push(flow);
        }
        if call.args.first().is_some_and(|first| self.variable(first).is_some()) {
            flows.rotate_left(1);
        }
        Flow::Sequence(flows)
    }
}

fn action_of(kind: &OpAssignment, value: &Expr) -> String {
    let symbol = kind.get_op_assignment_info().map_or("=", |(_, _, _, symbol, ..)| symbol);
    format!(" {symbol} {}", written(value))
}

fn path_of(links: &[Link]) -> Path {
    links.iter().map(|link| link.property().cloned()).collect()
}

fn as_method(call: &FnCallExpr, position: Position) -> Expr {
    let mut call = call.clone();
    let (root, mut links) = split_chain(call.args.remove(0));
    call.hashes = FnCallHashes::from_native_only(call.hashes.native());
    links.push(Link {
        operand: Expr::MethodCall(call.into(), position),
        is_index: false,
        skips_nil: false,
        position,
    });
    join_chain(root, &links)
}

/// Replaces a call such as `push(rows[i], x)`, in which Rhai would change a copy. It runs its
/// second input, `rows[i].push(x)`. If a script defines a function of that name later, it runs its
/// first input, which is the call as written.
pub struct CallOrMethod {
    pub hash: u64,
}

impl CustomNode for CallOrMethod {
    fn evaluate(&self, context: &mut EvalContext, inputs: &[Expression]) -> Native<Dynamic> {
        let is_defined = context.iter_namespaces().any(|library| library.contains_fn(self.hash));
        context.eval_expression_tree(&inputs[usize::from(!is_defined)])
    }
}

/// Wraps the value that is assigned to a whole variable which holds a copy. It raises the error if
/// that assignment is lost.
pub struct LostAssignment {
    pub watch: Rc<Watch>,
    /// The variable of an assignment such as `+=`, which changes a `List` in place.
    pub updated: Option<ImmutableString>,
}

impl LostAssignment {
    pub fn is_lost(&self) -> bool {
        self.watch.loss_at(Place::Root).is_some()
    }
}

impl CustomNode for LostAssignment {
    fn scope_use(&self) -> ScopeUse<'_> {
        ScopeUse::Variables(self.updated.as_slice())
    }

    fn evaluate(&self, context: &mut EvalContext, inputs: &[Expression]) -> Native<Dynamic> {
        let value = context.eval_expression_tree(&inputs[0])?;
        let target = self.updated.as_ref().and_then(|name| context.scope().get(name));
        match self.watch.loss_at(Place::Root) {
            Some(loss) if !target.is_some_and(Dynamic::is::<List>) => Err(self.watch.error(loss)),
            _ => Ok(value),
        }
    }
}
