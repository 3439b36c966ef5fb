//! Finds the guesses that are legal in hard mode.
//!
//! Each clue is broken into hints: a letter in a place, or a first, second... copy of a letter. A
//! guess is legal if it meets every hint so far. Each hint has a bit set of the guesses that meet
//! it, so the legal guesses are the intersection of those sets. The hints alone decide which
//! guesses are legal, so their keys can stand for those guesses in the memo.

use super::code_id::CodeId;
use super::set_key::SetKey;
use crate::games::rules::{Code, Game, Hint, Tiles, for_each_hint};
use crate::games::solver::scoring::ClueId;
use crate::support::chance::Chance;

/// An index into a [`HintTable`].
type HintId = u16;

/// The hints from all the clues so far, which every later guess must meet.
#[derive(Debug, Clone, Copy, Default)]
pub struct Hints {
    /// The hints so far. The array is always large enough, since the secret meets every hint, and a
    /// code meets only two hints for each of its letters.
    list: [HintId; 2 * Tiles::MAX_LENGTH],
    count: usize,
    /// A key that is the same for the same hints, in whatever order they came.
    pub key: SetKey,
}

impl Hints {
    fn list(&self) -> &[HintId] {
        &self.list[..self.count]
    }

    pub fn is_empty(&self) -> bool {
        self.count == 0
    }
}

/// A table of which codes of a board meet each hint.
pub struct HintTable {
    length: usize,
    code_count: usize,
    /// A row for each hint, with a bit for each code.
    bits: Vec<u64>,
    keys: Vec<SetKey>,
}

impl HintTable {
    pub fn new(game: &Game, codes: &[Code], chance: &mut Chance) -> Self {
        let (length, width) = (game.length(), codes.len().div_ceil(64));
        let letters =
            codes.iter().flat_map(Code::symbols).max().map_or(0, |&it| usize::from(it) + 1);
        let hint_count = 2 * length * letters;
        let (mut bits, all_green) =
            (vec![0; hint_count * width], ClueId::pow(3, length as u32) - 1);
        for (id, &code) in codes.iter().enumerate() {
            for_each_id(length, code, all_green, |hint| {
                bits[usize::from(hint) * width + id / 64] |= 1 << (id % 64);
            });
        }
        let keys = (0..hint_count).map(|_| SetKey::draw(chance)).collect();
        Self { length, code_count: codes.len(), bits, keys }
    }

    /// Returns `hints` with those of `clue` added. Some secret must fit them all.
    pub fn after(&self, mut hints: Hints, guess: Code, clue: ClueId) -> Hints {
        for_each_id(self.length, guess, clue, |hint| {
            if !hints.list().contains(&hint) {
                hints.list[hints.count] = hint;
                hints.count += 1;
                hints.key = hints.key.with(self.keys[usize::from(hint)]);
            }
        });
        hints
    }

    /// Returns the codes that meet all of `hints`, in ascending order. `hints` must not be empty.
    pub fn meeting(&self, hints: &Hints) -> Vec<CodeId> {
        let width = self.code_count.div_ceil(64);
        let mut kept = vec![u64::MAX; width];
        for &hint in hints.list() {
            let row = &self.bits[usize::from(hint) * width..][..width];
            kept.iter_mut().zip(row).for_each(|(kept, bits)| *kept &= bits);
        }
        let mut ids = Vec::with_capacity(kept.iter().map(|bits| bits.count_ones() as usize).sum());
        for (first, mut bits) in (0..).step_by(64).zip(kept) {
            while bits != 0 {
                ids.push(first + bits.trailing_zeros());
                bits &= bits - 1;
            }
        }
        ids
    }
}

/// Calls `take` with each hint of a clue. The id of a clue of tiles is the number of its [`Tiles`].
fn for_each_id(length: usize, guess: Code, clue: ClueId, mut take: impl FnMut(HintId)) {
    for_each_hint(guess, Tiles::numbered(clue, length), |hint| {
        let (letter, offset) = match hint {
            Hint::InPlace { letter, place } => (letter, place),
            Hint::Copy { letter, earlier } => (letter, length + earlier),
        };
        take((usize::from(letter) * 2 * length + offset) as HintId);
    });
}
