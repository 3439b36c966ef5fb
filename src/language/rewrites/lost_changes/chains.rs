//! Lowers the code that can change a variable: assignments, chains and calls.

use std::cell::OnceCell;
use std::rc::Rc;

use rhai::{Expr, FnCallExpr, OpAssignment, Stmt};

use super::call_or_method::{CallOrMethod, as_method};
use super::flow::{Flow, Path};
use super::hints::{Origin, lost_in_constant, lost_in_result};
use super::lost_assignment::LostAssignment;
use super::lowering::{Lowering, Use};
use super::methods::{Gives, Method};
use super::origins::{is_place, origin_of};
use super::verdicts::{Change, ChangeKind, Event, ReadKind};
use crate::language::chains::Watch;
use crate::language::names::BREAKPOINT;
use crate::language::tree::{
    Link, closure_constant, is_chain, join_chain, node, split_chain, written, written_links,
};

impl Lowering<'_> {
    pub(super) fn assignment(&mut self, statement: &mut Stmt) -> Flow {
        let Stmt::Assignment(assignment) = statement else { return Flow::NOTHING };
        let (kind, sides) = &mut **assignment;
        let action = action_of(kind, &sides.rhs);
        let origin = origin_of(self.methods, &sides.rhs);
        let value = self.expression(&mut sides.rhs, Use::Used);
        if is_chain(&sides.lhs) {
            if !kind.is_op_assignment() {
                self.note_stored(&sides.rhs, || written(&sides.lhs));
            }
            return Flow::Sequence(vec![value, self.item_assignment(&mut sides.lhs, action)]);
        }
        let variable = match (self.variable(&sides.lhs), &sides.lhs) {
            (None, Expr::Variable(name, ..)) if !kind.is_op_assignment() => {
                self.declare_implicitly(&name.1, &sides.rhs)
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
        let is_given = |origin: &Rc<Origin>| {
            adds_items || !matches!(**origin, Origin::Value { .. } | Origin::Stored { .. })
        };
        let change = old_origin.filter(is_given).map(|origin| {
            let watch = Rc::new(Watch {
                root: OnceCell::new(),
                result: None,
                is_returned: false,
                position: sides.lhs.position(),
            });
            let position = sides.rhs.start_position();
            sides.rhs = node(
                LostAssignment {
                    watch: watch.clone(),
                    variable: name,
                    is_update: kind.is_op_assignment(),
                },
                [std::mem::take(&mut sides.rhs)],
                position,
            );
            let kind = if adds_items { ChangeKind::Certain } else { ChangeKind::Whole };
            Change { origin, watch, kind, place: String::new(), action }
        });
        let read_kind =
            if kind.is_op_assignment() { ReadKind::NotRead } else { ReadKind::Replaced };
        let mut flows = vec![value, self.access(variable, Path::new(), read_kind, change)];
        if !kind.is_op_assignment() {
            flows.push(Flow::Overwrite(variable));
            self.findings.variables[variable].origin = origin;
        }
        Flow::Sequence(flows)
    }

    /// Records that a copy of a variable is stored in an item, as in `grid.push(row)`. Does nothing if the value is not
    /// a variable, or if that variable is already a copy of something.
    fn note_stored(&mut self, value: &Expr, item: impl FnOnce() -> String) {
        if let Some(variable) = self.variable(value) {
            let origin = &mut self.findings.variables[variable].origin;
            origin.get_or_insert_with(|| Origin::Stored { item: item() }.into());
        }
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
                    self.methods.called_by(call),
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
            .filter_map(|(at, link)| Some((at, self.methods.called_by(link.method()?))))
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
        // If the first method changes its receiver, its other effects are ignored. It has such effects only when the
        // receiver is a shared value, and then no change is lost.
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
        if let Some((last, path)) = links.split_last()
            && let Some(call) = last.method()
            && let ("push", [item]) = (call.name.as_str(), &call.args[..])
        {
            self.note_stored(item, || format!("{}{}[-1]", written(&root), written_links(path)));
        }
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
        // A script's function may return a new object, whose method is then called only for its output. So a result
        // counts as a copy only if it is an item, or if a native method changes it.
        let is_change = matches!(last, Method::Native { changes_receiver: true, .. });
        let gives_item =
            |method: Method| matches!(method, Method::Native { gives: Gives::Item, .. });
        let loss =
            || lost_in_result(&written(root), path, &written_links(std::slice::from_ref(method)));
        let earlier = path.iter().rev().find_map(Link::method);
        let is_result_a_copy =
            is_change || earlier.is_none_or(|call| gives_item(self.methods.called_by(call)));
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
        } else if root.is_constant() && method.method()?.hashes.is_native_only() {
            // In `push(A, 1)`, Rhai's optimiser has put the value of the constant in place of its name.
            watch.root.get_or_init(lost_in_constant);
        }
        Some(watch.into())
    }

    pub(super) fn call(&mut self, expression: &mut Expr, usage: Use) -> Flow {
        let Expr::FnCall(call, position) = expression else { return Flow::NOTHING };
        self.is_opaque |=
            call.capture_parent_scope || matches!(&*call.name, "eval" | "is_def_var" | BREAKPOINT);
        if self.methods.changes_first_argument(call) && can_be_method(call, usage) {
            let mut as_method = as_method(call, *position);
            let flow = self.chain(&mut as_method, usage);
            let (either, position) = (CallOrMethod { hashes: call.hashes }, *position);
            *expression = node(either, [std::mem::take(expression), as_method], position);
            return flow;
        }
        let function = match call.is_qualified() {
            true => Method::Unknown,
            false => self.methods.named(&call.name, call.args.len()),
        };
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
        if let Some(closure) = self.variable_named(&call.name) {
            flows.push(self.access(closure, Path::new(), ReadKind::Direct, None));
        }
        Flow::Sequence(flows)
    }
}

/// Whether a call that changes its first argument should run as a method. As a method, it really changes a variable or
/// its item, and a change to a temporary value is reported as lost.
fn can_be_method(call: &FnCallExpr, usage: Use) -> bool {
    let [first, others @ ..] = &call.args[..] else { return false };
    // A method's receiver is evaluated after its arguments, so the order of evaluation must not matter.
    let is_plain = |it: &Expr| it.is_constant() || matches!(it, Expr::Variable(..));
    is_place(first)
        || (usage == Use::Discarded && (first.is_constant() || others.iter().all(is_plain)))
}

fn action_of(kind: &OpAssignment, value: &Expr) -> String {
    let symbol = kind.get_op_assignment_info().map_or("=", |(_, _, _, symbol, ..)| symbol);
    format!(" {symbol} {}", written(value))
}

fn path_of(links: &[Link]) -> Path {
    links.iter().map(|link| link.property().cloned()).collect()
}
