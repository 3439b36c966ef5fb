//! Lowers statements to a flow, and records their variables and effects on the way.

use std::collections::HashMap;
use std::rc::Rc;

use rhai::{ASTFlags, Expr, FlowControl, ImmutableString, ScriptFuncDef, Stmt};

use super::flow::{Flow, Path, VariableId};
use super::hints::Origin;
use super::methods::Methods;
use super::origins::{OuterNames, is_part, origin_of, source_of};
use super::verdicts::{Access, Body, Change, Event, Findings, ReadKind, Variable};
use crate::language::rewrites::{DeclareLocals, InModule};
use crate::language::tree::{closure_constant, closure_name, is_chain, node_in, unfold_closures};

/// How the value of an expression is used.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Use {
    Discarded,
    /// The value is a function's result, which its caller may or may not use.
    Returned,
    Used,
}

pub struct Closure {
    /// The parameters for captured variables come first.
    pub parameters: Vec<ImmutableString>,
    pub body: Vec<Stmt>,
    pub is_done: bool,
}

/// The state of lowering one function, or the statements outside all functions.
pub struct Lowering<'a> {
    pub methods: Methods<'a>,
    closures: &'a mut HashMap<ImmutableString, Closure>,
    pub findings: Findings,
    /// The variables that can be named, with the newest last.
    visible: Vec<VariableId>,
    /// The variables that an assignment has declared. They last until the function ends.
    implicit: HashMap<ImmutableString, VariableId>,
    /// Whether the top-level variables go out of scope after these statements. If they last longer, they are not
    /// tracked.
    owns_variables: bool,
    depth: usize,
    /// The name and the number of parameters, if a `fn` is being lowered.
    pub function: Option<(ImmutableString, usize)>,
    /// The names outside the function, if a `fn` is being lowered.
    outer_names: Option<&'a OuterNames<'a>>,
    /// For each enclosing loop, the id of the first variable that is declared inside it.
    loops: Vec<VariableId>,
    /// The id of the first variable that a `return` here takes out of scope, and how the returned value is used.
    returns: (VariableId, Use),
    /// Whether the code cannot be analysed, as when it uses `eval` or `f!()`, which can read any
    /// variable.
    pub is_opaque: bool,
}

impl<'a> Lowering<'a> {
    pub fn new(
        methods: Methods<'a>,
        closures: &'a mut HashMap<ImmutableString, Closure>,
        owns_variables: bool,
    ) -> Self {
        Self {
            methods,
            closures,
            findings: Findings::default(),
            visible: Vec::new(),
            implicit: HashMap::new(),
            owns_variables,
            depth: 0,
            function: None,
            outer_names: None,
            loops: Vec::new(),
            returns: (0, Use::Returned),
            is_opaque: false,
        }
    }

    pub fn function(
        mut self,
        definition: &ScriptFuncDef,
        body: &mut [Stmt],
        outer_names: &'a OuterNames<'a>,
    ) {
        self.outer_names = Some(outer_names);
        self.function = Some((definition.name.clone(), definition.params.len()));
        let origin = Rc::new(Origin::Argument { function: definition.name.clone() });
        let flow = self
            .body(&definition.params, origin, true, |lowering| lowering.block(body, Use::Returned));
        self.mark_lost_changes(&flow);
    }

    pub fn mark_lost_changes(self, flow: &Flow) {
        if !self.is_opaque {
            self.findings.mark_lost_changes(flow);
        }
    }

    pub fn variable_named(&self, name: &str) -> Option<VariableId> {
        let declared = self.visible.iter().rfind(|&&id| self.findings.variables[id].name == name);
        declared.or_else(|| self.implicit.get(name)).copied()
    }

    /// Returns `None` unless the expression is a variable that is tracked.
    pub fn variable(&self, expression: &Expr) -> Option<VariableId> {
        match expression {
            Expr::Variable(variable, ..) if variable.2.is_empty() => {
                self.variable_named(&variable.1)
            }
            _ => None,
        }
    }

    fn new_variable(&mut self, name: &ImmutableString, origin: Option<Rc<Origin>>) -> VariableId {
        self.findings.variables.push(Variable {
            name: name.clone(),
            origin,
            is_captured: false,
            body: None,
        });
        self.findings.variables.len() - 1
    }

    fn declare(&mut self, name: &ImmutableString, origin: Option<Rc<Origin>>) -> Flow {
        let variable = self.new_variable(name, origin);
        self.visible.push(variable);
        Flow::Overwrite(variable)
    }

    /// Declares a variable that has no `let`, at its first assignment.
    pub fn declare_implicitly(
        &mut self,
        name: &ImmutableString,
        value: &Expr,
    ) -> Option<VariableId> {
        if !self.owns_variables {
            return None;
        }
        let namesake = match (&self.function, self.outer_names) {
            // An unused name in a pattern is normal.
            (Some((function, _)), Some(outer)) if !is_part(value) => outer.namesake(function, name),
            _ => None,
        };
        let variable = self.new_variable(name, namesake);
        self.implicit.insert(name.clone(), variable);
        Some(variable)
    }

    pub fn access(
        &mut self,
        variable: VariableId,
        path: Path,
        read_kind: ReadKind,
        change: Option<Change>,
    ) -> Flow {
        let id = self.findings.accesses.len();
        self.findings.accesses.push(Access { variable, path, read_kind, change });
        self.note(Event::Access(id));
        Flow::Access(id)
    }

    pub fn note(&mut self, event: Event) {
        self.findings.events.push(event);
    }

    /// Lowers the body of a function, a closure or a loop. `names` are its parameters or loop
    /// variables, which hold copies.
    fn body(
        &mut self,
        names: &[ImmutableString],
        origin: Rc<Origin>,
        is_function: bool,
        lower: impl FnOnce(&mut Self) -> Flow,
    ) -> Flow {
        let (visible, first_variable) = (self.visible.len(), self.findings.variables.len());
        let first_event = self.findings.events.len();
        let mut flows: Vec<Flow> =
            names.iter().map(|name| self.declare(name, Some(origin.clone()))).collect();
        flows.push(lower(self));
        let events = first_event..self.findings.events.len();
        for variable in self.visible.drain(visible..) {
            self.findings.variables[variable].body =
                Some(Body { first_variable, events: events.clone(), is_function });
        }
        Flow::Sequence(flows)
    }

    fn block(&mut self, statements: &mut [Stmt], usage: Use) -> Flow {
        let visible = self.visible.len();
        self.depth += 1;
        let flow = self.statements(statements, usage);
        self.depth -= 1;
        self.visible.truncate(visible);
        flow
    }

    pub fn statements(&mut self, statements: &mut [Stmt], usage: Use) -> Flow {
        let last = statements.len().saturating_sub(1);
        // The prompt shows the value of the last statement, so that counts as returned.
        let usage = if self.depth == 0 { Use::Returned } else { usage };
        let lower = |(index, statement)| {
            self.statement(statement, if index == last { usage } else { Use::Discarded })
        };
        Flow::Sequence(statements.iter_mut().enumerate().map(lower).collect())
    }

    fn statement(&mut self, statement: &mut Stmt, usage: Use) -> Flow {
        if let Stmt::FnCall(call, position) = statement {
            *statement = Stmt::Expr(Expr::FnCall(call.clone(), *position).into());
        }
        match statement {
            Stmt::Expr(expression) => self.expression(expression, usage),
            Stmt::Block(block) => self.block(block.statements_mut(), usage),
            Stmt::Var(variable, flags, _) => {
                let origin = origin_of(self.methods, &variable.1);
                let value = self.expression(&mut variable.1, Use::Used);
                if self.depth == 0 && (!self.owns_variables || flags.contains(ASTFlags::EXPORTED)) {
                    return value;
                }
                Flow::Sequence(vec![value, self.declare(&variable.0.name, origin)])
            }
            Stmt::Assignment(_) => self.assignment(statement),
            Stmt::If(parts, _) => {
                let condition = self.expression(&mut parts.expr, Use::Used);
                let branches = [&mut parts.body, &mut parts.branch]
                    .map(|block| self.block(block.statements_mut(), usage));
                Flow::Sequence(vec![condition, Flow::Choice(branches.into())])
            }
            Stmt::Switch(parts, _) => {
                let mut flows = vec![self.expression(&mut parts.0, Use::Used)];
                let mut cases = vec![Flow::NOTHING];
                for case in &mut parts.1.expressions {
                    flows.push(self.expression(&mut case.lhs, Use::Used).maybe());
                    cases.push(self.expression(&mut case.rhs, usage));
                }
                flows.push(Flow::Choice(cases));
                Flow::Sequence(flows)
            }
            Stmt::While(parts, _) | Stmt::Do(parts, ..) => self.conditional_loop(parts),
            Stmt::For(parts, _) => {
                let (item, counter, parts) = &mut **parts;
                let names: Vec<_> =
                    [&*item].into_iter().chain(&*counter).map(|it| it.name.clone()).collect();
                let origin = Rc::new(Origin::LoopItem { source: source_of(&parts.expr) });
                let sequence = self.expression(&mut parts.expr, Use::Used);
                self.loops.push(self.findings.variables.len());
                let body = self.body(&names, origin, false, |it| {
                    it.block(parts.body.statements_mut(), Use::Discarded)
                });
                self.loops.pop();
                Flow::Sequence(vec![sequence, Flow::Loop(body.into())])
            }
            Stmt::TryCatch(parts, _) => {
                let body = self.block(parts.body.statements_mut(), usage).into();
                let visible = self.visible.len();
                if let Expr::Variable(error, ..) = &parts.expr {
                    self.declare(&error.1, None);
                }
                let handler = self.block(parts.branch.statements_mut(), Use::Discarded).into();
                self.visible.truncate(visible);
                Flow::Try { body, handler }
            }
            Stmt::BreakLoop(value, flags, _) => {
                let is_break = flags.contains(ASTFlags::BREAK);
                let value =
                    value.as_mut().map_or(Flow::NOTHING, |value| self.escaping_value(value));
                // A `break` has an effect beyond the loop's own variable, and a `continue` does
                // not.
                match self.loops.last().and_then(|first| first.checked_sub(is_break.into())) {
                    Some(variable) => self.note(Event::Reaches(variable)),
                    None => self.note(Event::Effect),
                }
                Flow::Sequence(vec![value, if is_break { Flow::Break } else { Flow::Continue }])
            }
            // This is a `throw`. Only a handler can read anything after it, and `Flow::Try` accounts for that.
            Stmt::Return(value, flags, _) if flags.contains(ASTFlags::BREAK) => {
                self.note(Event::Effect);
                value.as_mut().map_or(Flow::NOTHING, |value| self.escaping_value(value))
            }
            Stmt::Return(value, ..) => {
                let (first_variable, usage) = self.returns;
                let value =
                    value.as_mut().map_or(Flow::NOTHING, |value| self.expression(value, usage));
                self.note(Event::Reaches(first_variable));
                Flow::Sequence(vec![value, Flow::Return])
            }
            Stmt::Export(export, _) => {
                self.capture(&export.0.name);
                Flow::NOTHING
            }
            // A module can read its importer's variables.
            Stmt::Import(import, _) => {
                let all =
                    self.visible.iter().chain(self.implicit.values()).copied().collect::<Vec<_>>();
                let reads = all
                    .into_iter()
                    .map(|variable| self.access(variable, Path::new(), ReadKind::Direct, None));
                let reads = Flow::Sequence(reads.collect());
                Flow::Sequence(vec![self.escaping_value(&mut import.0), reads])
            }
            _ => Flow::NOTHING,
        }
    }

    /// Lowers a `while` or a `do`. They are treated alike: the condition may come before the body,
    /// and after it.
    fn conditional_loop(&mut self, parts: &mut FlowControl) -> Flow {
        self.loops.push(self.findings.variables.len());
        let condition = self.expression(&mut parts.expr, Use::Used);
        let body = self.block(parts.body.statements_mut(), Use::Discarded);
        self.loops.pop();
        Flow::Loop(Flow::Choice(vec![condition, body]).into())
    }

    fn escaping_value(&mut self, value: &mut Expr) -> Flow {
        self.note(Event::Effect);
        self.expression(value, Use::Used)
    }

    pub fn all<'e>(&mut self, expressions: impl IntoIterator<Item = &'e mut Expr>) -> Flow {
        Flow::Sequence(expressions.into_iter().map(|it| self.expression(it, Use::Used)).collect())
    }

    pub fn expression(&mut self, expression: &mut Expr, usage: Use) -> Flow {
        unfold_closures(expression);
        if closure_constant(expression).is_some() {
            return self.stored_closure(expression);
        }
        if is_chain(expression) {
            return self.chain(expression, usage);
        }
        let is_body = node_in::<DeclareLocals>(expression).is_some()
            || node_in::<InModule>(expression).is_some();
        match expression {
            Expr::Stmt(block) => return self.block(block.statements_mut(), usage),
            Expr::Custom(custom, _) if is_body => {
                return self.expression(&mut custom.inputs[0], usage);
            }
            Expr::FnCall(call, _) if !call.is_operator_call() => {
                return self.call(expression, usage);
            }
            Expr::Unit(_) => return Flow::NOTHING,
            _ => {}
        }
        if usage == Use::Returned {
            self.note(Event::Effect);
        }
        if let Some(variable) = self.variable(expression) {
            return self.access(variable, Path::new(), ReadKind::Direct, None);
        }
        match expression {
            Expr::FnCall(call, _) => self.all(&mut call.args),
            Expr::Array(all, _) | Expr::InterpolatedString(all, _) => self.all(all.iter_mut()),
            Expr::Map(map, _) => self.all(map.0.iter_mut().map(|(_, value)| value)),
            Expr::And(all, _) | Expr::Or(all, _) | Expr::Coalesce(all, _) => Flow::Sequence(
                all.iter_mut().map(|it| self.expression(it, Use::Used).maybe()).collect(),
            ),
            Expr::Custom(custom, _) => {
                if !custom.inputs.is_empty() {
                    self.note(Event::Effect);
                }
                self.all(&mut custom.inputs)
            }
            _ => Flow::NOTHING,
        }
    }

    fn capture(&mut self, name: &str) {
        if let Some(variable) = self.variable_named(name) {
            self.findings.variables[variable].is_captured = true;
        }
    }

    /// Lowers a closure that may be called at any later time. Its body is analysed as a function of
    /// its own.
    fn stored_closure(&mut self, expression: &mut Expr) -> Flow {
        self.note(Event::Effect);
        let curried = curried_values(expression).map_or(Flow::NOTHING, |values| {
            for value in values.iter() {
                if let Expr::Variable(variable, ..) = value {
                    self.capture(&variable.1);
                }
            }
            self.all(values)
        });
        let mut inner = Lowering::new(self.methods, self.closures, false);
        let flow = inner.closure_body(expression, Use::Returned);
        inner.mark_lost_changes(&flow);
        curried
    }

    /// Lowers a closure that is called only during the call that it is an argument of, such as that
    /// of `each`.
    pub fn called_closure(&mut self, expression: &mut Expr) -> Flow {
        Flow::Loop(Flow::Closure(self.closure_body(expression, Use::Discarded).into()).into())
    }

    fn closure_body(&mut self, expression: &mut Expr, usage: Use) -> Flow {
        let captured = curried_values(expression).map_or(Vec::new(), |values| {
            values.iter().map(|value| matches!(value, Expr::Unit(_))).collect()
        });
        let Some(name) = closure_constant(expression).and_then(|constant| closure_name(constant))
        else {
            return Flow::NOTHING;
        };
        let Some(closure) = self.closures.get_mut(&name).filter(|closure| !closure.is_done) else {
            // The same closure is written elsewhere too, and its body has been lowered there. So its uses of the
            // variables that it captures here cannot be seen.
            self.is_opaque |= !captured.is_empty();
            return Flow::NOTHING;
        };
        closure.is_done = true;
        let (parameters, mut body) =
            (closure.parameters.clone(), std::mem::take(&mut closure.body));
        let (outer, own) = parameters.split_at(captured.len().min(parameters.len()));
        let outer_returns =
            std::mem::replace(&mut self.returns, (self.findings.variables.len(), usage));
        let flow = self.body(own, Origin::ClosureArgument.into(), false, |lowering| {
            // A `nil` in place of a capture means that the variable is local to the closure.
            let visible = lowering.visible.len();
            let locals = outer.iter().zip(captured).filter(|(_, is_own)| *is_own);
            let mut flows: Vec<Flow> =
                locals.map(|(name, _)| lowering.declare(name, None)).collect();
            flows.push(lowering.block(&mut body, usage));
            lowering.visible.truncate(visible);
            Flow::Sequence(flows)
        });
        self.returns = outer_returns;
        self.closures.entry(name).and_modify(|closure| closure.body = body);
        flow
    }
}

/// Returns the captured values in an expression that makes a closure.
fn curried_values(closure: &mut Expr) -> Option<&mut [Expr]> {
    match closure {
        Expr::Stmt(block) => match block.statements_mut().last_mut()? {
            Stmt::Expr(curry) => curried_values(curry),
            _ => None,
        },
        Expr::FnCall(call, _) => Some(&mut call.args[1..]),
        _ => None,
    }
}
