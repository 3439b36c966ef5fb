//! A session's variables, kept tidy from one entry to the next.

use std::collections::HashSet;

use rhai::{Dynamic, ImmutableString, Scope};

#[derive(Debug, Default)]
pub struct Variables {
    pub scope: Scope<'static>,
    /// Every name that has been in the scope, which spares searching it for a new one.
    declared: HashSet<ImmutableString>,
}

/// The scope as it was when an entry began to run.
pub struct Before {
    length: usize,
    implicit: Vec<ImmutableString>,
}

impl Variables {
    pub fn get(&self, name: &str) -> Option<&Dynamic> {
        if self.declared.contains(name) { self.scope.get(name) } else { None }
    }

    pub fn set(&mut self, name: &str, value: Dynamic) {
        // Rhai searches from the newest variable, so one that is set often stays quick to find.
        let _ = self.scope.remove::<Dynamic>(name);
        self.scope.push_dynamic(name, value);
        self.declared.insert(name.into());
    }

    /// Declares what an entry assigns without `let`.
    pub fn prepare_for(&mut self, implicit: Vec<ImmutableString>) -> Before {
        for name in &implicit {
            self.scope.push_dynamic(name.as_str(), Dynamic::UNIT);
        }
        self.declared.extend(implicit.iter().cloned());
        Before { length: self.scope.len(), implicit }
    }

    /// Keeps one variable of each name, so that a repeated `let` holds no memory.
    pub fn drop_shadowed(&mut self, before: &Before) {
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

    /// After `x = typo`, there is no `x`.
    pub fn drop_unassigned(&mut self, before: &Before) {
        for name in &before.implicit {
            if self.scope.get(name).is_some_and(Dynamic::is_unit) {
                let _ = self.scope.remove::<Dynamic>(name);
            }
        }
    }
}
