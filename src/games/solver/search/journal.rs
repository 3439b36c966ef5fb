//! Records the results that took long to find, so that another run can skip them. A checkpoint is a saved journal.
//!
//! An entry is a fact about a set, as in the memo, and is filed under the question that it answers.
//! So any mix of journals of one game is sound, and a narrow search's results never enter a proof.

use std::sync::{Mutex, MutexGuard};
use std::time::Duration;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::code_id::CodeId;
use super::memo::Verdict;
use super::set_key::SetKey;
use crate::support::platform::Instant;

/// A position that takes less time is not recorded. In tests every position is.
const NOTABLE_TIME: Duration = Duration::from_millis(if cfg!(test) { 0 } else { 20 });

/// The question that a search answers for each set.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Question {
    Total,
    WithinCap,
    /// The total from a narrow search, which tries only this many guesses in each position and so proves nothing.
    NarrowTotal(usize),
}

/// A position's verdict or, while it is still being searched, the verdicts of the guesses tried so
/// far.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct JournalEntry {
    question: Question,
    /// The key of the set, combined with its cap.
    set: SetKey,
    verdict: Option<Verdict>,
    guesses: Vec<(CodeId, Verdict)>,
}

impl JournalEntry {
    pub fn guess_ids(&self) -> impl Iterator<Item = CodeId> {
        let verdicts = self.verdict.into_iter().chain(self.guesses.iter().map(|it| it.1));
        verdicts.filter_map(Verdict::guess).chain(self.guesses.iter().map(|it| it.0))
    }
}

#[derive(Debug, Default)]
pub struct Journal(Mutex<FxHashMap<(Question, SetKey), JournalEntry>>);

/// One share of a proof that is split between several runs.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Share {
    /// Which share this is, counted from 1.
    pub number: usize,
    pub count: usize,
}

impl Journal {
    fn lock(&self) -> MutexGuard<'_, FxHashMap<(Question, SetKey), JournalEntry>> {
        self.0.lock().expect("no holder panics")
    }

    /// Returns all entries, in an order that is the same on every run.
    pub fn entries(&self) -> Vec<JournalEntry> {
        let mut entries: Vec<JournalEntry> = self.lock().values().cloned().collect();
        entries.sort_unstable_by_key(|entry| (entry.question, entry.set.0));
        entries
    }

    pub fn add(&self, entries: Vec<JournalEntry>) {
        for JournalEntry { question, set, verdict, guesses } in entries {
            self.change(question, set, |entry| {
                entry.verdict =
                    [entry.verdict, verdict].into_iter().flatten().reduce(Verdict::or_stronger);
                entry.guesses.extend(guesses);
            });
        }
    }

    fn change(&self, question: Question, set: SetKey, change: impl FnOnce(&mut JournalEntry)) {
        let blank = || JournalEntry { question, set, verdict: None, guesses: Vec::new() };
        change(self.lock().entry((question, set)).or_insert_with(blank));
    }

    pub(super) fn visit(&self, question: Question, set: SetKey) -> Visit<'_> {
        let entry = self.lock().get(&(question, set)).cloned();
        let (is_notable, verdict) = (entry.is_some(), entry.as_ref().and_then(|it| it.verdict));
        let mut guesses: FxHashMap<CodeId, Verdict> = FxHashMap::default();
        for (guess, verdict) in entry.into_iter().flat_map(|it| it.guesses) {
            guesses
                .entry(guess)
                .and_modify(|known| *known = known.or_stronger(verdict))
                .or_insert(verdict);
        }
        Visit {
            journal: self,
            question,
            set,
            started: Instant::now(),
            is_notable,
            verdict,
            guesses,
        }
    }
}

/// The search of one position, with what the journal knew about that position when the search began.
pub struct Visit<'a> {
    journal: &'a Journal,
    question: Question,
    set: SetKey,
    started: Instant,
    /// Whether the position is recorded however little time it takes.
    pub is_notable: bool,
    pub verdict: Option<Verdict>,
    pub guesses: FxHashMap<CodeId, Verdict>,
}

impl Visit<'_> {
    fn note(&self, change: impl FnOnce(&mut JournalEntry)) {
        if self.is_notable || self.started.elapsed() >= NOTABLE_TIME {
            self.journal.change(self.question, self.set, change);
        }
    }

    pub fn note_guess(&self, guess: CodeId, verdict: Verdict) {
        self.note(|entry| entry.guesses.push((guess, verdict)));
    }

    pub fn close(self, verdict: Verdict) {
        self.note(|entry| {
            entry.verdict = Some(entry.verdict.map_or(verdict, |known| known.or_stronger(verdict)));
            entry.guesses = Vec::new();
        });
    }
}
