//! Tracks a session's earlier entries, to check that the next Ruby entry still gives Ruby's result.

use std::collections::{HashMap, HashSet};
use std::hash::{BuildHasher, Hash as _, Hasher};

use rhai::{Array, Dynamic};
use rustc_hash::{FxBuildHasher, FxHasher};

use super::sharing::{Change, LambdaEffects, SharedPlace};
use super::translator::{check_distinct, rhai_name};
use super::{Refusal, Translation};
use crate::language::Vocabulary;
use crate::language::values::hash::Hash;

/// The variable in which the prompt keeps its last result.
const LAST_RESULT: &str = "_";
/// Values are not compared below this depth.
const MAX_DEPTH: usize = 64;

#[derive(Debug, Default)]
pub struct EarlierEntries {
    /// For each variable, the least depth at which something else may refer to its value.
    shared: HashMap<String, u8>,
    by_lambdas: LambdaEffects,
    /// Maps each function's name in Rhai to its name in Ruby.
    functions: HashMap<String, String>,
}

/// A change to a value that Ruby may hold under other names too.
pub struct SharedChange {
    pub change: Change,
    /// The variables that hold an equal value.
    pub holders: Vec<String>,
}

impl EarlierEntries {
    /// Refuses an entry whose result would differ from Ruby's because of the earlier entries.
    pub fn check(&mut self, entry: &Translation, known: Vocabulary<'_>) -> Result<(), Refusal> {
        if let Some(shared) = self.shared_change(entry, known) {
            return Err(shared.change.refusal());
        }
        let lambdas = [&self.by_lambdas, &entry.by_lambdas];
        let is_shared_by_lambda = |place: &SharedPlace| {
            lambdas.iter().flat_map(|it| &it.shared).any(|it| it.holds(place))
        };
        for place in &self.by_lambdas.changed {
            if entry.shared.iter().chain(&entry.by_lambdas.shared).any(|shared| shared.holds(place))
            {
                return Err(Change { place: place.clone(), line: 1, is_in_lambda: true }.refusal());
            }
        }
        for change in &entry.changes {
            if (entry.calls_lambda || change.is_in_lambda) && is_shared_by_lambda(&change.place) {
                return Err(change.refusal());
            }
        }
        for (name, line) in &entry.defined {
            if let Some(other) = self.functions.get(&rhai_name(name)) {
                check_distinct(name, other).map_err(|why| Refusal { why, line: *line })?;
            }
        }
        Ok(())
    }

    pub fn add(&mut self, entry: &Translation) {
        for place in &entry.shared {
            let depth = self.shared.entry(place.variable.clone()).or_insert(place.depth);
            *depth = place.depth.min(*depth);
        }
        self.by_lambdas.changed.extend_from_slice(&entry.by_lambdas.changed);
        self.by_lambdas.shared.extend_from_slice(&entry.by_lambdas.shared);
        self.functions
            .extend(entry.defined.iter().map(|(name, _)| (rhai_name(name), name.clone())));
    }

    /// Finds a change that `entry` makes to a value that an earlier entry may have stored elsewhere too. Such a copy
    /// would still be equal to the value, so the change is safe if there is no equal value elsewhere.
    pub fn shared_change(
        &mut self,
        entry: &Translation,
        known: Vocabulary<'_>,
    ) -> Option<SharedChange> {
        for change in &entry.changes {
            let SharedPlace { variable, depth } = &change.place;
            let is_shared = |name: &str| self.shared.get(name).is_some_and(|least| least <= depth);
            let is_shared_by_lambda =
                self.by_lambdas.shared.iter().any(|it| it.holds(&change.place));
            if !is_shared(variable) && !is_shared(LAST_RESULT) && !is_shared_by_lambda {
                continue;
            }
            let holders = holders_of_equals(&change.place, known);
            if !holders.is_empty() {
                return Some(SharedChange { change: change.clone(), holders });
            }
            // Nothing is shared at this depth. Recording that saves the search at the next change.
            if self.shared.get(variable) == Some(depth) {
                self.shared.insert(variable.clone(), depth.saturating_add(1));
            }
        }
        None
    }

    /// Notes that Rhai has changed only this variable's copy, so the variable no longer shares its value.
    pub fn separate(&mut self, variable: &str) {
        self.shared.remove(variable);
    }
}

/// Finds the arrays and strings at `place` that have an equal somewhere else, and returns all the variables that hold
/// them.
fn holders_of_equals(place: &SharedPlace, known: Vocabulary<'_>) -> Vec<String> {
    let mut index = ValueIndex::default();
    let mut variables: Vec<_> =
        known.variables().filter(|(name, _)| *name != LAST_RESULT).collect();
    // The contents of a `Hash` are indexed under the first variable that leads to it, so the variable of `place` goes
    // first.
    variables.sort_by_key(|(name, _)| *name != place.variable);
    for (name, value) in variables {
        index.add(name, value, 0);
    }
    let is_at_place = |&(name, depth): &(&str, usize)| {
        name == place.variable && depth == usize::from(place.depth)
    };
    let groups = index.places.values().filter(|all| all.len() > 1 && all.iter().any(is_at_place));
    let names: HashSet<&str> = groups.flatten().map(|(name, _)| *name).collect();
    names.into_iter().map(str::to_owned).collect()
}

/// The variables and depths at which each array and string occurs, by a hash of its contents.
#[derive(Default)]
struct ValueIndex<'a> {
    places: HashMap<u64, Vec<(&'a str, usize)>>,
    /// The addresses of the tables seen so far. A `Hash` is shared in Rhai too, so a second reference to one is not a
    /// copy.
    tables: HashSet<usize>,
}

impl<'a> ValueIndex<'a> {
    /// Records each array and string in the value, and returns the value's hash.
    fn add(&mut self, variable: &'a str, value: &Dynamic, depth: usize) -> u64 {
        let hash = if depth > MAX_DEPTH {
            return 0;
        } else if let Some(items) = value.read_lock::<Array>() {
            let mut hasher = FxHasher::default();
            items.len().hash(&mut hasher);
            for item in items.iter() {
                self.add(variable, item, depth + 1).hash(&mut hasher);
            }
            hasher.finish()
        } else if let Ok(text) = value.as_immutable_string_ref() {
            FxBuildHasher.hash_one(text.as_str())
        } else if let Some(table) = Hash::within(value) {
            if self.tables.insert(table.address()) {
                for entry in table.entries() {
                    self.add(variable, &entry.value, depth + 1);
                    if entry.key.is_array() {
                        self.add(variable, &entry.key, depth + 1);
                    }
                }
            }
            return table.address() as u64;
        } else {
            return value.as_int().map_or(0, |integer| integer as u64);
        };
        self.places.entry(hash).or_default().push((variable, depth));
        hash
    }
}
