//! Finds symmetric guesses, so that the search tries only one of them.
//!
//! A renaming of places and symbols that maps legal codes to legal codes keeps every clue. If it
//! also maps the candidates to themselves, a guess and its renamed *image* cost the same. The
//! renamings used here leave every earlier guess as it is, and may also swap symbols that no guess
//! has used or that no candidate has. A guess is skipped only if it has a smaller image, so the
//! smallest guess of each class is always tried, even where the list of renamings is incomplete.

use crate::games::rules::{Code, Game};
use crate::games::solver::Move;

pub const MAX_SYMBOLS: usize = 36;
/// Only this many places are permuted, which keeps the list of renamings within 5,040.
const MAX_MOVED_PLACES: usize = 7;
const UNNAMED: u8 = u8::MAX;

/// One bit for each symbol.
type Symbols = u64;

/// A permutation of places and symbols. Place `p` of a code's image has `symbols[code[places[p]]]`.
#[derive(Debug, Clone, Copy)]
struct Renaming {
    places: [u8; Code::MAX_LENGTH],
    symbols: [u8; MAX_SYMBOLS],
}

/// The renamings that leave every guess so far unchanged, and so map the set of candidates to itself.
#[derive(Debug, Clone, Default)]
pub struct Symmetry {
    renamings: Vec<Renaming>,
    /// The symbols that may be swapped if no candidate has them. There are none under a guess rule,
    /// which can still tell them apart.
    alike_if_absent: Symbols,
    /// The symbols that the rules treat alike and that no guess has used. They may be permuted freely.
    unused: Symbols,
}

impl Symmetry {
    /// Returns the symmetry before the first guess. It holds only if every legal guess is on the
    /// board.
    pub fn of(game: &Game) -> Self {
        let Some(codes) = game.symbol_codes() else { return Self::default() };
        let special = usize::from(codes.secrets.bars_leading_zero());
        let same = Renaming {
            places: std::array::from_fn(|place| place as u8),
            symbols: std::array::from_fn(|symbol| symbol as u8),
        };
        let first = special.max(game.length().saturating_sub(MAX_MOVED_PLACES));
        let mut renamings = vec![same];
        for place in first..game.length() {
            let before = renamings.clone();
            for other in first..place {
                renamings.extend(before.iter().copied().map(|mut renaming| {
                    renaming.places.swap(place, other);
                    renaming
                }));
            }
        }
        let alike = (1 << game.symbol_count()) - 1 - special as Symbols;
        let alike_if_absent = if game.guess_rule().is_any() { alike } else { 0 };
        Self { renamings, alike_if_absent, unused: alike }
    }

    pub fn after_all(game: &Game, moves: &[Move]) -> Self {
        moves.iter().fold(Self::of(game), |symmetry, played| symmetry.after(played.guess))
    }

    pub fn after(&self, guess: Code) -> Self {
        if self.renamings.is_empty() {
            return Self::default();
        }
        let fixing = |renaming| self.extended_to_fix(renaming, guess.symbols());
        let renamings = self.renamings.iter().filter_map(fixing).collect();
        Self { renamings, unused: self.unused & !symbols_of(guess), ..*self }
    }

    /// Extends `renaming` with names for the unused symbols, so that it maps `guess` to itself. It
    /// returns `None` if no names do that.
    fn extended_to_fix(&self, renaming: &Renaming, guess: &[u8]) -> Option<Renaming> {
        let mut extended = *renaming;
        let (mut unnamed, mut names) = (self.unused, self.unused);
        for (&from, &wanted) in renaming.places.iter().zip(guess) {
            let symbol = guess[usize::from(from)];
            if unnamed >> symbol & names >> wanted & 1 == 1 {
                extended.symbols[usize::from(symbol)] = wanted;
                unnamed &= !(1 << symbol);
                names &= !(1 << wanted);
            } else if unnamed >> symbol & 1 == 1 || extended.symbols[usize::from(symbol)] != wanted
            {
                return None;
            }
        }
        Some(extended)
    }

    pub fn classes(&self, candidates: impl Iterator<Item = Code>) -> Classes<'_> {
        let mut absent = self.alike_if_absent;
        for candidate in candidates {
            if absent == 0 {
                break;
            }
            absent &= !symbols_of(candidate);
        }
        let interchangeable = [absent, self.unused & !absent];
        let is_trivial =
            self.renamings.len() == 1 && interchangeable.iter().all(|group| group.count_ones() < 2);
        Classes { renamings: if is_trivial { &[] } else { &self.renamings }, interchangeable }
    }
}

/// Sorts the guesses for one set of candidates into classes whose members are equally good.
pub struct Classes<'a> {
    renamings: &'a [Renaming],
    /// Two groups of symbols, each of which may be permuted freely: those that no candidate has,
    /// and the remaining ones that no guess has used.
    interchangeable: [Symbols; 2],
}

impl Classes<'_> {
    /// Checks that `guess` has no smaller image. This is true of the smallest guess of every class,
    /// and of few others.
    pub fn is_representative(&self, guess: Code) -> bool {
        let own = guess.symbols().iter().copied();
        !self.renamings.iter().any(|renaming| self.image(renaming, &guess).lt(own.clone()))
    }

    /// Returns the smallest image of `guess`.
    pub fn representative(&self, guess: Code) -> Code {
        self.renamings.iter().fold(guess, |least, renaming| {
            if self.image(renaming, &guess).lt(least.symbols().iter().copied()) {
                Code::new(&self.image(renaming, &guess).collect::<Vec<u8>>())
            } else {
                least
            }
        })
    }

    /// Yields the symbols of the image of `guess`. Interchangeable symbols get the lowest free
    /// names, in the order in which they come.
    fn image(&self, renaming: &Renaming, guess: &Code) -> impl Iterator<Item = u8> {
        let (mut spare, mut names) = (self.interchangeable, [UNNAMED; MAX_SYMBOLS]);
        let guess = guess.symbols();
        renaming.places[..guess.len()].iter().map(move |&from| {
            let symbol = renaming.symbols[usize::from(guess[usize::from(from)])];
            let Some(group) =
                self.interchangeable.iter().position(|group| group >> symbol & 1 == 1)
            else {
                return symbol;
            };
            let name = &mut names[usize::from(symbol)];
            if *name == UNNAMED {
                *name = spare[group].trailing_zeros() as u8;
                spare[group] &= spare[group] - 1;
            }
            *name
        })
    }
}

fn symbols_of(code: Code) -> Symbols {
    code.symbols().iter().fold(0, |symbols, symbol| symbols | 1 << symbol)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::rules::{Dictionary, Preset, Variant};

    fn openings(kind: Preset) -> Vec<String> {
        let game = kind.game(&Variant::default(), Dictionary::of_length).unwrap();
        let symmetry = Symmetry::of(&game);
        let classes = symmetry.classes(game.secrets());
        game.guesses()
            .filter(|&guess| classes.is_representative(guess))
            .map(|guess| game.spell(guess))
            .collect()
    }

    #[test]
    fn few_openings_differ() {
        assert_eq!(openings(Preset::Bulls), ["0123"]);
        assert_eq!(openings(Preset::Numbers), ["1023", "1234"]);
        assert_eq!(openings(Preset::Mastermind), ["1111", "1112", "1122", "1123", "1234"]);
    }
}
