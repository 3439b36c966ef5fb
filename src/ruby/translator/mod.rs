//! Turns Ruby's syntax tree into Rhai's text.

mod assignments;
mod blocks;
mod calls;
mod control;
mod functions;
mod literals;
mod once;
mod operators;
mod variables;

use std::collections::HashSet;

use super::code::{Level, RhaiCode};
use super::sharing::{Change, LambdaEffects, SharedPlace, Sharing};
use super::syntax::{Expr, RubyEntry};
use super::types::Type;
use super::{Refusal, Translated, Untranslated, refuse};
use crate::language::Vocabulary;
use control::Frame;
use variables::RubyVariables;
pub use variables::{check_distinct, rhai_name};

/// The most times that an entry is translated. Types only widen and have few levels, so they settle
/// in far fewer rounds.
const MAX_ROUNDS: usize = 40;

#[derive(Debug)]
pub struct Translation {
    pub rhai: String,
    /// The script functions that the Rhai is meant to call, each with its number of arguments. If it called any other
    /// script function, that one would be shadowing a built-in function that the translation relies on.
    pub own_functions: HashSet<(String, usize)>,
    /// The name and the line of each `def`.
    pub(super) defined: Vec<(String, usize)>,
    pub(super) shared: Vec<SharedPlace>,
    pub(super) changes: Vec<Change>,
    pub(super) by_lambdas: LambdaEffects,
    pub(super) calls_lambda: bool,
    /// The variables to which the entry's outermost statements give new values.
    pub assigned: Vec<String>,
    /// Whether the entry has a `puts` or a `print` of a string with `#{...}`.
    pub prints_interpolation: bool,
}

/// What a translation is made for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    /// The Rhai gives the value of the last statement too.
    Value,
    /// The Rhai need only have the Ruby's effects.
    Effects,
    /// The Rhai will not run, so a quick approximation of the variables' types is enough.
    Analysis,
}

/// What the surrounding code needs from an expression.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Want {
    /// Only the expression's effects are needed.
    Effect,
    /// The value is needed, and may be stored.
    Value,
    /// The value is needed, and only its parts may be stored.
    Parts,
    /// The value is needed, and nothing of it is stored.
    Read,
    /// A method is called on the value, which may be an enumerator.
    Receiver,
    /// The value is needed as a `bool`, by Ruby's rules of truthiness.
    Test,
}

/// Translates an entry. The translation is repeated until the types of its variables stop changing, so that a loop's
/// code is right for the values of every iteration.
pub fn translate(
    entry: &RubyEntry,
    purpose: Purpose,
    known: Vocabulary<'_>,
) -> Result<Translation, Refusal> {
    let mut variables = RubyVariables::for_entry(entry, purpose, known);
    for _ in 0..MAX_ROUNDS {
        variables.start_round();
        let mut translator = Translator {
            known,
            entry,
            line: 1,
            variables: &mut variables,
            sharing: Sharing::default(),
            by_lambdas: LambdaEffects::default(),
            frames: Vec::new(),
            own_functions: HashSet::new(),
            defined: Vec::new(),
            made_names: Vec::new(),
            case_subject: Expr::Nil,
        };
        let rhai = translator.entry(purpose);
        let Translator { line, sharing, by_lambdas, own_functions, defined, .. } = translator;
        if !variables.have_changed() {
            let rhai = rhai.map_err(|why| Refusal { why, line })?;
            let (shared, changes) = sharing.into_facts();
            let assigned = entry.statements.iter().filter_map(assigned_variable).collect();
            let prints_interpolation = entry.statements.iter().any(prints_interpolation);
            return Ok(Translation {
                rhai,
                own_functions,
                defined,
                shared,
                changes,
                by_lambdas,
                calls_lambda: entry.statements.iter().any(calls_lambda),
                assigned,
                prints_interpolation,
            });
        }
    }
    Err(Refusal {
        why: Untranslated::Refused("it is too involved to translate".to_owned()),
        line: 1,
    })
}

fn assigned_variable(statement: &Expr) -> Option<String> {
    match statement {
        Expr::Assign { target, operator: None, .. } if let Expr::Name(name) = &**target => {
            Some(name.clone())
        }
        _ => None,
    }
}

fn calls_lambda(statement: &Expr) -> bool {
    statement.contains(&|part| matches!(part, Expr::Call(call) if call.name == "call"))
}

fn prints_interpolation(statement: &Expr) -> bool {
    matches!(statement, Expr::Call(call) if matches!(&*call.name, "print" | "puts"))
        && statement.contains(&|part| matches!(part, Expr::Interpolation(_)))
}

struct Translator<'a> {
    known: Vocabulary<'a>,
    entry: &'a RubyEntry,
    /// The line of the statement that is being translated.
    line: usize,
    variables: &'a mut RubyVariables,
    sharing: Sharing,
    by_lambdas: LambdaEffects,
    /// The loops, blocks and definition that are open, outermost first.
    frames: Vec<Frame>,
    own_functions: HashSet<(String, usize)>,
    defined: Vec<(String, usize)>,
    made_names: Vec<String>,
    /// The subject of the innermost `case`.
    case_subject: Expr,
}

impl Translator<'_> {
    fn entry(&mut self, purpose: Purpose) -> Translated<String> {
        let RubyEntry { statements, hides_value } = self.entry;
        if statements.is_empty() {
            return Ok(String::new());
        }
        // The prompt shows an assigned value anyway, so the Rhai need not return it.
        let is_shown = matches!(statements.last(), Some(Expr::Assign { target, operator, .. })
            if matches!(**target, Expr::Name(_)) && !matches!(operator, Some("||" | "&&")));
        let want = if *hides_value || is_shown || purpose != Purpose::Value {
            Want::Effect
        } else {
            Want::Read
        };
        let code = self.outermost(statements, want)?;
        Ok(if code.text.is_empty() { "nil".to_owned() } else { code.text }
            + if *hides_value { ";" } else { "" })
    }

    /// Translates the statements of the entry or of a `def`, and refuses them if they change a
    /// shared value.
    fn outermost(&mut self, statements: &[Expr], want: Want) -> Translated<RhaiCode> {
        let mut all = Vec::new();
        for (index, statement) in statements.iter().enumerate() {
            self.sharing.time = index;
            let want = if index + 1 == statements.len() { want } else { Want::Effect };
            all.push(match statement {
                Expr::Def { name, parameters, body } if self.frames.is_empty() => {
                    let definition = self.definition(name, parameters, body)?;
                    if want != Want::Effect && index > 0 {
                        RhaiCode::sequence([definition, RhaiCode::atom("nil", Type::Nil)])
                    } else {
                        definition
                    }
                }
                _ => self.translate(statement, want)?,
            });
        }
        if let Some(change) = self.sharing.conflict() {
            let Refusal { why, line } = change.refusal();
            self.line = line;
            return Err(why);
        }
        Ok(RhaiCode::sequence(all))
    }

    fn statements(&mut self, statements: &[Expr], want: Want) -> Translated<RhaiCode> {
        let Some((last, earlier)) = statements.split_last() else {
            return Ok(if want == Want::Test {
                RhaiCode::atom("false", Type::Bool)
            } else {
                RhaiCode::atom("", Type::Nil)
            });
        };
        let mut all = earlier
            .iter()
            .map(|it| self.translate(it, Want::Effect))
            .collect::<Translated<Vec<_>>>()?;
        all.push(self.translate(last, want)?);
        Ok(RhaiCode::sequence(all))
    }

    fn translate(&mut self, expression: &Expr, want: Want) -> Translated<RhaiCode> {
        // The arms that return early pass `want` on to their parts.
        let code = match expression {
            Expr::Sequence(statements) => return self.statements(statements, want),
            Expr::If { condition, then, otherwise } => {
                return self.branches(condition, then, otherwise, want);
            }
            Expr::Binary { operator: operator @ ("&&" | "||"), left, right } => {
                return self.logical(left, operator, right, want);
            }
            Expr::Case { subject, tests } => return self.case(subject, tests, want),
            Expr::Subject => return self.translate(&self.case_subject.clone(), want),
            Expr::Jump(jump, value) => return self.jump(*jump, value.as_deref()),
            Expr::Line(line) => {
                self.line = *line;
                return Ok(RhaiCode::line(*line));
            }

            Expr::Nil => RhaiCode::atom("nil", Type::Nil),
            Expr::Bool(truth) => RhaiCode::atom(truth.to_string(), Type::Bool),
            Expr::Integer(digits) if !digits.starts_with('-') => {
                RhaiCode::atom(digits, Type::Natural)
            }
            Expr::Integer(digits) => RhaiCode::new(digits, Level::UNARY, Type::Integer),
            Expr::Float(digits) => RhaiCode::new(digits, Level::UNARY, Type::Float),
            Expr::Text(_) => self.concatenation(std::slice::from_ref(expression))?,
            Expr::Interpolation(pieces) => self.concatenation(pieces)?,
            Expr::Symbol(name) => {
                return refuse(format!("there are no symbols; use the string \"{name}\""));
            }
            Expr::Splat(_) => return refuse("`*` spreads items only inside an array"),
            Expr::Array(items) => self.array(items)?,
            Expr::Hash(pairs) => self.hash(pairs)?,
            Expr::Range { .. } if want == Want::Test => {
                return refuse("a range as a condition is a flip-flop");
            }
            Expr::Range { start, end, includes_end } => {
                self.range(start, end.as_deref(), *includes_end)?
            }
            Expr::Name(name) => self.name(name, want)?,
            Expr::Negative(operand) => self.negative(operand)?,
            Expr::Not(operand) => {
                let test = self.translate(operand, Want::Test)?;
                RhaiCode::new(format!("!{}", test.within(Level::ATOM)), Level::UNARY, Type::Bool)
            }
            Expr::Binary { operator, left, right } => self.binary(left, operator, right, want)?,
            Expr::Assign { target, operator, value } => {
                self.assignment(target, *operator, value, want)?
            }
            Expr::AssignMany { targets, values } => {
                self.assignment_of_many(targets, values, want)?
            }
            Expr::Call(call) => self.call(call, want)?,
            Expr::While { condition, body } => self.while_loop(condition, body)?,
            Expr::For { variable, items, body } => self.for_loop(variable, items, body, want)?,
            Expr::Def { .. } => return refuse("a `def` must stand outside all blocks"),
            Expr::Lambda(block) => self.lambda(block)?,
            Expr::Yield(arguments) => self.yield_to_block(arguments)?,
        };
        if code.kind.is_enumerator() && !matches!(want, Want::Receiver | Want::Effect) {
            return refuse("its value is an enumerator; add `.to_a`");
        }
        if let Some(place) = SharedPlace::of(expression)
            && !code.kind.is_immutable()
        {
            match want {
                Want::Value => self.share(place),
                Want::Parts => self.share(place.inside(1)),
                _ => {}
            }
        }
        Ok(if want == Want::Test { truth_of(code) } else { code })
    }

    fn all(&mut self, expressions: &[Expr], want: Want) -> Translated<Vec<RhaiCode>> {
        expressions.iter().map(|expression| self.translate(expression, want)).collect()
    }

    fn share(&mut self, place: SharedPlace) {
        if self.variables.is_captured(&place.variable, self.known) {
            self.by_lambdas.shared.push(place.clone());
        }
        self.sharing.share(place);
    }

    /// Whether the entry or the session gives this name a value outside all functions.
    fn is_constant(&self, name: &str) -> bool {
        let mut assigned = self.entry.statements.iter().filter_map(assigned_variable);
        self.known.variable(name).is_some() || assigned.any(|assigned| assigned == name)
    }

    /// Generates a variable name that differs from every name in the Ruby.
    fn make_name(&mut self, stem: &str) -> String {
        let is_free =
            |name: &String| {
                !self.made_names.contains(name)
                    && self.known.variable(name).is_none()
                    && self.variables.kind(name, self.known).is_none()
                    && !self.entry.statements.iter().any(|it| {
                        it.contains(&|part| matches!(part, Expr::Name(used) if used == name))
                    })
            };
        let mut names =
            std::iter::once(stem.to_owned()).chain((2..).map(|number| format!("{stem}{number}")));
        let name = names.find(is_free).unwrap_or_default();
        self.made_names.push(name.clone());
        name
    }

    /// Puts a value into a new variable, and returns the variable. The `let` statement is added to `bindings`.
    fn bind(&mut self, value: &RhaiCode, stem: &str, bindings: &mut Vec<RhaiCode>) -> RhaiCode {
        let name = self.make_name(stem);
        bindings.push(RhaiCode::new(
            format!("let {name} = {}", value.argument()),
            Level::STATEMENT,
            Type::Nil,
        ));
        RhaiCode { text: name, level: Level::ATOM, ..value.clone() }
    }
}

fn truth_of(code: RhaiCode) -> RhaiCode {
    match code.kind {
        Type::Bool => code,
        // Method syntax is used on an indexed item, since passing it as an argument would copy an array.
        Type::Unknown if code.level == Level::ATOM && code.text.ends_with(']') => {
            RhaiCode::atom(format!("{}.ruby_truthy()", code.text), Type::Bool)
        }
        Type::Unknown => RhaiCode::call("ruby_truthy", &[&code], Type::Bool),
        _ => RhaiCode::binary(&code, "!=", &RhaiCode::atom("nil", Type::Nil), Type::Bool),
    }
}

/// Puts `code` in a block, after the statements that declare its variables.
fn with_bindings(mut bindings: Vec<RhaiCode>, code: RhaiCode) -> RhaiCode {
    if bindings.is_empty() {
        return code;
    }
    bindings.push(code);
    RhaiCode::sequence(bindings).in_block()
}
