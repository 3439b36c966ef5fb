//! One move of lookahead, on samples where a game is too large to try everything.

use super::Candidates;
use super::scoring::{Columns, Scorer};
use crate::chance::Chance;
use crate::rules::Code;

const SAMPLED_SECRETS: u64 = 4096;
const SCORINGS: u64 = 24_000_000;

/// All of `0..count`, or `most` of them, one from each equal stretch; the same on every run.
fn sample(count: u64, most: u64) -> impl Iterator<Item = u64> {
    let (taken, mut chance) = (count.min(most), Chance::from_seed(0));
    (0..taken).map(move |stretch| {
        let (start, end) = (stretch * count / taken, (stretch + 1) * count / taken);
        start + chance.below(end - start)
    })
}

/// The guess that leaves the fewest candidates on average. There must be a candidate.
pub fn best_guess(candidates: &Candidates) -> Code {
    let (game, count) = (candidates.game(), candidates.len() as u64);
    let candidate = |index| candidates.get(index as usize);
    let secrets = Columns::new(game, sample(count, SAMPLED_SECRETS).map(candidate));
    let tries = SCORINGS / 2 / (secrets.len() as u64 + 200);
    let others = sample(game.guess_count(), tries).map(|index| game.guess(index));
    let scorer = Scorer::new(game);
    let (mut clues, mut sizes) = (Vec::new(), vec![0_u64; scorer.clue_count()]);
    let left_by = |&guess: &Code| {
        scorer.score_secrets(guess, &secrets, &mut clues);
        clues.iter().for_each(|&clue| sizes[usize::from(clue)] += 1);
        sizes[usize::from(scorer.win())] = 0;
        clues.iter().map(|&clue| std::mem::take(&mut sizes[usize::from(clue)]).pow(2)).sum::<u64>()
    };
    sample(count, tries).map(candidate).chain(others).min_by_key(left_by).expect("a candidate")
}
