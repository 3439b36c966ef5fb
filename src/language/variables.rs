//! A session's variables. Shadowed and unassigned ones are removed after each entry.

use std::collections::{HashMap, HashSet};
use std::num::NonZeroUsize;

use rhai::{Dynamic, Expr, ImmutableString, Scope, Stmt};

use super::tree::free_variable;

#[derive(Debug, Default)]
pub struct Variables {
    pub scope: Scope<'static>,
    /// Every name that has ever been in the scope. It saves searching the scope for a name that is
    /// new.
    declared: HashSet<ImmutableString>,
}

/// The scope as it was when an entry began to run.
pub struct ScopeBefore {
    length: usize,
    implicit: Vec<ImmutableString>,
}

impl Variables {
    /// Wraps a scope, which must have only one variable of each name.
    pub fn of(scope: Scope<'static>) -> Self {
        Self { declared: scope.iter_raw().map(|(name, ..)| name.into()).collect(), scope }
    }

    pub fn get(&self, name: &str) -> Option<&Dynamic> {
        if self.declared.contains(name) { self.scope.get(name) } else { None }
    }

    pub fn set(&mut self, name: &str, value: Dynamic) {
        // Rhai searches from the newest variable, so moving this one to the end keeps it quick to
        // find.
        let _ = self.scope.remove::<Dynamic>(name);
        self.scope.push_dynamic(name, value);
        self.declared.insert(name.into());
    }

    /// Declares what an entry assigns without `let`.
    pub fn prepare_for(&mut self, implicit: Vec<ImmutableString>) -> ScopeBefore {
        for name in &implicit {
            self.scope.push_dynamic(name.as_str(), Dynamic::UNIT);
        }
        self.declared.extend(implicit.iter().cloned());
        ScopeBefore { length: self.scope.len(), implicit }
    }

    /// Keeps only the newest variable of each name, so that a repeated `let` frees the old value.
    pub fn drop_shadowed(&mut self, before: &ScopeBefore) {
        let added = self.scope.iter_raw().take(self.scope.len().saturating_sub(before.length));
        let mut repeated: Vec<ImmutableString> = added.map(|(name, ..)| name.into()).collect();
        repeated.retain(|name| !self.declared.insert(name.clone()));
        for name in repeated {
            let is_constant = self.scope.is_constant(&name) == Some(true);
            let Some(value) = self.scope.get(&name).cloned() else { continue };
            while self.scope.remove::<Dynamic>(&name).is_some() {}
            if is_constant {
                self.scope.push_constant_dynamic(name.as_str(), value);
            } else {
                self.scope.push_dynamic(name.as_str(), value);
            }
        }
    }

    /// Removes the implicitly declared variables that are still `nil`, so that a failed `x = typo`
    /// leaves no `x`.
    pub fn drop_unassigned(&mut self, before: &ScopeBefore) {
        if before.implicit.is_empty() {
            return;
        }
        let implicit: HashSet<&str> = before.implicit.iter().map(ImmutableString::as_str).collect();
        let unassigned: Vec<ImmutableString> = self
            .scope
            .iter_raw()
            .filter(|(name, _, value)| value.is_unit() && implicit.contains(name))
            .map(|(name, ..)| name.into())
            .collect();
        for name in unassigned {
            if self.scope.get(&name).is_some_and(Dynamic::is_unit) {
                let _ = self.scope.remove::<Dynamic>(&name);
            }
        }
    }
}

/// Gives Rhai the scope index of each implicit variable that a top-level statement assigns to, following the order in
/// [`Variables::prepare_for`]. Rhai would otherwise search the whole scope for each.
pub fn locate_implicit(code: &mut Expr, implicit: &[ImmutableString]) {
    let Expr::Stmt(block) = code else { return };
    let distances: HashMap<&ImmutableString, usize> = implicit.iter().rev().zip(1..).collect();
    let mut declared_since = 0;
    for statement in block.statements_mut() {
        match statement {
            // A `let` that has an index reuses the place of an earlier one.
            Stmt::Var(variable, ..) if variable.2.is_none() => declared_since += 1,
            Stmt::Assignment(assignment) => {
                let target = &mut assignment.1.lhs;
                let distance = free_variable(target).and_then(|name| distances.get(name));
                if let (Some(distance), Expr::Variable(variable, ..)) = (distance, target) {
                    variable.0 = NonZeroUsize::new(distance + declared_since);
                }
            }
            _ => {}
        }
    }
}
