//! Rates guesses by looking one move ahead on a sample of the candidates, for positions too large to search.

use super::Candidates;
use super::scoring::{Columns, Scorer};
use super::weights::{Pace, UNIT, information, log2};
use crate::games::rules::{Code, Move, Pattern};
use crate::support::chance::Chance;

const SAMPLED_SECRETS: usize = 12_000;
const SAMPLED_GUESSES: usize = 3_000;
/// How many of the guesses that do best on the sample are then tried on every candidate.
const FINALISTS: usize = 6;

/// Yields all of `0..count` if that is at most `most` numbers. Otherwise it splits the range into
/// `most` equal parts, and yields one number from each. The sample is the same on every run.
fn sample(count: u64, most: usize) -> impl Iterator<Item = u64> {
    let (taken, mut chance) = (count.min(most as u64), Chance::from_seed(0));
    (0..taken).map(move |stretch| {
        let (start, end) = (stretch * count / taken, (stretch + 1) * count / taken);
        start + chance.below(end - start)
    })
}

pub fn some_of(candidates: &Candidates, most: usize) -> impl Iterator<Item = Code> + '_ {
    sample(candidates.len() as u64, most).map(|index| candidates.get(index as usize))
}

/// Returns legal guesses that are worth a try, in ascending order: at most `inside` candidates, and
/// about `outside` other codes. In a game of digits, half of the others are candidates with a few
/// symbols swapped, since late in a long game an arbitrary guess tells little.
pub fn some_guesses(
    candidates: &Candidates,
    moves: &[Move],
    inside: usize,
    outside: usize,
) -> Vec<Code> {
    let (game, mut chance) = (candidates.game(), Chance::from_seed(0));
    let pattern = game.symbol_codes().map(|codes| codes.guesses);
    let near = if pattern.is_some() { outside / 2 } else { 0 };
    let mut guesses: Vec<Code> = some_of(candidates, inside).collect();
    guesses.extend(sample(game.guess_count(), outside - near).map(|index| game.guess(index)));
    for _ in 0..near {
        let candidate = candidates.get(chance.below(candidates.len() as u64) as usize);
        let mut symbols = candidate.symbols().to_vec();
        for _ in 0..=chance.below(2) {
            let [from, to] = [(); 2].map(|()| chance.below(game.length() as u64) as usize);
            symbols.swap(from, to);
        }
        if !pattern.is_some_and(Pattern::bars_leading_zero) || symbols[0] != 0 {
            guesses.push(Code::new(&symbols));
        }
    }
    guesses.retain(|&guess| game.allows(moves, guess));
    guesses.sort_unstable();
    guesses.dedup();
    guesses
}

/// Returns the few guesses that tell the most about a sample of the candidates, and the pace that
/// the best of them suggests.
pub fn finalists(candidates: &Candidates, moves: &[Move]) -> (Vec<Code>, Pace) {
    let secrets = Columns::new(candidates.game(), some_of(candidates, SAMPLED_SECRETS));
    let unknown: Vec<u64> = (0..=secrets.len()).map(information).collect();
    let scorer = Scorer::new(candidates.game());
    let mut counter = scorer.size_counter();
    let mut ranked: Vec<(u64, Code)> =
        some_guesses(candidates, moves, SAMPLED_GUESSES / 2, SAMPLED_GUESSES / 2)
            .into_iter()
            .map(|guess| {
                (
                    counter.split(guess, &secrets).misses.iter().map(|&size| unknown[size]).sum(),
                    guess,
                )
            })
            .collect();
    ranked.sort_unstable();
    let size = secrets.len() as u64;
    let pace = Pace::from_bits(log2(size) - ranked[0].0 / size);
    (ranked.into_iter().take(FINALISTS).map(|(_, guess)| guess).collect(), pace)
}

/// Estimates the total that starts with `guess`, from the sizes of its cells alone.
pub fn estimate(candidates: &Candidates, guess: Code, pace: Pace) -> u64 {
    let win = candidates.game().winning_clue();
    let misses = candidates.counts(guess).into_iter().filter(|&(clue, _)| clue != win);
    candidates.len() as u64 + misses.map(|(_, size)| pace.total(size)).sum::<u64>().div_ceil(UNIT)
}
