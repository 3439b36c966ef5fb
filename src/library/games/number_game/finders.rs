//! The Number Game's finder classes: `NaiveSecretFinder`, `RandomSecretFinder` and
//! `FabulousSecretFinder`.

use std::cell::RefCell;

use rhai::plugin::*;
use rhai::{FnPtr, Map};

use super::keepers::KeeperState;
use super::values::{Number, Similarity};
use super::{AnyInt, game_for_a_player};
use crate::games::rules::{Clue, Code, Game, Pairs};
use crate::games::solver::{
    Candidates, FabulousFinder, Finder, Move, NaiveFinder, PlayError, RandomFinder, contradiction,
};
use crate::language::callback::Callback;
use crate::language::classes::Instance;
use crate::language::host::thrown;
use crate::language::integers::mismatch;
use crate::language::{Host, Native};
use crate::library::Shared;

/// A `SecretKeeper`, or a script's own object with `respond`.
type AnyKeeper = Dynamic;

const NO_NUMBER_FITS: &str = "no number fits the answers";

enum FinderClass {
    Naive(NaiveFinder),
    Random(RandomFinder),
    Fabulous(FabulousFinder),
}

pub struct FinderState {
    class: FinderClass,
    game: Game,
    /// The guess that waits for its clue.
    pending: Option<Code>,
    guesses: u64,
    /// The moves so far, kept in order to say which clues contradict each other. The naive finder
    /// never reports a contradiction, so it keeps none.
    moves: Vec<Move>,
}

impl FinderState {
    fn start(class: FinderClass, game: Game) -> Shared<Self> {
        RefCell::new(Self { class, game, pending: None, guesses: 0, moves: Vec::new() }).into()
    }

    fn finder(&mut self) -> &mut dyn Finder {
        match &mut self.class {
            FinderClass::Naive(finder) => finder,
            FinderClass::Random(finder) => finder,
            FinderClass::Fabulous(finder) => finder,
        }
    }

    fn guess(&mut self, host: &Host) -> Native<Code> {
        if let (FinderClass::Naive(finder), Some(guess)) = (&mut self.class, self.pending) {
            // The naive finder needs no clue: being asked again shows that its guess was wrong.
            let clue = Clue::Pairs(Pairs { in_place: 0, out_of_place: 0 });
            finder.learn(Move { guess, clue }).map_err(thrown)?;
        }
        let guess = match self.finder().guess(&mut host.chance(), &host.interrupt) {
            Err(PlayError::NoSecretFits(_)) => Err(thrown(NO_NUMBER_FITS)),
            other => other.map_err(thrown),
        }?;
        self.pending = Some(guess);
        self.guesses += 1;
        Ok(guess)
    }

    fn learn(&mut self, played: Move, host: &Host) -> Native<()> {
        if self.finder().learn(played).is_err() {
            return Err(thrown(format!(
                "{NO_NUMBER_FITS}: {}",
                self.describe_contradiction(played, host)?
            )));
        }
        self.pending = None;
        if !matches!(self.class, FinderClass::Naive(_)) {
            self.moves.push(played);
        }
        Ok(())
    }

    /// Lists a few clues that contradict each other, from the moves so far and `last`.
    fn describe_contradiction(&self, last: Move, host: &Host) -> Native<String> {
        let moves = [&self.moves[..], &[last]].concat();
        let all = Candidates::all(&self.game).map_err(thrown)?;
        let few = contradiction(&all, &moves, &host.interrupt).map_err(thrown)?;
        let told = few.into_iter().flatten().map(|index| {
            format!("{} for {}", Similarity::of(moves[index].clue), Number::of(moves[index].guess))
        });
        Ok(told.collect::<Vec<_>>().join(", "))
    }
}

/// Gets the clue for a guess from a built-in keeper, or from a script's `respond`.
fn ask(context: &NativeCallContext, keeper: &mut AnyKeeper, guess: Code) -> Native<Clue> {
    let (engine, number) = (context.engine(), Number::of(guess));
    if let Some(keeper) = keeper.read_lock::<Shared<KeeperState>>() {
        let mut keeper = keeper.borrow_mut();
        let (digits, guessed) = (keeper.game.length(), guess.symbols().len());
        if digits != guessed {
            return Err(thrown(format!("the finder has {guessed} digits, the keeper {digits}")));
        }
        return keeper.respond(guess, &Host::of(engine).interrupt);
    }
    let method =
        keeper.read_lock::<Map>().and_then(|map| map.get("respond")?.flatten_clone().try_cast());
    let of_class = Instance::within(keeper).and_then(|it| it.class().method("respond", 1));
    let method: FnPtr = match method {
        None if let Some(method) = of_class => method.function.clone(),
        Some(method) => method,
        None if defines_respond(context) => FnPtr::new("respond")?,
        None => return Err(mismatch(engine, "a keeper, or an object with respond", keeper)),
    };
    let answer =
        Callback::new(context, method).call(context, Some(keeper), [Dynamic::from(number)])?;
    let similarity = answer.read_lock::<Similarity>().map(|similarity| similarity.clue());
    similarity.ok_or_else(|| mismatch(engine, "a Similarity from respond", &answer))
}

/// Whether the script has a method `fn respond(guess)`, for objects that carry none of their own.
fn defines_respond(context: &NativeCallContext) -> bool {
    context.iter_namespaces().any(|functions| functions.get_script_fn("respond", 1).is_some())
}

#[export_module]
pub mod finders {
    pub type SecretFinder = Shared<FinderState>;

    /// A finder that tries all numbers in order.
    ///
    /// ```console
    /// >> NaiveSecretFinder(4).make_a_guess()
    /// => 1023
    /// ```
    #[rhai_fn(name = "NaiveSecretFinder", volatile, return_raw)]
    pub fn naive(context: NativeCallContext, digits: AnyInt) -> Native<SecretFinder> {
        let game = game_for_a_player(context.engine(), &digits)?;
        Ok(FinderState::start(FinderClass::Naive(NaiveFinder::new(&game)), game))
    }

    /// A finder that guesses a random number that is still possible. `--picks` fixes its guesses.
    ///
    /// ```console
    /// >> RandomSecretFinder(4)
    /// => #<RandomSecretFinder digits: 4, guesses: 0, candidates: 4536>
    /// ```
    #[rhai_fn(name = "RandomSecretFinder", volatile, return_raw)]
    pub fn random(context: NativeCallContext, digits: AnyInt) -> Native<SecretFinder> {
        let game = game_for_a_player(context.engine(), &digits)?;
        Ok(FinderState::start(FinderClass::Random(RandomFinder::new(&game).map_err(thrown)?), game))
    }

    /// The finder that needs the fewest guesses: up to 4 digits, no finder has a lower mean.
    ///
    /// ```console
    /// >> FabulousSecretFinder(4).find(NaiveSecretKeeper(4, 4097))
    /// => 4097
    /// ```
    #[rhai_fn(name = "FabulousSecretFinder", volatile, return_raw)]
    pub fn fabulous(context: NativeCallContext, digits: AnyInt) -> Native<SecretFinder> {
        let game = game_for_a_player(context.engine(), &digits)?;
        Ok(FinderState::start(
            FinderClass::Fabulous(FabulousFinder::new(&game).map_err(thrown)?),
            game,
        ))
    }

    /// The finder's next guess.
    ///
    /// ```console
    /// >> NaiveSecretFinder(2).make_a_guess()
    /// => 10
    /// ```
    #[rhai_fn(volatile, return_raw)]
    pub fn make_a_guess(context: NativeCallContext, finder: SecretFinder) -> Native<Number> {
        finder.borrow_mut().guess(&Host::of(context.engine())).map(Number::of)
    }

    /// Tells the finder the clue for its last guess. The random and the fabulous finder throw as
    /// soon as no number fits the clues, and then wait for a better one.
    ///
    /// ```console
    /// >> finder = NaiveSecretFinder(2);
    /// >> finder.make_a_guess(); finder.process(Similarity(1, 0)); finder.make_a_guess()
    /// => 12
    /// ```
    #[rhai_fn(volatile, return_raw)]
    pub fn process(
        context: NativeCallContext,
        finder: SecretFinder,
        similarity: Similarity,
    ) -> Native<()> {
        let mut finder = finder.borrow_mut();
        let guess =
            finder.pending.ok_or_else(|| thrown("no guess waits for a clue: call make_a_guess"))?;
        finder.learn(Move { guess, clue: similarity.clue() }, &Host::of(context.engine()))
    }

    /// Plays a keeper to the end and returns its number. The keeper may be any object whose
    /// `respond` takes a `Number` and returns a `Similarity`.
    ///
    /// ```console
    /// >> RandomSecretFinder(4).find(#{ respond: |guess| guess.similarity_with(4097) })
    /// => 4097
    /// ```
    #[rhai_fn(volatile, return_raw)]
    pub fn find(
        context: NativeCallContext,
        finder: SecretFinder,
        mut keeper: AnyKeeper,
    ) -> Native<Number> {
        let host = Host::of(context.engine());
        let win = finder.borrow().game.winning_clue();
        loop {
            host.interrupt.check().map_err(thrown)?;
            // No borrow lasts through `ask`, which may run a script that uses this finder.
            let guess = finder.borrow_mut().guess(&host)?;
            let clue = ask(&context, &mut keeper, guess)?;
            finder.borrow_mut().learn(Move { guess, clue }, &host)?;
            if clue == win {
                return Ok(Number::of(guess));
            }
        }
    }

    #[rhai_fn(name = "to_string", name = "to_debug")]
    pub fn show(finder: SecretFinder) -> String {
        let FinderState { class, game, guesses, .. } = &*finder.borrow();
        let (name, candidates) = match class {
            FinderClass::Naive(_) => ("Naive", None),
            FinderClass::Random(finder) => ("Random", Some(finder.candidates())),
            FinderClass::Fabulous(finder) => ("Fabulous", Some(finder.candidates())),
        };
        let left = candidates.map_or(String::new(), |left| format!(", candidates: {}", left.len()));
        format!("#<{name}SecretFinder digits: {}, guesses: {guesses}{left}>", game.length())
    }
}
