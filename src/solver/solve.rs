//! Solving a whole game: a quick strategy first, then better ones until the best is proven.

use std::convert::Infallible;
use std::num::NonZero;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use super::search::{
    Board, Cap, CodeId, Cost, Effort, Gauge, Node, Opening, Plan, Rule, Search, Span, Stopped,
    Symmetry,
};
use super::{Candidates, Histogram, Strategy, TooManyCodes};
use crate::interrupt::Interrupt;
use crate::memory;
use crate::rules::{Code, Game};

/// Keeps the lists and strategies of a search within a few hundred megabytes.
pub const MAX_CODES: u64 = 1 << 20;
pub const MAX_THREADS: usize = 256;
/// A game of anagrams is searched as many guesses deep as it has words. Unused stack is free.
const STACK_BYTES: usize = 256 << 20;

/// What a search makes as small as it can.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, serde::Serialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Objective {
    /// The sum of guesses over all secrets, and so the mean
    #[default]
    Total,
    /// The most guesses that any secret takes
    Worst,
}

impl Objective {
    pub(crate) const ALL: [Self; 2] = [Self::Total, Self::Worst];
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, serde::Serialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
pub enum Method {
    /// Search until the best strategy is proven
    #[default]
    Exact,
    /// Always the guess whose largest cell is smallest
    Knuth,
    /// Always the guess that tells the most bits
    Entropy,
    /// Always the guess with the most cells
    Parts,
    /// Always the guess that leaves the fewest candidates on average
    Expected,
}

impl Method {
    pub const ALL: [Self; 5] =
        [Self::Exact, Self::Knuth, Self::Entropy, Self::Parts, Self::Expected];

    fn rule(self) -> Rule {
        match self {
            Self::Exact => Rule::LeastEstimate,
            Self::Knuth => Rule::SmallestLargestCell,
            Self::Entropy => Rule::MostInformation,
            Self::Parts => Rule::MostCells,
            Self::Expected => Rule::SmallestExpectedCell,
        }
    }
}

#[derive(Debug, Clone, Copy, Default)]
pub struct SolveOptions {
    pub objective: Objective,
    pub method: Method,
    pub max_guesses: Option<NonZero<u32>>,
    pub first: Option<Code>,
    /// All cores unless given.
    pub threads: Option<NonZero<usize>>,
    pub time_limit: Option<Duration>,
}

#[derive(Debug, Clone)]
pub struct Solution {
    pub strategy: Strategy,
    pub histogram: Histogram,
    pub objective: Objective,
    /// No strategy with the request's opening and cap does better on the objective.
    pub lower_bound: u64,
    /// Whether the time limit or an interrupt cut the work short.
    pub was_stopped: bool,
}

impl Solution {
    pub fn is_optimal(&self) -> bool {
        self.lower_bound
            == match self.objective {
                Objective::Total => self.histogram.total(),
                Objective::Worst => self.histogram.worst().into(),
            }
    }
}

#[derive(Debug, thiserror::Error)]
pub enum SolveError {
    #[error("too large to solve in memory: {0}")]
    TooLarge(#[from] TooManyCodes),
    #[error("no strategy{opening} finds every secret within {cap} guesses")]
    CapUnmet { cap: u32, opening: String },
    #[error("this rule needs {worst} guesses, more than {cap}; the exact method may do with fewer")]
    RuleExceedsCap { cap: u32, worst: u32 },
    #[error("stopped before finding a strategy within {0} guesses, or proving that there is none")]
    StoppedOverCap(u32),
    #[error("the limit is {MAX_THREADS} threads")]
    TooManyThreads,
    #[error("cannot start the threads: {0}")]
    Threads(#[from] rayon::ThreadPoolBuildError),
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Stage {
    #[default]
    FirstStrategy,
    /// Looking for any strategy within this many guesses.
    Within(u32),
    /// Trying this many guesses in each position.
    Widening(usize),
    Proving,
}

#[derive(Debug, Clone, Copy, Default)]
pub struct SearchStatus {
    pub stage: Stage,
    /// The total and the worst case of the best strategy at the start of the stage.
    pub best: Option<(u64, u32)>,
}

/// What another thread may watch while [`solve`] runs.
#[derive(Debug, Default)]
pub struct Progress {
    standing: Mutex<SearchStatus>,
    gauge: Gauge,
}

impl Progress {
    pub fn standing(&self) -> SearchStatus {
        *self.standing.lock().expect("no holder panics")
    }

    /// Roughly how much of the stage is done, from 0 to 1.
    pub fn fraction(&self) -> f64 {
        self.gauge.fraction()
    }

    fn begin(&self, stage: Stage, best: &Plan) {
        let best = Some((best.total, best.worst));
        *self.standing.lock().expect("no holder panics") = SearchStatus { stage, best };
        self.gauge.reset();
    }
}

/// An interrupt, like the time limit, ends the search with the best strategy so far.
pub fn solve(
    game: &Game,
    request: &SolveOptions,
    interrupt: &Interrupt,
    progress: &Progress,
) -> Result<Solution, SolveError> {
    solve_for(game, game.secrets(), Symmetry::of(game), request, interrupt, progress)
}

/// As [`solve`], for some of a game's secrets, of which there must be one. Every guess counts as legal
/// at first.
pub fn solve_among(
    candidates: &Candidates,
    request: &SolveOptions,
    interrupt: &Interrupt,
) -> Result<Solution, SolveError> {
    let game = candidates.game();
    let is_whole = candidates.len() as u64 == game.secret_count();
    let symmetry = if is_whole { Symmetry::of(game) } else { Symmetry::default() };
    solve_for(game, candidates.iter(), symmetry, request, interrupt, &Progress::default())
}

pub fn check_size(game: &Game) -> Result<(), SolveError> {
    Ok(TooManyCodes::check(game, MAX_CODES)?)
}

fn solve_for(
    game: &Game,
    secrets: impl Iterator<Item = Code>,
    symmetry: Symmetry,
    request: &SolveOptions,
    interrupt: &Interrupt,
    progress: &Progress,
) -> Result<Solution, SolveError> {
    check_size(game)?;
    let threads =
        request.threads.or(std::thread::available_parallelism().ok()).map_or(1, NonZero::get);
    if request.threads.is_some() && threads > MAX_THREADS {
        return Err(SolveError::TooManyThreads);
    }
    let deadline = request.time_limit.and_then(|limit| Instant::now().checked_add(limit));
    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(threads)
        .stack_size(memory::stack_bytes(STACK_BYTES, threads))
        .start_handler(|_| memory::count_to_the_end())
        .build()?;
    let board = Board::new(game, game.guesses().collect());
    let set = board.members(secrets);
    let solving = Solving {
        board: &board,
        root: board.root(&set, &symmetry, Cap::NONE),
        first: request.first.map(|guess| board.id(guess)),
        effort: Effort::until(deadline, interrupt),
        estimates: Rule::LeastEstimate.weights(set.len()),
        request,
        progress,
    };
    pool.install(|| solving.run())
}

struct Solving<'a> {
    board: &'a Board,
    root: Node<'a>,
    first: Option<CodeId>,
    effort: Effort,
    estimates: Vec<u64>,
    request: &'a SolveOptions,
    progress: &'a Progress,
}

impl Solving<'_> {
    fn search(&self) -> Search<'_> {
        Search::new(self.board, &self.effort, &self.progress.gauge, &self.estimates).in_parallel()
    }

    fn run(&self) -> Result<Solution, SolveError> {
        let SolveOptions { objective, method, max_guesses, .. } = *self.request;
        // No set needs more guesses than it has members, after a first one that may be wasted.
        let cap = max_guesses.map(NonZero::get).filter(|&cap| cap as usize <= self.root.set.len());
        let root = Node { cap: Cap(cap), ..self.root };
        let floor = self.search().floor(self.root, self.first);
        let mut plan = self.plan_by(method.rule());
        if let Some(cap) = cap.filter(|&cap| plan.worst > cap) {
            let within = match method {
                _ if cap < floor.worst => None,
                Method::Exact => {
                    self.plan_within(cap, &plan).or(Err(SolveError::StoppedOverCap(cap)))?
                }
                _ if self.effort.spend(0).is_err() => return Err(SolveError::StoppedOverCap(cap)),
                _ => return Err(SolveError::RuleExceedsCap { cap, worst: plan.worst }),
            };
            plan = within.ok_or_else(|| self.cap_unmet(cap))?;
        }
        let mut lower_bound = match objective {
            Objective::Total => floor.total,
            Objective::Worst => floor.worst.into(),
        };
        let finished = match (method, objective) {
            (Method::Exact, Objective::Total) => {
                self.lower_total(root, &mut plan, &mut lower_bound)
            }
            (Method::Exact, Objective::Worst) => self.lower_worst(&mut plan, &mut lower_bound),
            _ => self.effort.spend(0),
        };
        let strategy = Strategy { game: self.board.game.clone(), tree: plan.tree(self.board) };
        let histogram = plan.histogram();
        Ok(Solution { strategy, histogram, objective, lower_bound, was_stopped: finished.is_err() })
    }

    fn cap_unmet(&self, cap: u32) -> SolveError {
        let opening = self.request.first.map(|guess| self.board.game.spell(guess));
        let opening = opening.map_or(String::new(), |guess| format!(" that opens with {guess}"));
        SolveError::CapUnmet { cap, opening }
    }

    /// Once stopped it guesses candidates blindly, which takes no time and still finds them all.
    fn plan_by(&self, rule: Rule) -> Plan {
        let search = self.search();
        let own = (rule != Rule::LeastEstimate).then(|| rule.weights(self.root.set.len()));
        let weights = own.as_ref().unwrap_or(&self.estimates);
        let choose = |node: Node| {
            let blind = node.set[node.set.len() / 2].code;
            let guess = self.effort.spend(0).and_then(|()| search.guess_by(rule, weights, node));
            Ok::<_, Infallible>(guess.unwrap_or(blind))
        };
        let Ok(plan) = search.plan(self.root, self.first, Span::ALL, &choose);
        plan
    }

    fn plan_within(&self, cap: u32, best: &Plan) -> Result<Option<Plan>, Stopped> {
        self.progress.begin(Stage::Within(cap), best);
        let (search, root) = (self.search(), Node { cap: Cap(Some(cap)), ..self.root });
        let opening = match self.first {
            Some(guess) => search.guess_meets_cap(root, guess, Span::ALL)?.then_some(guess),
            None => search.within_cap(root, Span::ALL)?,
        };
        let choose = |node: Node| search.within_cap(node, Span::NONE)?.ok_or(Stopped);
        opening.map(|guess| search.plan(root, Some(guess), Span::NONE, &choose)).transpose()
    }

    fn lower_worst(&self, plan: &mut Plan, lower_bound: &mut u64) -> Result<(), Stopped> {
        while u64::from(plan.worst) > *lower_bound {
            match self.plan_within(plan.worst - 1, plan)? {
                Some(shorter) => *plan = shorter,
                None => *lower_bound = plan.worst.into(),
            }
        }
        Ok(())
    }

    fn lower_total(
        &self,
        root: Node,
        plan: &mut Plan,
        lower_bound: &mut Cost,
    ) -> Result<(), Stopped> {
        let opening = if self.first.is_some() { Opening::Fixed } else { Opening::Free };
        // Narrow searches soon give a good strategy, and so tight budgets for the proof. Where that
        // is far off, they widen for as long as they gain.
        let widest = match root.set.len() {
            ..1000 => 0,
            1000..6000 => 4,
            _ => usize::MAX,
        };
        let mut width = 2;
        while width <= widest {
            self.progress.begin(Stage::Widening(width), plan);
            let before = plan.total;
            // A narrow search may also give up for want of a guess that meets the cap.
            let narrow = self.search().of_width(Some(width));
            narrow.improve(root, plan, opening, Span::ALL).or_else(|_| self.effort.spend(0))?;
            if plan.total == before && width >= 4 {
                break;
            }
            width *= 2;
        }
        self.progress.begin(Stage::Proving, plan);
        let search = self.search();
        let proof = search.improve(root, plan, opening, Span::ALL);
        *lower_bound = match proof {
            Ok(()) => plan.total,
            Err(Stopped) => search.floor_from_memo(root, self.first).max(*lower_bound),
        };
        proof
    }
}
