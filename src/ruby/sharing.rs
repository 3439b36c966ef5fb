//! Finds changes to shared values. Ruby shares an array or a string between all references to it, and Rhai copies it.
//! The two agree unless the value is changed while something else refers to it.

use super::syntax::Expr;
use super::{Refusal, Untranslated, methods};

/// A variable if `depth` is 0, and otherwise the values that are `depth` indexes inside it. For example, `a[i][j]` is
/// `a` at depth 2.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct SharedPlace {
    pub variable: String,
    pub depth: u8,
}

impl SharedPlace {
    pub fn of(expression: &Expr) -> Option<Self> {
        match expression.bare() {
            Expr::Name(name) => Some(Self { variable: name.clone(), depth: 0 }),
            Expr::Assign { target, .. } => Self::of(target),
            other => Self::of(other.as_index()?.0).map(|outer| outer.inside(1)),
        }
    }

    pub fn inside(self, levels: u8) -> Self {
        Self { depth: self.depth.saturating_add(levels), ..self }
    }

    /// Whether the other place is this one, or inside it.
    pub fn holds(&self, other: &Self) -> bool {
        self.variable == other.variable && self.depth <= other.depth
    }
}

/// A change in place to an array or a string.
#[derive(Debug, Clone)]
pub struct Change {
    pub place: SharedPlace,
    pub line: usize,
    /// Whether the change is inside a lambda, and so may happen at any later time.
    pub is_in_lambda: bool,
}

impl Change {
    pub fn refusal(&self) -> Refusal {
        let reason = format!(
            "`{}` is changed while something else may refer to it; Ruby would change both, and Rhai only its own copy",
            self.place.variable
        );
        Refusal { why: Untranslated::Refused(reason), line: self.line }
    }
}

/// The changes and the sharing that lambdas may cause in the variables that they capture, whenever they are called.
#[derive(Debug, Clone, Default)]
pub struct LambdaEffects {
    pub changed: Vec<SharedPlace>,
    /// The places that a lambda may share. A variable that it assigns is here too, since its old
    /// value may still be in use.
    pub shared: Vec<SharedPlace>,
}

/// Records which places one entry or one `def` shares and changes, and in which statement.
#[derive(Debug, Default)]
pub struct Sharing {
    /// The index of the current top-level statement. Each such statement finishes before the next one starts.
    pub time: usize,
    shared: Vec<(SharedPlace, usize)>,
    changed: Vec<(Change, usize)>,
    /// The parameters of blocks. Their values are shared with the block's caller.
    parameters: Vec<(SharedPlace, usize)>,
}

impl Sharing {
    /// Notes that from here on something else may refer to what is at this place or inside it.
    pub fn share(&mut self, place: SharedPlace) {
        self.shared.push((place, self.time));
    }

    pub fn add_parameter(&mut self, name: &str) {
        self.parameters.push((SharedPlace { variable: name.to_owned(), depth: 0 }, self.time));
    }

    pub fn change(&mut self, change: Change) {
        self.changed.push((change, self.time));
    }

    /// Returns the places that may be shared afterwards, and the changes.
    pub fn into_facts(self) -> (Vec<SharedPlace>, Vec<Change>) {
        let shared = self.shared.into_iter().map(|(place, _)| place);
        (shared.collect(), self.changed.into_iter().map(|(change, _)| change).collect())
    }

    pub fn changes(&self) -> usize {
        self.changed.len()
    }

    /// Checks whether any change after the first `earlier` ones was to this variable.
    pub fn is_changed_since(&self, earlier: usize, variable: &str) -> bool {
        self.changed[earlier..].iter().any(|(change, _)| change.place.variable == variable)
    }

    /// Returns the first change to a value that may be shared at that time, which Ruby would show under another name
    /// too.
    pub fn conflict(&self) -> Option<&Change> {
        let is_shared = |(change, changed_at): &&(Change, usize)| {
            let is_earlier = |(shared, shared_at): &(SharedPlace, usize)| {
                shared.holds(&change.place) && (shared_at <= changed_at || change.is_in_lambda)
            };
            let is_parameter = |(parameter, at): &(SharedPlace, usize)| {
                parameter.holds(&change.place) && at == changed_at
            };
            self.shared.iter().any(is_earlier) || self.parameters.iter().any(is_parameter)
        };
        self.changed.iter().find(is_shared).map(|(change, _)| change)
    }
}

pub fn has_assignment(expression: &Expr) -> bool {
    expression.contains(&|part| matches!(part, Expr::Assign { .. } | Expr::AssignMany { .. }))
}

/// Whether it matters when, or how often, the expression is evaluated.
pub fn has_effects(expression: &Expr) -> bool {
    has_assignment(expression)
        || expression.contains(&|part| match part {
            Expr::Name(name) => name == "gets" || name == "rand",
            Expr::Call(call) if call.receiver.is_none() => {
                matches!(&*call.name, "gets" | "p" | "print" | "prompt" | "puts" | "rand")
            }
            Expr::Call(call) => methods::has_effects(&call.name),
            Expr::Binary { operator: "<<", left, .. } => !left.is_literal(),
            _ => false,
        })
}
