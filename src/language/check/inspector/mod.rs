//! Checks each use of a name in one file.

mod bindings;
mod changes;
mod members;
mod names;
mod types;

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use rhai::{EvalAltResult, Expr, ImmutableString, Position, Stmt};

use super::file::{CheckedFile, Import};
use super::survey::Survey;
use crate::language::Vocabulary;
use crate::language::classes::Class;
use crate::language::diagnostics::{Finding, Severity};
use crate::language::names::class_number;
use crate::language::rewrites::{DeclareLocals, TopLevel};
use crate::language::tree::{Function, Program, Visitor, is_chain, node_in, visit};
use bindings::Bindings;
use types::Type;

/// At most this many mistakes are reported for a file. The hints for each take a pass over the
/// whole file, and nobody reads more at once.
const MAX_MISTAKES: usize = 100;

struct Mistake {
    error: EvalAltResult,
    /// Whether the mistake is certain. It is not if code that the check cannot see could make it right.
    is_certain: bool,
    /// The function that contains the mistake. Some hints depend on it.
    function: Option<ImmutableString>,
}

/// Identifies a parameter by its function's name, that function's number of parameters, and its own index.
type ParameterId = (ImmutableString, usize, usize);

/// What is known inside the function that is being inspected, or outside all functions.
#[derive(Default)]
struct Body {
    function: Option<ImmutableString>,
    parameters: Vec<ImmutableString>,
    /// The class whose method this body is. For a closure, it is the class of the method around it.
    class: Option<Rc<Class>>,
    /// The variables that exist though no `let` declares them.
    implicit: HashSet<ImmutableString>,
    /// The variables that get a value in only one place.
    steady: HashSet<ImmutableString>,
    types: HashMap<ImmutableString, Type>,
}

struct Inspector<'a> {
    known: Vocabulary<'a>,
    survey: &'a Survey,
    imports: &'a [Import],
    bindings: &'a Bindings,
    is_script: bool,
    body: Body,
    mistakes: Vec<Mistake>,
    /// The parameters to which some call passes a value that is copied, such as an array, a map or a string.
    given_copies: HashSet<ParameterId>,
    /// The changes to parameters that are lost if the argument is a copied value.
    lost_if_copy: Vec<(ParameterId, Mistake)>,
}

/// Adds the mistakes in a file to its findings. `is_script` is true for the file that is run, and false for a module.
pub fn inspect(file: &mut CheckedFile, is_script: bool, survey: &Survey) {
    let mut mistakes =
        if file.repaired.is_reliable { mistakes_in(file, is_script, survey) } else { Vec::new() };
    mistakes.sort_by_key(|mistake| mistake.error.position());
    mistakes.dedup_by_key(|mistake| mistake.error.position());
    for Mistake { mut error, is_certain, function } in mistakes.into_iter().take(MAX_MISTAKES) {
        if let Some(function) = function {
            error = EvalAltResult::ErrorInFunctionCall(
                function.into(),
                String::new(),
                error.into(),
                Position::NONE,
            );
        }
        let finding = Finding::error(*file.session.diagnose(&error, &file.repaired.source));
        if is_certain {
            file.findings.push(finding);
        } else if finding.hints.iter().any(|hint| hint.starts_with("did you mean")) {
            file.findings.push(Finding { severity: Severity::Warning, ..finding });
        }
    }
    file.findings.sort_by_key(|finding| finding.span.start);
}

fn mistakes_in(file: &mut CheckedFile, is_script: bool, survey: &Survey) -> Vec<Mistake> {
    let (session, mut program) = (&file.session, std::mem::take(&mut file.repaired.program));
    let bindings = Bindings::of(&mut program);
    let top_level = match is_script {
        // A statement that was blanked for a syntax error may read a change that now looks lost.
        _ if !file.repaired.syntax_errors.is_empty() => TopLevel::Unchecked,
        true if survey.is_whole => TopLevel::Ends,
        _ => TopLevel::Lasts,
    };
    let implicit = session.compiler().rewriter.analyse(&mut program, session.engine(), top_level);
    let known = session.vocabulary();
    let body = Body {
        implicit: implicit.into_iter().chain(file.given_variables.iter().map(Into::into)).collect(),
        steady: bindings.steady_in(None),
        ..Body::default()
    };
    let (mistakes, given_copies, lost_if_copy) = Default::default();
    let mut inspector = Inspector {
        known,
        survey,
        imports: &file.imports,
        bindings: &bindings,
        is_script,
        body,
        mistakes,
        given_copies,
        lost_if_copy,
    };
    visit(&mut program.statements, &mut inspector);
    let classes = classes_around(&program, known);
    for (index, (function, class)) in program.functions.iter_mut().zip(classes).enumerate() {
        let (name, parameters) =
            (function.definition.name.clone(), function.definition.params.to_vec());
        inspector.body = Body {
            function: Some(name),
            parameters,
            class,
            steady: bindings.steady_in(Some(index)),
            ..Body::default()
        };
        visit(&mut function.body, &mut inspector);
    }
    let lost = inspector
        .lost_if_copy
        .into_iter()
        .filter(|(parameter, _)| inspector.given_copies.contains(parameter));
    inspector.mistakes.into_iter().chain(lost.map(|(_, mistake)| mistake)).collect()
}

/// Returns the class of each function: for a method its own, and for a closure that of the method around it.
fn classes_around(program: &Program, known: Vocabulary<'_>) -> Vec<Option<Rc<Class>>> {
    let defined = known
        .globals
        .defined_classes()
        .into_iter()
        .filter_map(|class| Some((class.definition()?.number, class)));
    let by_number: HashMap<usize, Rc<Class>> = defined.collect();
    let own_class =
        |function: &Function| by_number.get(&class_number(&function.definition.name)?).cloned();
    let mut named: Vec<&Function> =
        program.functions.iter().filter(|function| !function.is_closure()).collect();
    named.sort_by_key(|function| function.span[0]);
    let class_around = |function: &Function| {
        let before = named.partition_point(|outer| outer.span[0] <= function.span[0]);
        own_class(named[..before].last().filter(|outer| function.span[0] <= outer.span[1])?)
    };
    program
        .functions
        .iter()
        .map(
            |function| {
                if function.is_closure() { class_around(function) } else { own_class(function) }
            },
        )
        .collect()
}

impl Inspector<'_> {
    fn mistake(&self, mut error: EvalAltResult, position: Position, is_certain: bool) -> Mistake {
        error.set_position(position);
        Mistake { error, is_certain, function: self.body.function.clone() }
    }

    fn report(&mut self, error: EvalAltResult, position: Position, is_certain: bool) {
        self.mistakes.push(self.mistake(error, position, is_certain));
    }

    fn bind(&mut self, name: &ImmutableString, value: Type) {
        if self.body.steady.contains(name) && !self.survey.replaces_this {
            self.body.types.insert(name.clone(), value);
        }
    }
}

impl Visitor for Inspector<'_> {
    fn enter(&mut self, expression: &mut Expr) {
        if let Some(locals) = node_in::<DeclareLocals>(expression) {
            self.body.implicit.extend(locals.names.iter().cloned());
        }
    }

    fn expression(&mut self, expression: &mut Expr) {
        match expression {
            Expr::Variable(..) => self.check_variable(expression),
            Expr::FnCall(call, position) => self.check_call(call, *position),
            _ if is_chain(expression) => self.check_chain(expression, false),
            _ => self.check_lost_assignment(expression),
        }
    }

    fn enter_statement(&mut self, statement: &mut Stmt) {
        if let Stmt::For(parts, _) = statement {
            self.bind(&parts.0.name, self.type_of(&parts.2.expr).item());
        }
    }

    fn statement(&mut self, statement: &mut Stmt) {
        match statement {
            Stmt::Var(variable, ..) => self.bind(&variable.0.name, self.type_of(&variable.1)),
            Stmt::Assignment(assignment) => match &assignment.1.lhs {
                target @ Expr::Variable(variable, ..) => {
                    self.check_variable(target);
                    self.bind(&variable.1, self.type_of(&assignment.1.rhs));
                }
                target if is_chain(target) => self.check_chain(target, true),
                _ => {}
            },
            _ => {}
        }
    }
}
