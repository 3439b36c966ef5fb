//! Ruby shares an array or a string between all that refer to it, and Rhai copies it. The two agree
//! unless one is changed while something else refers to it, which is what this looks for.

use super::syntax::Expr;
use super::{Translated, methods, refuse};

/// A variable, or with `depth` above 0 the values that many indexes inside it.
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
}

/// The facts of one entry, or of one `def`.
#[derive(Debug, Default)]
pub struct Sharing {
    /// Counts the outermost statements, each of which runs after all of the one before.
    pub time: usize,
    shared: Vec<(SharedPlace, usize)>,
    changed: Vec<(SharedPlace, usize)>,
}

impl Sharing {
    /// From now on, something else may refer to what is at this place or inside it.
    pub fn share(&mut self, place: SharedPlace) {
        self.shared.push((place, self.time));
    }

    pub fn change(&mut self, place: SharedPlace, time: usize) {
        self.changed.push((place, time));
    }

    pub fn changes(&self) -> usize {
        self.changed.len()
    }

    /// Whether the variable was changed after there were `earlier` changes.
    pub fn is_changed_since(&self, earlier: usize, variable: &str) -> bool {
        self.changed[earlier..].iter().any(|(place, _)| place.variable == variable)
    }

    pub fn check(&self) -> Translated<()> {
        for (changed, changed_at) in &self.changed {
            let conflicts = |(shared, shared_at): &(SharedPlace, usize)| {
                shared.variable == changed.variable
                    && shared.depth <= changed.depth
                    && shared_at <= changed_at
            };
            if self.shared.iter().any(conflicts) {
                return refuse(format!(
                    "`{}` is changed while something else may refer to it; Ruby would change both, and Rhai only its own copy",
                    changed.variable
                ));
            }
        }
        Ok(())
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
