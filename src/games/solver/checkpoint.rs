//! A checkpoint: a search's journal as JSON, with all that is needed to resume the search or to join it with others.

use std::hash::BuildHasher;
use std::num::NonZero;

use rustc_hash::FxBuildHasher;
use serde::{Deserialize, Serialize};

use super::search::{Journal, JournalEntry, Share};
use super::{ProofExtent, SolveOptions};
use crate::games::rules::{BadGameFile, Game, GameFile};
use crate::support::digest::digest;

/// The format that is written. Raise it when the keys of sets, the order of codes or the meaning of
/// a verdict changes.
const FORMAT: u64 = 3;
/// The oldest format that is read. It differs only in how its checksum is worked out.
const OLDEST_FORMAT: u64 = 2;
const VERSION: &str = env!("CARGO_PKG_VERSION");

#[derive(Debug, thiserror::Error)]
pub enum BadCheckpoint {
    #[error("it is no checkpoint: {0}")]
    Json(#[from] serde_json::Error),
    #[error(
        "it has format {1}, from guesswork {0}; this one reads the formats {OLDEST_FORMAT} to {FORMAT}"
    )]
    Format(String, u64),
    #[error("it has been damaged or changed")]
    Damaged,
    #[error(transparent)]
    Game(#[from] BadGameFile),
}

#[derive(Deserialize)]
struct CheckpointHeading {
    checkpoint: u64,
    version: String,
}

#[derive(Serialize, Deserialize)]
struct CheckpointFile {
    checkpoint: u64,
    version: String,
    /// A checksum of the fields below, since a damaged bound would silently give a wrong proof.
    checksum: u64,
    game: GameFile,
    first: Option<String>,
    max_guesses: Option<NonZero<u32>>,
    then_worst: bool,
    part: Option<Share>,
    finished: bool,
    entries: Vec<JournalEntry>,
}

impl CheckpointFile {
    fn true_checksum(&self) -> u64 {
        let Self { game, first, max_guesses, then_worst, part, finished, entries, .. } = self;
        let terms = serde_json::to_string(&(game, first, max_guesses, then_worst, part, finished));
        let terms = terms.expect("all keys are strings");
        if self.checkpoint == OLDEST_FORMAT {
            return FxBuildHasher.hash_one((terms, entries));
        }
        digest(&[terms.as_bytes(), &serde_json::to_vec(entries).expect("all keys are strings")])
    }
}

#[derive(Debug)]
pub struct Checkpoint {
    pub game: Game,
    /// The search's opening, cap, tie-break and extent. The other options have their defaults.
    pub request: SolveOptions,
    pub is_finished: bool,
    pub entries: Vec<JournalEntry>,
}

impl Checkpoint {
    pub fn json_of(
        game: &Game,
        request: &SolveOptions,
        journal: &Journal,
        is_finished: bool,
    ) -> String {
        let mut file = CheckpointFile {
            checkpoint: FORMAT,
            version: VERSION.to_owned(),
            checksum: 0,
            game: GameFile::of(game),
            first: request.first.map(|guess| game.spell(guess)),
            max_guesses: request.max_guesses,
            then_worst: request.then_worst,
            part: if let ProofExtent::Share(share) = request.extent { Some(share) } else { None },
            finished: is_finished,
            entries: journal.entries(),
        };
        file.checksum = file.true_checksum();
        serde_json::to_string(&file).expect("all keys are strings") + "\n"
    }

    pub fn from_json(text: &str) -> Result<Self, BadCheckpoint> {
        let CheckpointHeading { checkpoint, version } = serde_json::from_str(text)?;
        if !(OLDEST_FORMAT..=FORMAT).contains(&checkpoint) {
            return Err(BadCheckpoint::Format(version, checkpoint));
        }
        let file: CheckpointFile = serde_json::from_str(text)?;
        if file.checksum != file.true_checksum() {
            return Err(BadCheckpoint::Damaged);
        }
        let CheckpointFile {
            game, first, max_guesses, then_worst, part, finished, entries, ..
        } = file;
        let game = game.read()?;
        if entries
            .iter()
            .flat_map(JournalEntry::guess_ids)
            .any(|id| u64::from(id) >= game.guess_count())
        {
            return Err(BadCheckpoint::Damaged);
        }
        let first = first
            .map(|text| game.parse_guess(&text))
            .transpose()
            .or(Err(BadCheckpoint::Damaged))?;
        let extent = part.map_or(ProofExtent::Whole, ProofExtent::Share);
        let request =
            SolveOptions { first, max_guesses, then_worst, extent, ..SolveOptions::default() };
        Ok(Self { game, request, is_finished: finished, entries })
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::sample::Index;

    use super::*;
    use crate::games::solver::oracle::Oracle;
    use crate::games::solver::samples::small_game;
    use crate::games::solver::{Objective, Progress, Solution, solve};
    use crate::support::interrupt::Interrupt;
    use crate::support::testing::seeded;

    /// The solution, and the journal as it reads back from a file.
    fn run(
        game: &Game,
        request: SolveOptions,
        entries: Vec<JournalEntry>,
    ) -> Option<(Solution, Vec<JournalEntry>)> {
        let journal = Journal::default();
        journal.add(entries);
        let (progress, request) =
            (Progress::with_journal(journal), SolveOptions { threads: NonZero::new(2), ..request });
        let solution = solve(game, &request, &Interrupt::default(), &progress).ok()?;
        let json = Checkpoint::json_of(game, &request, progress.journal.as_ref()?, true);
        Some((solution, Checkpoint::from_json(&json).unwrap().entries))
    }

    proptest! {
        #![proptest_config(seeded(120))]

        #[test]
        fn any_of_the_shares_entries_lead_to_the_exhaustive_search_s_result(
            game in small_game(),
            cap in prop::option::of(3..6_u32),
            count in 1..4_usize,
            dropped: Index,
        ) {
            let request = SolveOptions { max_guesses: cap.and_then(NonZero::new), then_worst: true, ..SolveOptions::default() };
            let share = |number| run(&game, SolveOptions { extent: ProofExtent::Share(Share { number, count }), ..request }, Vec::new());
            let mut entries: Vec<JournalEntry> = (1..=count).filter_map(share).flat_map(|(_, entries)| entries).collect();
            entries.truncate(dropped.index(2 * entries.len() + 1));
            let joined = run(&game, SolveOptions { extent: ProofExtent::Joined, ..request }, entries);

            let (mut oracle, all) = (Oracle::new(&game), Vec::from_iter(game.secrets()));
            let total = oracle.total(&all, cap);
            prop_assert_eq!(joined.as_ref().map(|(found, _)| (found.histogram.total(), found.is_optimal())), total.map(|it| (it, true)));
            if let Some((found, entries)) = joined {
                let worst = found.histogram.worst();
                prop_assert!(worst == 1 || oracle.total(&all, Some(worst - 1)) != total);
                let (again, entries) = run(&game, request, entries).unwrap();
                prop_assert_eq!((Some(again.histogram.total()), again.histogram.worst()), (total, worst));
                let request = SolveOptions { objective: Objective::Worst, ..request };
                let (_, entries) = run(&game, request, entries).unwrap();
                let (shortest, _) = run(&game, request, entries).unwrap();
                prop_assert_eq!(shortest.histogram.worst(), oracle.worst(&all));
            }
        }
    }
}
