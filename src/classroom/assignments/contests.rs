//! An assignment's contests in the arena, and the points for a result.

use std::collections::HashSet;
use std::time::Duration;

use indicatif::ProgressBar;

use super::definition::{Assignment, ContestEntry};
use super::marks::{MarkedCheck, StudentMarks};
use crate::classroom::arena::{
    Contest, ContestError, Draw, Entrant, Leaderboard, Limits, Role, Standing, Terms,
};
use crate::games::rules::BadGame;
use crate::games::solver::TooManyCodes;
use crate::report::Check;
use crate::support::chance::Seed;
use crate::support::interrupt::Interrupt;

/// The time for all of an entrant's games in a contest, unless the assignment sets one. It is enough for a finder that
/// searches for seconds in each of a few hundred games.
const DEFAULT_TIME_LIMIT: Duration = Duration::from_secs(900);

#[derive(Debug, thiserror::Error)]
pub enum ContestsError {
    #[error(transparent)]
    Game(#[from] BadGame),
    #[error("a contest's game is too large: {0}")]
    TooLarge(#[from] TooManyCodes),
    #[error(transparent)]
    Arena(#[from] ContestError),
}

/// Returns the seed with which a student can play the same games again. Returns `None` for a ranked contest under a
/// private seed, since a student who knew the secrets could top the leaderboard with a resubmission.
pub fn shown_seed(entry: &ContestEntry, seed: Seed) -> Option<Seed> {
    if entry.is_ranked() && seed.is_private() { None } else { Some(seed.for_check(&entry.name)) }
}

pub fn prepare(
    assignment: &Assignment,
    seed: Seed,
    interrupt: &Interrupt,
) -> Result<Vec<Contest>, ContestsError> {
    let prepare = |entry: &ContestEntry| {
        let games = |role| Some(if entry.role == role { entry.games.into() } else { 0 });
        let terms = Terms {
            seed: shown_seed(entry, seed).unwrap_or(seed).branch(&entry.name),
            sample: games(Role::Finder),
            draw: Draw::WithReplacement,
            panel: games(Role::Keeper),
            has_liar: entry.liar,
            limits: Limits {
                one_answer: assignment.timeout,
                all_games: entry.time_limit.map_or(DEFAULT_TIME_LIMIT, |seconds| seconds.0),
                memory_mib: assignment.memory_mib,
                guesses: None,
            },
        };
        Ok(Contest::new(&assignment.game_of(entry)?, terms, interrupt)?)
    };
    assignment.contests().map(prepare).collect()
}

/// Plays one entrant's games, and marks the result. A contest with `full_at` and `zero_at` gives points by where the
/// mean number of guesses lies between the two. Any other contest gives all its points or none.
pub fn mark(
    entry: &ContestEntry,
    contest: &Contest,
    entrant: &Entrant,
) -> Result<(MarkedCheck, Standing), ContestsError> {
    let standing = contest.judge(entry.role, entrant, &ProgressBar::hidden())?;
    let check = |evidence| MarkedCheck::new(Check::new(&entry.name, evidence), entry.points);
    let marked = match (&standing.outcome, entry.full_at.zip(entry.zero_at)) {
        (Err(fault), _) => check(Some(fault.evidence(contest.game()))),
        (Ok(_), None) => check(None),
        (Ok(games), Some((full, zero))) => {
            // The mean is moved by its margin of error in the student's favour, so that unlucky secrets cost no points.
            let (mean, margin) = (games.mean(), standing.margin().unwrap_or_default());
            let counted = mean + margin.copysign(full - zero);
            let score = entry.points.share((counted - zero) / (full - zero));
            let output = format!(
                "Its {} games took {mean:.2} ± {margin:.2} guesses on average, so {counted:.2} counts. \
                 A mean of {full} earns all the points, and one of {zero} none.",
                games.secrets()
            );
            let check =
                Check { name: entry.name.clone(), has_passed: score == entry.points, output };
            MarkedCheck { score, ..MarkedCheck::new(check, entry.points) }
        }
    };
    Ok((marked, standing))
}

/// Makes a leaderboard, under the students' aliases, for each contest that ranks anybody.
pub fn leaderboards(contests: &[Contest], students: &[StudentMarks]) -> Vec<Leaderboard> {
    let mut standings = vec![Vec::new(); contests.len()];
    let mut seen = HashSet::new();
    for student in students {
        let Some(alias) = student.alias.as_ref().filter(|&alias| seen.insert(alias)) else {
            continue;
        };
        for (index, result) in student.marks.parts.iter().flat_map(|part| &part.standings) {
            // Marks from an earlier form of the assignment may name a contest that is gone.
            if let Some(standings) = standings.get_mut(*index) {
                standings.push(result.under_alias(alias));
            }
        }
    }
    let rank = |(contest, mut standings): (&Contest, Vec<Standing>)| {
        // Sorting by alias keeps the order of tied students from hinting at their real names.
        standings.sort_by(|one, other| one.public_name.cmp(&other.public_name));
        if standings.is_empty() { None } else { Some(Leaderboard::new(contest, standings)) }
    };
    contests.iter().zip(standings).filter_map(rank).collect()
}
