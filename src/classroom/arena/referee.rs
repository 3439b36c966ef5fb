//! Running all entrants of a contest.

use indicatif::ProgressBar;
use rayon::prelude::*;

use super::contest::Contest;
use super::entrant::{Entrant, Player, Role};
use super::fault::GamesPlayed;
use super::game_counter::GameCounter;
use super::leaderboard::Leaderboard;
use super::outside::EntrantSetup;
use super::standing::Standing;
use super::{finders, keepers};
use crate::support::interrupt::Interrupted;

#[derive(Debug, thiserror::Error)]
pub enum ContestError {
    #[error("cannot write the game's files for the entrants: {0}")]
    Lists(#[from] std::io::Error),
    #[error(transparent)]
    Interrupted(#[from] Interrupted),
}

impl Contest {
    /// Plays on the current rayon pool, and counts the games on `progress`.
    pub fn run(
        &self,
        entrants: &[(Role, Entrant)],
        progress: &ProgressBar,
    ) -> Result<Leaderboard, ContestError> {
        progress.set_length(entrants.iter().map(|&(role, _)| self.games_of(role)).sum());
        let stand = |(role, entrant): &(Role, Entrant)| self.judge(*role, entrant, progress);
        let standings = entrants.par_iter().with_max_len(1).map(stand).collect::<Result<_, _>>()?;
        Ok(Leaderboard::new(self, standings))
    }

    pub fn judge(
        &self,
        role: Role,
        entrant: &Entrant,
        progress: &ProgressBar,
    ) -> Result<Standing, ContestError> {
        self.interrupt.check()?;
        let counter = GameCounter::new(progress, self.games_of(role));
        let outcome = self.play(role, &entrant.player, &counter)?;
        self.interrupt.check()?;
        let is_sampled =
            role == Role::Keeper || counter.has_own_secrets() || !self.plays_each_secret();
        let (name, public_name) = (entrant.name.clone(), entrant.public_name.clone());
        Ok(Standing { role, name, public_name, outcome, is_sampled })
    }

    fn play(
        &self,
        role: Role,
        player: &Player,
        counter: &GameCounter<'_>,
    ) -> std::io::Result<GamesPlayed> {
        Ok(match (role, player) {
            (Role::Finder, Player::BuiltIn(finder)) => {
                finders::judge_built_in(self, *finder, counter)
            }
            (Role::Keeper, Player::BuiltIn(keeper)) => {
                keepers::judge_built_in(self, *keeper, counter)
            }
            (Role::Finder, Player::Outside(finder)) => {
                finders::judge_outsider(self, &EntrantSetup::new(self, finder)?, counter)
            }
            (Role::Keeper, Player::Outside(keeper)) => {
                keepers::judge_outsider(self, &EntrantSetup::new(self, keeper)?, counter)
            }
        })
    }

    fn games_of(&self, role: Role) -> u64 {
        match role {
            Role::Finder => self.secrets.len() as u64,
            Role::Keeper => self.panel_games() as u64,
        }
    }
}
