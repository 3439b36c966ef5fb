//! The Bagels dialogue, in which the player guesses digits and the clues are the words fermi and pica.

use super::DialogueError;
use crate::games::rules::{Dictionary, Preset, TooLong, Variant, fold_case, typed_pairs};
use crate::numbers::to_i_clamped;
use crate::support::chance::Chance;
use crate::support::console::{Console, ConsoleError};

const MAX_DIGITS: usize = TooLong::LIMIT;

/// The totals of the games that were won so far. No secret is kept from one game to the next.
#[derive(Debug, Default)]
pub struct Bagels {
    pub games: u64,
    pub guesses: u64,
}

impl Bagels {
    /// Plays one game, which counts only once it is won.
    pub fn play(
        &mut self,
        console: &dyn Console,
        chance: &mut Chance,
    ) -> Result<(), DialogueError> {
        console.say("Welcome to the game of Bagels")?;
        let digits = console.ask_until("How many digits? ", read_digit_count)?;
        let secret = choose_secret(digits, chance)?;
        let complaint = format!("Please enter a {digits}-digit number");
        for guesses in 1.. {
            let guess = console.ask_until("Your guess? ", |line| {
                let guess = fold_case(line);
                if guess.chars().count() == digits { Ok(guess) } else { Err(&complaint) }
            })?;
            if guess == secret {
                self.games += 1;
                self.guesses += guesses;
                console.say(&format!("You got it right in {guesses} guesses"))?;
                break;
            }
            console.say(&bagels_clue(&guess, &secret)?)?;
        }
        Ok(())
    }

    pub fn stats(&self, console: &dyn Console) -> Result<(), ConsoleError> {
        if self.games == 0 {
            return console.say("No games played.");
        }
        console.say(&format!("Total games = {}", self.games))?;
        console.say(&format!("Total guesses = {}", self.guesses))?;
        // `{:?}` prints the fewest digits that identify the float and keeps `.0`, as Ruby does.
        console.say(&format!("Guesses/game = {:?}", self.guesses as f64 / self.games as f64))
    }
}

/// Returns the line that answers a guess, such as `clue: fermi pica`.
pub fn bagels_clue(guess: &str, secret: &str) -> Result<String, DialogueError> {
    let pairs = typed_pairs(guess, secret)?;
    let words = match pairs.total() {
        0 => " bagels".to_owned(),
        _ => [" fermi".repeat(pairs.in_place.into()), " pica".repeat(pairs.out_of_place.into())]
            .concat(),
    };
    Ok(format!("clue:{words}"))
}

fn read_digit_count(line: &str) -> Result<usize, String> {
    match to_i_clamped(line) {
        ..=0 => Err("Enter a positive integer".to_owned()),
        count if count > MAX_DIGITS as i64 => Err(format!("The limit is {MAX_DIGITS} digits")),
        count => Ok(count as usize),
    }
}

/// Draws the secret one digit at a time, since it may be far longer than a
/// [`Code`](crate::games::rules::Code).
fn choose_secret(digits: usize, chance: &mut Chance) -> Result<String, DialogueError> {
    let variant = Variant { length: Some(1), ..Variant::default() };
    let game = Preset::Bagels.game(&variant, Dictionary::of_length)?;
    let accept = |pick: &str| {
        if pick.chars().any(|digit| game.parse_secret(&digit.to_string()).is_err()) {
            Err("a secret of Bagels has only the digits 1 to 9".to_owned())
        } else if pick.len() != digits {
            Err(format!("this game's secret has {digits} digits"))
        } else {
            Ok(pick.to_owned())
        }
    };
    let draw = |chance: &mut Chance| {
        (0..digits).map(|_| game.spell(game.secret(chance.below(game.secret_count())))).collect()
    };
    Ok(chance.pick_or_draw(accept, draw)?)
}
