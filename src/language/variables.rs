//! A session's variables, kept tidy from one entry to the next.

use std::collections::HashSet;

use rhai::{Dynamic, ImmutableString, Scope};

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

    /// Keeps one variable of each name, so that a repeated `let` holds no memory.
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
        for name in &before.implicit {
            if self.scope.get(name).is_some_and(Dynamic::is_unit) {
                let _ = self.scope.remove::<Dynamic>(name);
            }
        }
    }
}
