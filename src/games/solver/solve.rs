//! Solves a whole game. It builds a quick strategy first, and then improves it until it is proven to be the best.

use std::convert::Infallible;
use std::num::NonZero;
use std::time::Duration;

use super::proof_length::ProofLength;
use super::search::{
    Board, Cap, CodeId, Cost, Effort, Node, Opening, Plan, Rule, Search, Share, Span, Stopped,
    Symmetry,
};
use super::{Candidates, Histogram, Progress, Stage, Strategy, TooManyCodes};
use crate::games::rules::{ClueRule, Code, Game};
use crate::support::interrupt::Interrupt;
use crate::support::memory;
use crate::support::platform::{IS_BROWSER, Instant};

/// The most codes that a game may have, which keeps the lists and strategies of a search within a
/// few hundred megabytes.
pub const MAX_CODES: u64 = 1 << 20;
pub const MAX_THREADS: usize = 256;
/// The stack size of a search thread. If all the words of a game are anagrams, the search can go as
/// many guesses deep as there are words. Unused stack takes no memory.
const STACK_BYTES: usize = 256 << 20;
/// Many of Wordle's openings are nearly as good as the best, so this many are tried before the
/// proof.
const WORDLE_OPENINGS: usize = 12;
/// How many guesses are tried in each position after those openings.
const WORDLE_WIDTH: usize = 4;
/// The time spent on raising the lower bound before a long proof. With a time limit, a share of
/// that limit is used instead.
const BOUNDING_TIME: Duration = Duration::from_secs(1);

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

/// Which of the two uses of a digit game's symmetry a search makes. Neither changes its result.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum SymmetryUse {
    #[default]
    Both,
    /// Only skip the guesses that are images of others
    Guesses,
    /// Only share results between sets that are images of each other
    Sets,
    None,
}

/// How much of a proof of the least total a search does.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum ProofExtent {
    #[default]
    Whole,
    /// One share of the proof, which leaves its results in the journal.
    Share(Share),
    /// The whole proof, with a journal that has the results of the shares.
    Joined,
}

#[derive(Debug, Clone, Copy, Default)]
pub struct SolveOptions {
    pub objective: Objective,
    pub method: Method,
    pub max_guesses: Option<NonZero<u32>>,
    pub first: Option<Code>,
    /// The number of threads. The default is one for each core.
    pub threads: Option<NonZero<usize>>,
    pub time_limit: Option<Duration>,
    /// Whether the strategy must have the least worst case among those of the least total.
    pub then_worst: bool,
    pub extent: ProofExtent,
    pub symmetry: SymmetryUse,
}

#[derive(Debug, Clone)]
pub struct Solution {
    pub strategy: Strategy,
    pub histogram: Histogram,
    pub objective: Objective,
    /// A lower bound on the objective, for every strategy that has the requested opening and cap.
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

/// Finds a strategy for `game`. An interrupt, like the time limit, ends the search with the best
/// strategy so far.
pub fn solve(
    game: &Game,
    request: &SolveOptions,
    interrupt: &Interrupt,
    progress: &Progress,
) -> Result<Solution, SolveError> {
    solve_for(game, game.secrets(), Symmetry::of(game), request, interrupt, progress)
}

/// Finds a strategy for some of a game's secrets, of which there must be at least one. Every guess
/// counts as legal at first.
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
        .start_handler(|_| memory::flush_count_at_thread_exit());
    let pool = if IS_BROWSER { None } else { Some(pool.build()?) };
    let mut board = Board::new(game, game.guesses().collect());
    if matches!(request.symmetry, SymmetryUse::Guesses | SymmetryUse::None) {
        board = board.without_shapes();
    }
    let skips_guesses = matches!(request.symmetry, SymmetryUse::Both | SymmetryUse::Guesses);
    let symmetry = if skips_guesses { symmetry } else { Symmetry::default() };
    let set = board.members(secrets);
    let run = |root: Node| {
        let first = request.first.map(|guess| board.id(guess));
        let (effort, estimates) =
            (Effort::until(deadline, interrupt), Rule::LeastEstimate.weights(set.len()));
        Solving { board: &board, root, first, effort, estimates, request, progress }.run()
    };
    let root = board.root(&set, &symmetry, Cap::NONE);
    // Every stage of a search reads the same table. A one-step rule would use each clue only once.
    let search = || match request.method {
        Method::Exact => board.with_root_table(root, run),
        _ => run(root),
    };
    match pool {
        Some(pool) => pool.install(search),
        None => search(),
    }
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
        self.search_on_one_thread().in_parallel()
    }

    fn search_on_one_thread(&self) -> Search<'_> {
        let search = Search::new(self.board, &self.effort, &self.progress.meter, &self.estimates);
        search.with_journal(self.progress.journal.as_ref())
    }

    fn proof_length(&self) -> ProofLength {
        ProofLength::of(self.board.game.clue_rule(), self.root.set.len())
    }

    fn begin(&self, stage: Stage, best: &Plan) {
        self.progress.begin(stage, best.total, best.worst);
    }

    fn run(&self) -> Result<Solution, SolveError> {
        let SolveOptions { objective, method, max_guesses, .. } = *self.request;
        // A cap above the number of secrets is dropped. No set needs more guesses than it has
        // candidates, plus one for a first guess that tells nothing.
        let cap = max_guesses.map(NonZero::get).filter(|&cap| cap as usize <= self.root.set.len());
        let root = Node { cap: Cap(cap), ..self.root };
        let bounds = self.search().lower_bounds(self.root, self.first);
        let mut plan = self.plan_by(method.rule());
        if let Some(cap) = cap.filter(|&cap| plan.worst > cap) {
            let within = match method {
                _ if cap < bounds.worst => None,
                Method::Exact => {
                    self.plan_within(cap, &plan).or(Err(SolveError::StoppedOverCap(cap)))?
                }
                _ if self.effort.spend(0).is_err() => return Err(SolveError::StoppedOverCap(cap)),
                _ => return Err(SolveError::RuleExceedsCap { cap, worst: plan.worst }),
            };
            plan = within.ok_or_else(|| self.cap_unmet(cap))?;
        }
        let mut lower_bound = match objective {
            Objective::Total => bounds.total,
            Objective::Worst => bounds.worst.into(),
        };
        self.progress.set_lower_bound(lower_bound);
        let finished = match (method, objective) {
            (Method::Exact, Objective::Total) => self
                .lower_total(root, &mut plan, &mut lower_bound)
                .and_then(|()| self.break_tie(&mut plan, bounds.worst)),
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

    /// Builds a plan by a one-step rule. Once the search has been stopped, it guesses arbitrary
    /// candidates, which is quick and still finds every secret.
    fn plan_by(&self, rule: Rule) -> Plan {
        let search = self.search();
        let own = if rule == Rule::LeastEstimate {
            None
        } else {
            Some(rule.weights(self.root.set.len()))
        };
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
        self.begin(Stage::Within(cap), best);
        let (search, root) = (self.search(), Node { cap: Cap(Some(cap)), ..self.root });
        let opening = match self.first {
            Some(guess) if search.guess_meets_cap(root, guess, Span::ALL)? => Some(guess),
            Some(_) => None,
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
        self.raise_bound(root, plan, lower_bound);
        self.improve_narrowly(root, plan, opening)?;
        self.begin(Stage::Proving, plan);
        let search = self.search();
        if let ProofExtent::Share(share) = self.request.extent {
            return search.prove_share(root, plan, opening, share);
        }
        let proof = search.improve(root, plan, opening, Span::ALL);
        *lower_bound = match proof {
            Ok(()) => plan.total,
            Err(Stopped) => search.bound_from_memo(root, self.first).max(*lower_bound),
        };
        proof
    }

    /// Raises the lower bound before a long proof, by quick searches at low budgets, since the proof itself gives no
    /// bound until it ends. These searches have a memo of their own, so that their timing cannot affect the strategy.
    fn raise_bound(&self, root: Node, plan: &Plan, lower_bound: &mut Cost) {
        if self.proof_length() < ProofLength::Minutes || self.request.extent != ProofExtent::Whole {
            return;
        }
        self.begin(Stage::Bounding, plan);
        let time = self.request.time_limit.map_or(BOUNDING_TIME, |limit| limit / 20);
        let (effort, meter) = (self.effort.for_at_most(time), &self.progress.meter);
        let search = Search::new(self.board, &effort, meter, &self.estimates).in_parallel();
        let (floor, gap) = (*lower_bound, plan.total - *lower_bound);
        // Each step takes several times as long as the one before, and the last quarter of the gap
        // is left to the proof.
        for step in 1..=12 {
            let Ok(bound) = search.bound_by_search(root, self.first, floor + gap * step / 16)
            else {
                return;
            };
            *lower_bound = bound.max(*lower_bound);
            self.progress.set_lower_bound(*lower_bound);
            meter.finish(Span::ALL.part(0..step as usize, 12));
        }
    }

    /// Improves the plan by narrow searches, which quickly give a good strategy and so tight budgets for the proof. If
    /// the proof will take hours, the width keeps doubling for as long as the total improves.
    fn improve_narrowly(
        &self,
        root: Node,
        plan: &mut Plan,
        opening: Opening,
    ) -> Result<(), Stopped> {
        // All shares of a proof must start from the same strategy, so they use one thread: with
        // several, the result varies.
        let search = || {
            if self.request.extent == ProofExtent::Whole {
                self.search()
            } else {
                self.search_on_one_thread()
            }
        };
        // A narrow search also ends with `Stopped` if none of its guesses meets the cap. That is
        // ignored unless a real limit was reached.
        let unless_stopped = |ended: Result<(), Stopped>| ended.or_else(|_| self.effort.spend(0));
        let is_wordle = *self.board.game.clue_rule() == ClueRule::Tiles;
        let widest = match self.proof_length() {
            ProofLength::Instant => 0,
            ProofLength::Seconds if is_wordle && opening == Opening::Fixed => 0,
            ProofLength::Seconds if is_wordle => {
                self.begin(Stage::Widening(WORDLE_WIDTH), plan);
                return unless_stopped(search().try_openings(
                    root,
                    plan,
                    WORDLE_OPENINGS,
                    WORDLE_WIDTH,
                ));
            }
            ProofLength::Seconds => 2,
            ProofLength::Minutes => 8,
            ProofLength::Hours => usize::MAX,
        };
        let mut width = 2;
        while width <= widest {
            self.begin(Stage::Widening(width), plan);
            let before = plan.total;
            unless_stopped(search().of_width(Some(width)).improve(root, plan, opening, Span::ALL))?;
            if plan.total == before && width >= 4 {
                break;
            }
            width *= 2;
        }
        Ok(())
    }

    /// Lowers the worst case of a plan that has the least total, as far as is possible without raising the total.
    fn break_tie(&self, plan: &mut Plan, least_worst: u32) -> Result<(), Stopped> {
        let is_wanted =
            self.request.then_worst && !matches!(self.request.extent, ProofExtent::Share(_));
        while is_wanted && plan.worst > least_worst {
            let cap = plan.worst - 1;
            self.begin(Stage::Within(cap), plan);
            let (search, budget) = (self.search(), plan.total + 1);
            let shorter =
                self.board.with_table(Node { cap: Cap(Some(cap)), ..self.root }, |root| {
                    let opening = match self.first {
                        Some(guess) => {
                            let cost = search.cost_of_guess(root, guess, budget, Span::ALL)?;
                            if cost < budget { Some(guess) } else { None }
                        }
                        None => {
                            let verdict = search.least_total(root, budget, Span::ALL)?;
                            if verdict.cost() < budget { verdict.guess() } else { None }
                        }
                    };
                    opening.map(|guess| search.cheapest_plan(root, guess)).transpose()
                });
            let Some(shorter) = shorter? else { break };
            *plan = shorter;
        }
        Ok(())
    }
}
