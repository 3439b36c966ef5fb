//! The `solve` function and its options.

use std::num::NonZero;
use std::time::Duration;

use rhai::Map;
use rhai::plugin::*;

use super::game_options::guess_rule_in;
use super::games::expect_name;
use super::{expect_count, expect_guess, spelling};
use crate::games::rules::Game;
use crate::games::solver::{self, Candidates, Method, Objective, SolveOptions, Summary};
use crate::language::host::thrown;
use crate::language::integers::to_float;
use crate::language::values::inspect::as_text;
use crate::language::{Host, Native};

fn read_options(engine: &Engine, game: &Game, options: &Map) -> Native<SolveOptions> {
    let mut request = SolveOptions::default();
    for (option, value) in options.iter().filter(|(_, value)| !value.is_unit()) {
        let not_positive = || thrown(format!("{option} must be a positive number"));
        let name = || as_text(engine, value).map_err(thrown);
        let count = || NonZero::new(expect_count(engine, option, value)?).ok_or_else(not_positive);
        match option.as_str() {
            "hard" | "consistent" => {}
            "minimize" => request.objective = expect_name(option, &name()?, &Objective::ALL)?,
            "method" => request.method = expect_name(option, &name()?, &Method::ALL)?,
            "then_worst" => request.then_worst = crate::library::is_truthy(value),
            "first" => request.first = Some(expect_guess(engine, game, value)?),
            "threads" => request.threads = Some(count()?),
            "max_guesses" => {
                request.max_guesses = Some(count()?.try_into().unwrap_or(NonZero::<u32>::MAX))
            }
            "time_limit" => {
                let seconds =
                    to_float(value).filter(|&seconds| seconds > 0.0).ok_or_else(not_positive)?;
                request.time_limit = Duration::try_from_secs_f64(seconds).ok();
            }
            _ => {
                let known = "minimize, then_worst, method, max_guesses, first, threads, time_limit, hard and consistent";
                return Err(thrown(format!("solve has no option {option:?}, only {known}")));
            }
        }
    }
    if request.then_worst
        && (request.objective, request.method) != (Objective::Total, Method::Exact)
    {
        return Err(thrown("then_worst is for an exact search of the least total"));
    }
    Ok(request)
}

#[export_module]
pub mod solve {
    /// The best strategy for a game, as a map with the fields of `guesswork solve --json` and the
    /// strategy's `tree`. A map of options may follow: `minimize`, `then_worst`, `method`, `max_guesses`, `first`,
    /// `threads`, `time_limit`, `hard` and `consistent`. A cap that no strategy meets is an error.
    /// In place of a game, it takes a set of candidates.
    ///
    /// ```console
    /// >> best = solve(Game("bulls", 2));
    /// >> [best.total, best.optimal, best.tree.guess]
    /// => [451, true, "01"]
    /// >> solve(Game("mastermind"), #{ method: "knuth" }).histogram
    /// => [1, 6, 62, 533, 694]
    /// >> solve(Game("mastermind").candidates().filter(1123, "2,2")).total
    /// => 10
    /// ```
    #[rhai_fn(volatile, return_raw)]
    pub fn solve(context: NativeCallContext, game: Game) -> Native<Dynamic> {
        solve_with(context, game, Map::new())
    }

    #[rhai_fn(name = "solve", volatile, return_raw)]
    pub fn solve_with(context: NativeCallContext, game: Game, options: Map) -> Native<Dynamic> {
        let rule = guess_rule_in(context.engine(), &options)?.unwrap_or(game.guess_rule());
        let game = game.with_guess_rule(rule).map_err(thrown)?;
        let first = options
            .get("first")
            .filter(|it| !it.is_unit())
            .map(|it| spelling(context.engine(), it))
            .transpose()?;
        let game = first.and_then(|first| game.with_guess(&first)).unwrap_or(game);
        solver::check_size(&game).map_err(thrown)?;
        run_solver(context.engine(), Candidates::all(&game).map_err(thrown)?, &options)
    }

    #[rhai_fn(name = "solve", volatile, return_raw)]
    pub fn solve_set(context: NativeCallContext, candidates: Candidates) -> Native<Dynamic> {
        solve_set_with(context, candidates, Map::new())
    }

    #[rhai_fn(name = "solve", volatile, return_raw)]
    pub fn solve_set_with(
        context: NativeCallContext,
        candidates: Candidates,
        options: Map,
    ) -> Native<Dynamic> {
        if candidates.is_empty() {
            return Err(thrown("there is no candidate to find"));
        }
        if guess_rule_in(context.engine(), &options)?.is_some()
            || !candidates.game().guess_rule().is_any()
        {
            return Err(thrown(
                "under a guess rule the earlier moves matter, and a set has none; use assist",
            ));
        }
        run_solver(context.engine(), candidates, &options)
    }
}

fn run_solver(engine: &Engine, candidates: Candidates, options: &Map) -> Native<Dynamic> {
    let (request, host) = (read_options(engine, candidates.game(), options)?, Host::of(engine));
    host.check_solver_is_allowed()?;
    // An interrupted search goes on to complete its strategy, which a script need not wait for.
    let solution =
        host.interrupt.run_stoppable(move |stop| solver::solve_among(&candidates, &request, stop));
    let solution = solution.map_err(thrown)?.map_err(thrown)?;
    let mut fields = serde_json::to_value(Summary::new(&request, &solution)).map_err(thrown)?;
    fields["tree"] = serde_json::to_value(solution.strategy.spelled()).map_err(thrown)?;
    serde_json::from_value(fields).map_err(thrown)
}
