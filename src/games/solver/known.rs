//! The proven optima of some games, which are shown beside other results. The search never reads them.

use crate::games::rules::{Game, Preset};

/// The least total and the least worst case of a game. It may take a different strategy to reach
/// each.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Optimum {
    pub total: u64,
    pub worst: u32,
}

/// Each row has a preset, a length, a number of symbols, and the least total and least worst case
/// that `guesswork solve` proved.
const OPTIMA: &[(Preset, usize, usize, u64, u32)] = &[
    (Preset::Numbers, 1, 10, 45, 9),
    (Preset::Numbers, 2, 10, 391, 6),
    (Preset::Numbers, 3, 10, 3151, 6),
    (Preset::Numbers, 4, 10, 23283, 7),
    (Preset::Bulls, 1, 10, 55, 10),
    (Preset::Bulls, 2, 10, 451, 6),
    (Preset::Bulls, 3, 10, 3575, 6),
    (Preset::Bulls, 4, 10, 26274, 7),
    (Preset::Mastermind, 3, 9, 3596, 6),
    (Preset::Mastermind, 4, 6, 5625, 5),
    (Preset::Mastermind, 4, 7, 11228, 6),
];

pub fn proven_optimum(game: &Game) -> Option<Optimum> {
    // Games are compared by their rules, since neither the name nor the spelling of the symbols changes an optimum.
    let rules = |game: &Game| {
        let patterns = game.symbol_codes().map(|codes| (codes.secrets, codes.guesses));
        (patterns, game.length(), game.symbol_count(), game.clue_rule().clone(), game.guess_rule())
    };
    let found = OPTIMA.iter().find(|&&(preset, length, symbols, ..)| {
        Game::of_digits(preset, length, symbols).is_ok_and(|known| rules(&known) == rules(game))
    });
    found.map(|&(.., total, worst)| Optimum { total, worst })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::solver::Objective;
    use crate::games::solver::samples::solved;

    /// The benchmark proves the larger ones again.
    #[test]
    fn the_search_confirms_the_smaller_optima() {
        let games = OPTIMA.iter().map(|row| Game::of_digits(row.0, row.1, row.2).unwrap());
        for game in games.filter(|game| game.secret_count() < 2000) {
            let [total, worst] =
                [Objective::Total, Objective::Worst].map(|aim| solved(&game, aim, None).unwrap());
            let found = Optimum { total: total.histogram.total(), worst: worst.histogram.worst() };
            assert_eq!(proven_optimum(&game), Some(found));
        }
    }
}
