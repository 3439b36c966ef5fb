//! The memo: what the search has learnt about the sets that it has met.
//!
//! For a set, its legal guesses and a cap, it holds either the exact total with its guess or a
//! lower bound. Both are facts about the set, whatever budget or earlier guesses led to them, so
//! all threads can share them. Forgetting an entry costs only time.

use std::sync::{Mutex, MutexGuard};

use rustc_hash::FxHashMap;

use super::bounds::{Cap, Cost};
use super::code_id::CodeId;
use super::set_key::SetKey;

const SHARDS: usize = 64;
/// The most entries that a hash table of 131,072 slots takes without growing. With all shards full,
/// a memo takes 264 MiB.
const SHARD_ENTRIES: usize = 114_688;

/// What is known of a set's cost.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
#[serde(untagged)]
pub enum Verdict {
    /// A lower bound.
    AtLeast(Cost),
    /// The exact cost, and a guess that reaches it.
    Exactly(Cost, CodeId),
}

impl Verdict {
    pub fn cost(self) -> Cost {
        let (Self::AtLeast(cost) | Self::Exactly(cost, _)) = self;
        cost
    }

    pub fn guess(self) -> Option<CodeId> {
        match self {
            Self::AtLeast(_) => None,
            Self::Exactly(_, guess) => Some(guess),
        }
    }

    /// Checks whether this verdict already answers a search with `budget`: it is exact, or its
    /// bound reaches the budget.
    pub fn settles(self, budget: Cost) -> bool {
        self.guess().is_some() || self.cost() >= budget
    }

    /// Returns the verdict that says more: an exact one, or else the higher bound.
    pub fn or_stronger(self, other: Self) -> Self {
        if self.guess().is_none() && other.settles(self.cost()) { other } else { self }
    }
}

/// A table from the key of a set to its verdict. It has several shards, so that threads seldom wait for a lock.
pub struct Memo([Mutex<FxHashMap<SetKey, Verdict>>; SHARDS]);

impl Memo {
    pub fn new() -> Self {
        Self(std::array::from_fn(|_| Mutex::default()))
    }

    fn shard(&self, key: SetKey) -> MutexGuard<'_, FxHashMap<SetKey, Verdict>> {
        self.0[key.0[0] as usize % SHARDS].lock().expect("no holder panics")
    }

    pub fn recall(&self, key: SetKey, cap: Cap) -> Option<Verdict> {
        self.shard(key).get(&key.under(cap)).copied()
    }

    /// Keeps the better of `verdict` and what was known, and returns it.
    pub fn learn(&self, key: SetKey, cap: Cap, verdict: Verdict) -> Verdict {
        let mut shard = self.shard(key);
        if shard.len() >= SHARD_ENTRIES {
            // The shard is full. Sets of lower cost are quicker to work out again, so the cheaper
            // half is dropped. Draining the table also clears its tombstones.
            let mut entries: Vec<_> = shard.drain().collect();
            entries.select_nth_unstable_by_key(SHARD_ENTRIES / 2, |(_, known)| known.cost());
            shard.extend(entries.drain(SHARD_ENTRIES / 2..));
        }
        let known = shard.entry(key.under(cap)).or_insert(verdict);
        *known = known.or_stronger(verdict);
        *known
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_full_shard_forgets_its_cheaper_half() {
        let (memo, key) = (Memo::new(), |cost| SetKey([0, cost]));
        let last = SHARD_ENTRIES as Cost;
        for cost in 0..=last {
            memo.learn(key(cost), Cap::NONE, Verdict::AtLeast(cost));
        }
        assert_eq!(memo.shard(key(0)).len(), SHARD_ENTRIES / 2 + 1);
        assert_eq!(memo.recall(key(1), Cap::NONE), None);
        assert_eq!(memo.recall(key(last - 1), Cap::NONE), Some(Verdict::AtLeast(last - 1)));
    }
}
