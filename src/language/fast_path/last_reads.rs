//! Finds the reads after which a value is not needed, so that it can be moved or lent instead of copied.
//!
//! Terms are built in the order in which they are evaluated. Each read makes a [`Claim`], such as "this is the last use
//! of the variable". A later mention of the variable refutes the claim, unless the code that the claim covers has ended
//! by then.

use std::cell::Cell;
use std::rc::Rc;

use rhai::ImmutableString;
use rustc_hash::FxHashMap;

/// Whether a claim holds. The answer is final only once the whole function is built.
#[derive(Clone, Default)]
pub struct Verdict(Rc<Cell<bool>>);

impl Verdict {
    #[inline(always)]
    pub fn holds(&self) -> bool {
        self.0.get()
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Claim {
    /// The variable is not mentioned again before it goes out of scope or is assigned to.
    Last,
    /// The item that is read is overwritten before its variable is mentioned again, as in `t.left = insert(t.left, k)`.
    /// `ending` is the index of that assignment in `endings`.
    Replaced { ending: usize },
    /// The variable is not mentioned again during the call or the loop that gets the value.
    Alone,
}

struct OpenClaim {
    claim: Claim,
    /// The variable whose mention refutes the claim.
    slot: usize,
    serial: usize,
    verdict: Verdict,
}

/// An index or a property name as it is written in the source, so that two can be compared before the code runs.
#[derive(Clone, PartialEq, Eq)]
pub enum WrittenKey {
    Index(i64),
    Name(ImmutableString),
    Variable(usize),
}

/// How many loops and `try` blocks enclose a piece of code.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Depth {
    pub loops: usize,
    pub tries: usize,
}

/// What happens right after the expression that is being built: the function returns, or a value is overwritten.
pub enum LifetimeEnd {
    Function,
    /// The variable in this slot is assigned to. If there are keys, only its item at those keys is.
    Assignment(usize, Vec<WrittenKey>),
}

#[derive(Default)]
pub struct LastReads {
    pub depth: Depth,
    /// Whether the variables from outside are also never read after an error, as at the top level of a script.
    pub error_ends_all: bool,
    declared: FxHashMap<usize, Depth>,
    endings: Vec<(LifetimeEnd, Depth)>,
    open: Vec<OpenClaim>,
    claims_made: usize,
}

/// The claims that are set aside while the other branches of a choice are built.
#[derive(Default)]
pub struct OtherBranches(Vec<OpenClaim>);

impl LastReads {
    pub fn declare(&mut self, slot: usize) {
        self.declared.insert(slot, self.depth);
    }

    /// Makes a declared variable count as one from outside.
    pub fn treat_as_outer(&mut self, slot: usize) {
        self.declared.remove(&slot);
    }

    /// Records a use of a variable. This must be called for reads too, before they make claims.
    pub fn mention(&mut self, slot: usize) {
        for refuted in self.open.extract_if(.., |open| open.slot == slot) {
            refuted.verdict.0.set(false);
        }
    }

    pub fn claim_last(&mut self, slot: usize) -> Verdict {
        let is_in_own_loop =
            self.declared.get(&slot).is_some_and(|it| it.loops == self.depth.loops);
        let ends = |ending: &LifetimeEnd| match ending {
            LifetimeEnd::Function => self.declared.contains_key(&slot),
            LifetimeEnd::Assignment(assigned, keys) => *assigned == slot && keys.is_empty(),
        };
        match is_in_own_loop || self.endings_for(slot).any(|(_, it)| ends(it)) {
            true => self.claim(Claim::Last, [slot]),
            false => Verdict::default(),
        }
    }

    /// Claims that an enclosing assignment overwrites the item that is read. `keys` are the first keys of the path to
    /// that item.
    pub fn claim_replaced(&mut self, slot: usize, keys: &[WrittenKey]) -> Verdict {
        let is_replaced = |ending: &LifetimeEnd| {
            matches!(ending, LifetimeEnd::Assignment(assigned, start)
                if *assigned == slot && !start.is_empty() && keys.starts_with(start))
        };
        let Some((ending, _)) = self.endings_for(slot).find(|(_, it)| is_replaced(it)) else {
            return Verdict::default();
        };
        let key_variables = keys.iter().filter_map(|key| match key {
            WrittenKey::Variable(slot) => Some(*slot),
            _ => None,
        });
        self.claim(Claim::Replaced { ending }, key_variables.chain([slot]))
    }

    pub fn claim_alone(&mut self, slot: usize) -> Verdict {
        self.claim(Claim::Alone, [slot])
    }

    fn claim(&mut self, claim: Claim, slots: impl IntoIterator<Item = usize>) -> Verdict {
        let (verdict, serial) = (Verdict(Rc::new(Cell::new(true))), self.claims_made);
        self.claims_made += 1;
        let open = |slot| OpenClaim { claim, slot, serial, verdict: verdict.clone() };
        self.open.extend(slots.into_iter().map(open));
        verdict
    }

    /// Returns the endings, with their indices, that the current code is sure to reach exactly once unless it fails.
    /// Returns none if the variable could still be read after an error.
    fn endings_for(&self, slot: usize) -> impl Iterator<Item = (usize, &LifetimeEnd)> {
        let ends_on_error = self.ends_on_error(slot);
        let all = self.endings.iter().enumerate();
        all.filter(move |(_, (_, depth))| ends_on_error && *depth == self.depth)
            .map(|(index, (ending, _))| (index, ending))
    }

    fn ends_on_error(&self, slot: usize) -> bool {
        match self.declared.get(&slot) {
            Some(declared) => declared.tries == self.depth.tries,
            None => self.error_ends_all && self.depth.tries == 0,
        }
    }

    /// Returns the serial number of the next claim, which marks the start of a stretch of code.
    pub fn start(&self) -> usize {
        self.claims_made
    }

    pub fn start_ending(&mut self, ending: LifetimeEnd) -> usize {
        self.endings.push((ending, self.depth));
        self.start()
    }

    /// Removes the newest ending, and closes the claims that it has made true, so that later mentions cannot refute
    /// them.
    pub fn finish_ending(&mut self, start: usize) {
        let Some((ending, _)) = self.endings.pop() else { return };
        let mut open = std::mem::take(&mut self.open);
        open.retain(|open| {
            let is_settled = match &ending {
                LifetimeEnd::Assignment(_, keys) if !keys.is_empty() => {
                    open.claim == Claim::Replaced { ending: self.endings.len() }
                }
                LifetimeEnd::Assignment(slot, _) if *slot != open.slot => false,
                _ => open.claim == Claim::Last && self.ends_on_error(open.slot),
            };
            open.serial < start || !is_settled
        });
        self.open = open;
    }

    /// Closes the `Alone` claims that were made since `start`, because the call or the loop that they cover has ended.
    pub fn finish_borrowing(&mut self, start: usize) {
        self.open.retain(|open| open.serial < start || open.claim != Claim::Alone);
    }

    /// Sets a branch's claims aside, since the other branches do not run after it.
    pub fn finish_branch(&mut self, start: usize, others: &mut OtherBranches) {
        others.0.extend(self.open.extract_if(.., |open| open.serial >= start));
    }

    pub fn finish_choice(&mut self, branches: OtherBranches) {
        self.open.extend(branches.0);
    }
}
