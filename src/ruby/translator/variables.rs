//! Ruby's variables: which scope each belongs to, and the type that covers all its values.

use std::collections::HashMap;

use super::{Purpose, Translator, Want};
use crate::language::Vocabulary;
use crate::ruby::code::{Level, RhaiCode};
use crate::ruby::syntax::{Call, Expr, RubyEntry};
use crate::ruby::types::Type;
use crate::ruby::{Translated, Untranslated, refuse};

/// The number of the outermost scope. Scopes are numbered in the order in which they open, which is
/// the same in every round.
const OUTERMOST: usize = 0;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ScopeKind {
    Block,
    /// A lambda may run at any later time, when the variables that it captures could have any values.
    Lambda,
    /// A `def` sees no variables around it.
    Def,
}

#[derive(Debug)]
struct Scope {
    number: usize,
    kind: ScopeKind,
    /// The scope's parameters, and then the variables that are first assigned in it.
    names: Vec<String>,
    parameters: usize,
}

#[derive(Debug, Default)]
pub struct RubyVariables {
    /// The types that the session's variables have when the entry starts, for those that the entry uses.
    earlier: HashMap<String, Type>,
    /// The type of each variable, by the number of its scope and its name. These last from round to
    /// round.
    types: HashMap<(usize, String), Type>,
    /// The types of the variables that the translation itself declares with `let`. Their names are unique in the entry.
    temporaries: HashMap<String, Type>,
    has_changed: bool,
    scopes: Vec<Scope>,
    opened: usize,
}

impl RubyVariables {
    pub fn for_entry(entry: &RubyEntry, purpose: Purpose, known: Vocabulary<'_>) -> Self {
        let type_of = if purpose == Purpose::Analysis { Type::of_shallow } else { Type::of };
        let mut values = HashMap::new();
        let mut parts: Vec<&Expr> = entry.statements.iter().collect();
        while let Some(part) = parts.pop() {
            if let Expr::Name(name) | Expr::For { variable: name, .. } = part
                && !values.contains_key(name)
                && let Some(value) = known.variable(name)
            {
                values.insert(name, (type_of(value), value.is_shared()));
            }
            parts.extend(part.parts());
        }
        // A lambda that the entry calls may give any value to a variable that it has captured.
        let may_call = values.values().any(|(kind, _)| kind.may_hold_lambda());
        let earlier = values.into_iter().map(|(name, (kind, is_captured))| {
            let kind = match kind {
                _ if !(may_call && is_captured) => kind,
                Type::Lambda => kind,
                // An array can keep its type, since the Rhai for an array's methods fails on any other value.
                Type::Array(_) => Type::Unknown.array(),
                _ => Type::Unknown,
            };
            (name.clone(), kind)
        });
        Self { earlier: earlier.collect(), ..Self::default() }
    }

    pub fn start_round(&mut self) {
        (self.has_changed, self.opened) = (false, OUTERMOST);
        self.scopes.clear();
        self.temporaries.clear();
        self.open(ScopeKind::Block);
    }

    pub fn have_changed(&self) -> bool {
        self.has_changed
    }

    pub fn open(&mut self, kind: ScopeKind) {
        self.scopes.push(Scope { number: self.opened, kind, names: Vec::new(), parameters: 0 });
        self.opened += 1;
    }

    /// Closes the innermost scope, and gives the variables that were first assigned in it.
    pub fn close(&mut self) -> Vec<String> {
        self.scopes
            .pop()
            .map(|mut scope| scope.names.split_off(scope.parameters))
            .unwrap_or_default()
    }

    /// Adds a parameter to the innermost scope. This must come before any assignment in the scope.
    pub fn add_parameter(&mut self, name: &str, kind: &Type) {
        let Some(scope) = self.scopes.last_mut() else { return };
        scope.names.push(name.to_owned());
        scope.parameters += 1;
        let number = scope.number;
        self.widen(number, name, kind);
    }

    pub fn add_temporary(&mut self, name: &str, kind: &Type) {
        self.temporaries.insert(name.to_owned(), kind.clone());
    }

    pub fn is_parameter(&self, name: &str) -> bool {
        self.visible().find_map(|scope| {
            Some(scope.names.iter().position(|it| it == name)? < scope.parameters)
        }) == Some(true)
    }

    pub fn is_in(&self, kind: ScopeKind) -> bool {
        self.scopes.iter().any(|scope| scope.kind == kind)
    }

    /// Returns the scopes whose variables can be seen from here, innermost first.
    fn visible(&self) -> impl Iterator<Item = &Scope> {
        let start = self.scopes.iter().rposition(|scope| scope.kind == ScopeKind::Def).unwrap_or(0);
        self.scopes[start..].iter().rev()
    }

    fn scope_of(&self, name: &str, known: Vocabulary<'_>) -> Option<usize> {
        if let Some(scope) = self.visible().find(|scope| scope.names.iter().any(|it| it == name)) {
            Some(scope.number)
        } else if !self.is_in(ScopeKind::Def) && known.variable(name).is_some() {
            Some(OUTERMOST)
        } else {
            None
        }
    }

    /// Checks whether the variable is captured, that is, declared outside a lambda that is being translated.
    pub fn is_captured(&self, name: &str, known: Vocabulary<'_>) -> bool {
        let is_inside =
            |number| self.visible().any(|it| it.kind == ScopeKind::Lambda && it.number > number);
        self.scope_of(name, known).is_some_and(is_inside)
    }

    /// Returns the variable's type, or `None` if there is no such variable.
    pub fn kind(&self, name: &str, known: Vocabulary<'_>) -> Option<Type> {
        if let Some(kind) = self.temporaries.get(name) {
            return Some(kind.clone());
        }
        let number = self.scope_of(name, known)?;
        if self.is_captured(name, known) {
            return Some(Type::Unknown);
        }
        let earlier = if number == OUTERMOST { self.earlier.get(name).cloned() } else { None };
        Some(Type::common(
            earlier.into_iter().chain(self.types.get(&(number, name.to_owned())).cloned()),
        ))
    }

    pub fn assign(&mut self, name: &str, kind: &Type, known: Vocabulary<'_>) {
        let number = self.scope_of(name, known).or_else(|| {
            let innermost = self.scopes.last_mut()?;
            innermost.names.push(name.to_owned());
            Some(innermost.number)
        });
        // A variable that is assigned only in a branch may be `nil`, which `Bool` does not cover.
        self.widen(number.unwrap_or(OUTERMOST), name, &kind.or(&Type::Nil));
    }

    /// The number that the next scope will get.
    pub fn next_scope(&self) -> usize {
        self.opened
    }

    /// Widens the variable's type to cover `kind` too, and returns the result.
    pub fn widen(&mut self, scope: usize, name: &str, kind: &Type) -> Type {
        let key = (scope, name.to_owned());
        let widened = self.types.get(&key).map_or_else(|| kind.clone(), |old| old.or(kind));
        self.has_changed |= self.types.insert(key, widened.clone()).as_ref() != Some(&widened);
        widened
    }
}

impl Translator<'_> {
    pub(super) fn name(&mut self, name: &str, want: Want) -> Translated<RhaiCode> {
        if let Some(kind) = self.variables.kind(name, self.known) {
            return Ok(RhaiCode::atom(rhai_name(name), kind));
        }
        match name {
            "Float::INFINITY" => Ok(RhaiCode::new("1.0 / 0.0", Level::LOOSE, Type::Float)),
            "Math::PI" => Ok(RhaiCode::atom("PI()", Type::Float)),
            "Math::E" => Ok(RhaiCode::atom("E()", Type::Float)),
            _ if self.is_function(name) => {
                let call = Call {
                    receiver: None,
                    name: name.to_owned(),
                    arguments: Vec::new(),
                    block: None,
                };
                self.call(&call, want)
            }
            _ if name.starts_with(char::is_uppercase) && self.variables.is_in(ScopeKind::Def) => {
                refuse(format!("a `fn` cannot see the constant `{name}`; pass it as an argument"))
            }
            _ if name.starts_with(char::is_uppercase) || name.ends_with(['?', '!']) => {
                Err(Untranslated::UnknownName(format!("`{name}` is not translated")))
            }
            // An unknown name is passed through, and Rhai reports it as an undefined variable.
            _ => Ok(RhaiCode::atom(rhai_name(name), Type::Unknown)),
        }
    }
}

/// Turns a Ruby name into one that Rhai takes: `prime?` becomes `is_prime`.
pub fn rhai_name(name: &str) -> String {
    match name.strip_suffix('?') {
        Some(stem) if stem.starts_with("is_") => stem.to_owned(),
        Some(stem) => format!("is_{stem}"),
        None if name == "_" || rhai::is_valid_function_name(name) => name.to_owned(),
        None => format!("ruby_{}", name.replace('!', "_")),
    }
}

/// Fails for two functions that Rhai could not tell apart, such as `ok?` and `is_ok`.
pub fn check_distinct(name: &str, other: &str) -> Translated<()> {
    let in_rhai = rhai_name(name);
    if name != other && in_rhai == rhai_name(other) {
        return refuse(format!("`{name}` and `{other}` would both be `{in_rhai}` in Rhai"));
    }
    Ok(())
}
