//! Tests that compare the solver with the exhaustive search, and with published results.

use std::num::NonZero;
use std::time::Duration;

use proptest::prelude::*;
use proptest::sample::Index;

use super::oracle::Oracle;
use super::samples::{small_game, solved};
use super::search::{Board, Cap, Effort, IMPOSSIBLE, ProgressMeter, Rule, Search, Span, Symmetry};
use super::*;
use crate::games::rules::{Code, Dictionary, Game, GuessRule, Preset};
use crate::support::interrupt::Interrupt;
use crate::support::testing::seeded;

fn run(game: &Game, request: SolveOptions) -> Result<Solution, SolveError> {
    solve(game, &request, &Interrupt::default(), &Progress::default())
}

fn least_total(kind: Preset, length: usize, symbols: usize, cap: Option<u32>) -> u64 {
    let game = Game::of_digits(kind, length, symbols).unwrap();
    solved(&game, Objective::Total, cap).unwrap().histogram.total()
}

fn agrees_with_the_oracle(game: &Game) {
    let (mut oracle, all) = (Oracle::new(game), Vec::from_iter(game.secrets()));
    let worst = oracle.worst(&all);
    for cap in [None, Some(worst - 1), Some(worst), Some(worst + 1)] {
        if cap != Some(0) {
            let total = solved(game, Objective::Total, cap).map(|found| found.histogram.total());
            assert_eq!(total, oracle.total(&all, cap), "{game:?} within {cap:?}");
            let least = solved(game, Objective::Worst, cap).map(|found| found.histogram.worst());
            assert_eq!(least, total.and(Some(worst)), "{game:?} within {cap:?}");
        }
    }
}

#[test]
fn every_small_digit_game_agrees_with_the_oracle() {
    for kind in [Preset::Numbers, Preset::Bulls, Preset::Mastermind] {
        let sizes = (1..=7).flat_map(|length| (1..=9).map(move |symbols| (length, symbols)));
        let games =
            sizes.filter_map(|(length, symbols)| Game::of_digits(kind, length, symbols).ok());
        games
            .filter(|game| game.secret_count() <= 64)
            .for_each(|game| agrees_with_the_oracle(&game));
    }
}

/// Words that differ in one letter are where a guess rule costs most.
#[test]
fn families_of_words_agree_with_the_oracle_under_each_guess_rule() {
    let all = Dictionary::built_in();
    let mut costs_more = [false; 2];
    for endings in [["ight", "atch"], ["ound", "ills"], ["ower", "aste"]] {
        let secrets =
            all.answers().words().iter().filter(|word| endings.iter().any(|it| word.ends_with(it)));
        let dictionary = Dictionary::new(secrets.take(18).collect())
            .with_guesses(&all.guesses().words().iter().step_by(150).collect());
        let game = Game::of_words(Preset::Wordle, 5, &dictionary).unwrap();
        let totals = [GuessRule::Any, GuessRule::Hard, GuessRule::Consistent].map(|rule| {
            let game = game.clone().with_guess_rule(rule).unwrap();
            agrees_with_the_oracle(&game);
            solved(&game, Objective::Total, None).unwrap().histogram.total()
        });
        assert!(totals.is_sorted());
        costs_more = [0, 1].map(|rule| costs_more[rule] || totals[rule] < totals[rule + 1]);
    }
    assert_eq!(costs_more, [true; 2]);
}

/// The guess that a one-step rule must make, worked out the slow way.
fn by_the_book(method: Method, candidates: &Candidates, moves: &[Move]) -> Code {
    let rank = |&guess: &Code| {
        let sizes = candidates.counts(guess).into_iter().map(|(_, size)| size as u64);
        let score = match method {
            Method::Knuth => sizes.max().unwrap(),
            Method::Parts => u64::MAX - sizes.count() as u64,
            Method::Expected => sizes.map(|size| size * size).sum(),
            _ => sizes.map(|size| weights::information(size as usize)).sum(),
        };
        (score, !candidates.contains(guess))
    };
    let game = candidates.game();
    game.guesses().filter(|&guess| game.allows(moves, guess)).min_by_key(rank).unwrap()
}

fn follows_the_rule(method: Method, tree: &Tree, candidates: &Candidates, moves: &[Move]) -> bool {
    tree.guess == by_the_book(method, candidates, moves)
        && tree.branches().iter().all(|(clue, next)| {
            let played = Move { guess: tree.guess, clue: *clue };
            follows_the_rule(method, next, &candidates.after(played), &[moves, &[played]].concat())
        })
}

const RULES: [Method; 4] = [Method::Knuth, Method::Entropy, Method::Parts, Method::Expected];

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn small_games_of_every_kind_agree_with_the_oracle(game in small_game()) {
        agrees_with_the_oracle(&game);
    }

    #[test]
    fn a_search_on_several_threads_agrees_with_the_oracle(game in small_game()) {
        let (mut oracle, all) = (Oracle::new(&game), Vec::from_iter(game.secrets()));
        let request = SolveOptions { threads: NonZero::new(3), ..SolveOptions::default() };
        let total = run(&game, request).unwrap().strategy.verify(&Interrupt::default()).unwrap().total();
        prop_assert_eq!(Some(total), oracle.total(&all, None));
        let worst = run(&game, SolveOptions { objective: Objective::Worst, ..request }).unwrap().histogram.worst();
        prop_assert_eq!(worst, oracle.worst(&all));
    }

    #[test]
    fn a_search_at_any_budget_gives_a_true_bound(game in small_game(), cap in prop::option::of(2..6_u32)) {
        let least = Oracle::new(&game).total(&Vec::from_iter(game.secrets()), cap);
        let (board, symmetry) = (Board::new(&game, game.guesses().collect()), Symmetry::of(&game));
        let (set, effort, meter) = (board.members(game.secrets()), Effort::default(), ProgressMeter::default());
        let estimates = Rule::LeastEstimate.weights(set.len());
        let (search, root) = (Search::new(&board, &effort, &meter, &estimates), board.root(&set, &symmetry, Cap(cap)));
        for budget in (1..least.unwrap_or(30) + 4).step_by(3) {
            let bound = search.bound_by_search(root, None, budget).unwrap();
            prop_assert!(least.map_or(bound >= budget, |least| (least.min(budget)..=least).contains(&bound)));
        }
    }

    /// Parts of a game have many sets that are images of each other, and no symmetry to skip them.
    #[test]
    fn some_of_a_digit_game_s_secrets_agree_with_the_oracle(
        (preset, length, symbols) in prop::sample::select(&[(Preset::Numbers, 3, 5), (Preset::Bulls, 3, 5), (Preset::Mastermind, 3, 4), (Preset::Mastermind, 2, 8)]),
        bits: u64,
        cap in prop::option::of(3..6_u32),
    ) {
        let game = Game::of_digits(preset, length, symbols).unwrap();
        let (board, symmetry) = (Board::new(&game, game.guesses().collect()), Symmetry::default());
        let kept = game.secrets().enumerate().filter(|(at, _)| (bits | 1) >> at & 1 == 1);
        let secrets = Vec::from_iter(kept.map(|(_, secret)| secret));
        let (set, effort, meter) = (board.members(secrets.iter().copied()), Effort::default(), ProgressMeter::default());
        let estimates = Rule::LeastEstimate.weights(set.len());
        let (search, root) = (Search::new(&board, &effort, &meter, &estimates), board.root(&set, &symmetry, Cap(cap)));
        let verdict = search.least_total(root, IMPOSSIBLE, Span::NONE).unwrap();
        let plan = verdict.guess().map(|guess| search.cheapest_plan(root, guess).unwrap());
        let least = Oracle::new(&game).total(&secrets, cap);
        prop_assert_eq!(plan.map(|it| (it.total, verdict.cost())), least.map(|it| (it, it)));
    }

    #[test]
    fn a_fixed_opening_agrees_with_the_oracle(
        game in small_game(),
        pick: Index,
        cap in prop::option::of(1..7_u32),
    ) {
        let first = game.guess(pick.index(game.guess_count() as usize) as u64);
        let (mut oracle, all) = (Oracle::new(&game), Vec::from_iter(game.secrets()));
        let request = SolveOptions { first: Some(first), max_guesses: cap.and_then(NonZero::new), ..SolveOptions::default() };
        let total = run(&game, request).ok().map(|found| (found.histogram.total(), found.is_optimal()));
        prop_assert_eq!(total, oracle.total_after(first, &all, cap).map(|total| (total, true)));
        let worst = run(&game, SolveOptions { objective: Objective::Worst, ..request }).ok();
        let least = (1..).find(|&cap| oracle.total_after(first, &all, Some(cap)).is_some());
        prop_assert_eq!(worst.map(|found| found.histogram.worst()), total.and(least));
    }

    #[test]
    fn one_step_rules_choose_as_defined_and_claim_no_more_than_is_true(game in small_game()) {
        let (mut oracle, all) = (Oracle::new(&game), Vec::from_iter(game.secrets()));
        for method in RULES {
            let found = run(&game, SolveOptions { method, ..SolveOptions::default() }).unwrap();
            prop_assert!(follows_the_rule(method, &found.strategy.tree, &Candidates::all(&game).unwrap(), &[]));
            prop_assert!(Some(found.lower_bound) <= oracle.total(&all, None));
            let found = run(&game, SolveOptions { method, objective: Objective::Worst, ..SolveOptions::default() }).unwrap();
            prop_assert!(found.lower_bound <= oracle.worst(&all).into());
        }
    }
}

#[test]
fn one_step_rules_choose_as_defined_in_larger_games() {
    for (length, symbols) in [(3, 7), (5, 3), (9, 2)] {
        let game = Game::of_digits(Preset::Mastermind, length, symbols).unwrap();
        for method in RULES {
            let tree = run(&game, SolveOptions { method, ..SolveOptions::default() })
                .unwrap()
                .strategy
                .tree;
            assert!(
                follows_the_rule(method, &tree, &Candidates::all(&game).unwrap(), &[]),
                "{method:?}"
            );
        }
    }
}

#[test]
fn published_totals() {
    assert_eq!(least_total(Preset::Mastermind, 4, 6, None), 5625);
    assert_eq!(least_total(Preset::Mastermind, 4, 6, Some(5)), 5626);
    assert_eq!(least_total(Preset::Bagels, 3, 9, None), 3596);
    assert_eq!(least_total(Preset::Bulls, 3, 10, None), 3575);
    let mastermind = Game::of_digits(Preset::Mastermind, 4, 6).unwrap();
    let knuth = run(&mastermind, SolveOptions { method: Method::Knuth, ..SolveOptions::default() })
        .unwrap();
    assert_eq!((knuth.histogram.total(), knuth.histogram.worst()), (5801, 5));
}

#[test]
fn chen_and_lin_s_formula() {
    for n in (4..=16_u64).step_by(2) {
        let game = Game::of_digits(Preset::Bulls, 2, n as usize).unwrap();
        let total = (4 * n.pow(3) + 21 * n.pow(2) + 72 - 76 * n) / 12;
        assert_eq!(least_total(Preset::Bulls, 2, n as usize, None), total);
        let worst = solved(&game, Objective::Worst, None).unwrap().histogram.worst();
        assert_eq!(u64::from(worst), n / 2 + 1);
    }
}

#[test]
fn threads_change_no_total() {
    let game = Game::of_digits(Preset::Numbers, 4, 7).unwrap();
    for objective in [Objective::Total, Objective::Worst] {
        let [alone, shared] = [1, 4].map(|threads| {
            let request = SolveOptions {
                objective,
                threads: NonZero::new(threads),
                ..SolveOptions::default()
            };
            run(&game, request).map(|found| (found.histogram.total(), found.lower_bound)).unwrap()
        });
        assert_eq!(alone, shared);
    }
}

#[test]
fn a_stop_at_any_time_leaves_a_whole_strategy_and_a_true_bound() {
    let game = Game::of_digits(Preset::Mastermind, 4, 7).unwrap();
    for milliseconds in [0, 3, 30, 300] {
        let time_limit = Some(Duration::from_millis(milliseconds));
        let found = run(&game, SolveOptions { time_limit, ..SolveOptions::default() }).unwrap();
        assert_eq!(found.strategy.verify(&Interrupt::default()).as_ref(), Ok(&found.histogram));
        assert!((found.lower_bound..=found.histogram.total()).contains(&11_228), "{found:?}");
        assert_eq!(found.was_stopped, !found.is_optimal());
    }
}

#[test]
fn every_use_of_symmetry_gives_the_same_total() {
    use SymmetryUse::{Both, Guesses, None, Sets};
    for (preset, length, symbols, total) in
        [(Preset::Mastermind, 3, 6, 854), (Preset::Numbers, 2, 10, 391)]
    {
        let game = Game::of_digits(preset, length, symbols).unwrap();
        for symmetry in [Both, Guesses, Sets, None] {
            let found = run(&game, SolveOptions { symmetry, ..SolveOptions::default() }).unwrap();
            assert_eq!((found.histogram.total(), found.lower_bound), (total, total));
        }
    }
}

#[test]
fn a_long_proof_starts_by_raising_its_bound() {
    let game = Game::of_digits(Preset::Mastermind, 4, 9).unwrap();
    let (interrupt, progress) = (Interrupt::default(), Progress::default());
    let request =
        SolveOptions { time_limit: Some(Duration::from_secs(3600)), ..SolveOptions::default() };
    let by_sizes =
        run(&game, SolveOptions { method: Method::Parts, ..request }).unwrap().lower_bound;
    let found = std::thread::scope(|scope| {
        let solving = scope.spawn(|| solve(&game, &request, &interrupt, &progress));
        while progress.status().lower_bound <= by_sizes && !solving.is_finished() {
            std::thread::sleep(Duration::from_millis(5));
        }
        interrupt.raise();
        solving.join().unwrap().unwrap()
    });
    assert!((by_sizes + 1..34_666).contains(&found.lower_bound), "{}", found.lower_bound);
}
