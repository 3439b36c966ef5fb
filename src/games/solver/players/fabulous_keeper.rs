//! The keeper that makes the game last longest.

use std::cmp::Reverse;

use super::Keeper;
use crate::games::rules::{Clue, Code, Game};
use crate::games::solver::position::Position;
use crate::games::solver::search::{Cap, Effort, Legal, Node, Search, Span, Stopped, Symmetry};
use crate::games::solver::{Candidates, Move, TooManyCodes, book};
use crate::support::interrupt::{Interrupt, Interrupted};

/// The work that the keeper may spend, for one clue, on finding a longer game than the one that is already proven.
const WORK: u64 = 200_000_000;

/// A keeper that never chooses a secret, but gives only clues that some secret fits. It uses no randomness.
#[derive(Debug, Clone)]
pub struct FabulousKeeper {
    candidates: Candidates,
    symmetry: Symmetry,
    moves: Vec<Move>,
    /// The number of guesses that any finder is proven to need from this position.
    assured: u32,
}

/// A clue that the keeper could give.
struct Reply {
    clue: Clue,
    left: Candidates,
}

/// The best reply found so far, and the guesses that any finder needs after it.
#[derive(Clone, Copy)]
struct Choice {
    reply: usize,
    guesses: u32,
}

impl FabulousKeeper {
    pub fn new(game: &Game) -> Result<Self, TooManyCodes> {
        let (candidates, symmetry) = (Candidates::all(game)?, Symmetry::of(game));
        Ok(Self { candidates, symmetry, moves: Vec::new(), assured: 0 })
    }

    /// Returns the clue for `guess`, and how many guesses any finder is proven to need after it.
    fn choose(&self, guess: Code, work: u64, interrupt: &Interrupt) -> (Clue, u32) {
        let win = self.candidates.game().winning_clue();
        let counts = self.candidates.counts(guess).into_iter();
        let misses = counts.filter(|&(clue, _)| clue != win);
        let Some((largest, size)) = misses.min_by_key(|&(_, size)| Reverse(size)) else {
            return (win, 0);
        };
        if size <= 1 {
            return (largest, 0);
        }
        let Some(position) = Position::new(&self.candidates, &self.moves, &self.symmetry, None)
        else {
            return (largest, 0);
        };
        let parts = self.candidates.partition(guess).into_iter().filter(|&(clue, _)| clue != win);
        let mut replies: Vec<Reply> = parts.map(|(clue, left)| Reply { clue, left }).collect();
        replies.sort_by_key(|reply| Reverse(reply.left.len()));
        let Choice { reply, guesses } = position.board.with_table(position.root(), |root| {
            let symmetry = &root.symmetry.after(guess);
            let sets: Vec<_> =
                replies.iter().map(|reply| position.subset(root, &reply.left)).collect();
            let after = |reply: &Reply| Legal::after(&position.board, guess, reply.left.get(0));
            let legal: Vec<Option<Legal>> = replies.iter().map(after).collect();
            let nodes: Vec<Node> = (sets.iter().zip(&legal))
                .map(|(set, legal)| Node { legal: legal.as_ref(), ..root.child(set, symmetry) })
                .collect();
            // The search for a reply that keeps the proven length of the game has no limit on its
            // work. An earlier search proved that length, so this one is affordable too.
            let unlimited = Effort::until(None, interrupt);
            let owed = self.assured.saturating_sub(1).max(1);
            let kept = first_needing(&position.search(&unlimited), &nodes, 0..nodes.len(), owed);
            let mut choice = kept.ok().flatten().unwrap_or(Choice { reply: 0, guesses: 1 });
            let effort = Effort::of_work(work, interrupt);
            // If the work runs out, the best choice so far stands.
            let _ = improve_choice(&position.search(&effort), &nodes, &replies, &mut choice);
            choice
        });
        (replies[reply].clue, if position.has_every_guess { guesses } else { 0 })
    }
}

/// Returns the first reply in `order` after which every finder needs at least this many guesses.
fn first_needing(
    search: &Search,
    nodes: &[Node],
    order: impl IntoIterator<Item = usize>,
    guesses: u32,
) -> Result<Option<Choice>, Stopped> {
    for reply in order {
        let node = Node { cap: Cap(Some(guesses - 1)), ..nodes[reply] };
        if search.within_cap(node, Span::NONE)?.is_none() {
            return Ok(Some(Choice { reply, guesses }));
        }
    }
    Ok(None)
}

/// Changes `choice` to a reply that makes the game last longest. Among such replies, it takes the
/// one that is hardest for a finder that always guesses the smallest candidate.
fn improve_choice(
    search: &Search,
    nodes: &[Node],
    replies: &[Reply],
    choice: &mut Choice,
) -> Result<(), Stopped> {
    // The replies before the current choice are already known to give a shorter game.
    let from = |choice: &Choice| choice.reply..nodes.len();
    while let Some(longer) = first_needing(search, nodes, from(choice), choice.guesses + 1)? {
        *choice = longer;
    }
    let mut order: Vec<usize> = from(choice).collect();
    order.sort_by_cached_key(|&reply| Reverse(worst_case_of_smallest_first(&replies[reply].left)));
    let harder = order.into_iter().take_while(|&reply| reply != choice.reply);
    *choice = first_needing(search, nodes, harder, choice.guesses)?.unwrap_or(*choice);
    Ok(())
}

/// Returns the most guesses that a finder can be made to need if it always tries the smallest
/// candidate.
fn worst_case_of_smallest_first(candidates: &Candidates) -> usize {
    if candidates.len() <= 2 {
        return candidates.len();
    }
    let (win, parts) = (candidates.game().winning_clue(), candidates.partition(candidates.get(0)));
    let misses = parts.iter().filter(|(clue, _)| *clue != win);
    1 + misses.map(|(_, left)| worst_case_of_smallest_first(left)).max().unwrap_or(0)
}

impl Keeper for FabulousKeeper {
    fn respond(&mut self, guess: Code, interrupt: &Interrupt) -> Result<Clue, Interrupted> {
        let stored = if self.moves.is_empty() {
            book::first_clue(self.candidates.game(), guess)
        } else {
            None
        };
        let (clue, assured) = stored.unwrap_or_else(|| self.choose(guess, WORK, interrupt));
        interrupt.check()?;
        self.candidates = self.candidates.after(Move { guess, clue });
        self.moves.push(Move { guess, clue });
        (self.symmetry, self.assured) = (self.symmetry.after(guess), assured);
        Ok(clue)
    }

    fn reveal(&self) -> Code {
        self.candidates.get(0)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use proptest::prelude::*;
    use proptest::sample::Index;

    use super::*;
    use crate::games::solver::oracle::Oracle;
    use crate::games::solver::proven_optimum;
    use crate::games::solver::samples::{numbers, small_game};
    use crate::support::testing::seeded;

    /// The opening table, worked out with no limit on the work.
    fn generated_table() -> String {
        let (game, interrupt) = (numbers(4), Interrupt::default());
        let keeper = FabulousKeeper::new(&game).unwrap();
        let classes = keeper.symmetry.classes(game.secrets());
        let entry = |guess| {
            let (clue, guesses_left) = keeper.choose(guess, u64::MAX, &interrupt);
            (game.spell(guess), book::OpeningClue { clue: clue.to_string(), guesses_left })
        };
        let table: BTreeMap<_, _> =
            game.guesses().filter(|&guess| classes.is_representative(guess)).map(entry).collect();
        serde_json::to_string_pretty(&table).unwrap() + "\n"
    }

    #[test]
    #[ignore = "rewrites data/number-game/keeper-4.json"]
    fn write_the_keeper_table() {
        let path = concat!(env!("CARGO_MANIFEST_DIR"), "/data/number-game/keeper-4.json");
        std::fs::write(path, generated_table()).unwrap();
    }

    #[test]
    fn the_table_s_clues_leave_as_many_guesses_as_it_says() {
        let game = numbers(4);
        for opening in ["9807", "5678"] {
            let guess = game.parse_guess(opening).unwrap();
            let (clue, guesses) = book::first_clue(&game, guess).unwrap();
            let left = Candidates::all(&game).unwrap().after(Move { guess, clue });
            let position = Position::new(
                &left,
                &[Move { guess, clue }],
                &Symmetry::of(&game).after(guess),
                None,
            )
            .unwrap();
            let effort = Effort::default();
            let proof = first_needing(&position.search(&effort), &[position.root()], [0], guesses);
            assert!(position.has_every_guess && proof.unwrap().is_some());
        }
    }

    #[test]
    fn the_first_clue_makes_sure_of_the_least_worst_case() {
        for opening in ["7", "10", "12", "102", "123", "1023", "1234"] {
            let game = numbers(opening.len());
            let mut keeper = FabulousKeeper::new(&game).unwrap();
            keeper.respond(game.parse_guess(opening).unwrap(), &Interrupt::default()).unwrap();
            assert_eq!(1 + keeper.assured, proven_optimum(&game).unwrap().worst, "{opening}");
        }
    }

    #[test]
    fn the_smallest_candidate_needs_eight_guesses_or_more() {
        let (game, interrupt) = (numbers(4), Interrupt::default());
        let (mut keeper, mut guesses) = (FabulousKeeper::new(&game).unwrap(), 1);
        while keeper.respond(keeper.reveal(), &interrupt).unwrap() != game.winning_clue() {
            guesses += 1;
        }
        assert!(guesses >= 8, "{guesses}");
    }

    proptest! {
        #![proptest_config(seeded(60))]

        #[test]
        fn every_clue_is_one_that_lasts_longest(game in small_game(), picks: [Index; 3]) {
            let (mut keeper, mut oracle) = (FabulousKeeper::new(&game).unwrap(), Oracle::new(&game));
            for pick in picks {
                oracle.set_moves(&keeper.moves);
                let guess = *pick.get(&oracle.legal());
                let lasts = |(clue, left): (Clue, Candidates)| match clue == game.winning_clue() {
                    true => (clue, 0),
                    false => {
                        oracle.set_moves(&[&keeper.moves[..], &[Move { guess, clue }]].concat());
                        (clue, oracle.worst(&Vec::from_iter(left.iter())))
                    }
                };
                let lasting: BTreeMap<_, _> = keeper.candidates.partition(guess).into_iter().map(lasts).collect();
                let clue = keeper.respond(guess, &Interrupt::default()).unwrap();
                prop_assert_eq!(lasting.get(&clue), lasting.values().max());
            }
        }
    }
}
