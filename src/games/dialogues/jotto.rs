//! The Jotto dialogues, in which a word is found from the number of letters that it shares with each guess.

use super::DialogueError;
use crate::games::rules::{
    BadGame, Clue, Code, Dictionary, Game, Move, Preset, Variant, typed_pairs,
};
use crate::numbers::to_i_clamped;
use crate::support::chance::Chance;
use crate::support::console::{Console, ConsoleError};

const LENGTH: usize = 5;
const WRONG_LENGTH: &str = "Enter a 5-letter word";

#[derive(Debug)]
pub struct Jotto {
    game: Game,
}

impl Jotto {
    pub fn new(dictionary: Dictionary) -> Result<Self, BadGame> {
        let variant = Variant { length: Some(LENGTH), ..Variant::default() };
        Ok(Self { game: Preset::Jotto.game(&variant, |_| dictionary)? })
    }

    pub fn word_count(&self) -> u64 {
        self.game.guess_count()
    }

    /// Plays a game in which the person finds the computer's word.
    pub fn keep_secret(
        &self,
        console: &dyn Console,
        chance: &mut Chance,
    ) -> Result<(), DialogueError> {
        let secret = self.choose(&self.game.secrets().collect::<Vec<_>>(), &[], chance)?;
        console.say("Welcome to Jotto. I'll let you try to guess my 5-letter word.")?;
        for guesses in 1u64.. {
            let guess = console.ask_until("Your guess? ", |line| {
                let unknown =
                    |_| self.five_letters(line).and(Err("Not in the dictionary...try again"));
                self.game.parse_guess(line).or_else(unknown)
            })?;
            if guess == secret {
                console.say(&format!("You got it right in {guesses} guess(es)"))?;
                break;
            }
            console.say(&format!("{} jot(s)", self.game.score(guess, secret)))?;
        }
        Ok(())
    }

    /// Plays a game in which the computer finds the person's word.
    pub fn find_secret(
        &self,
        console: &dyn Console,
        chance: &mut Chance,
    ) -> Result<(), DialogueError> {
        console.say("Welcome to Jotto. I'll try to guess your 5-letter word.")?;
        let mut candidates: Vec<Code> = self.game.guesses().collect();
        let mut misses = Vec::new();
        while !candidates.is_empty() {
            let mut common = candidates.clone();
            common.retain(|&word| self.game.is_secret(word));
            let guess = self.choose(
                if common.is_empty() { &candidates } else { &common },
                &misses,
                chance,
            )?;
            console.say(&format!("I guess {}", self.capitals(guess)))?;
            if ask_yes_or_no(console, "Am I right? ")? {
                return Ok(
                    console.say(&format!("I got it right in {} guess(es)", misses.len() + 1))?
                );
            }
            let clue =
                console.ask_until("Okay, how many jots? ", |line| match to_i_clamped(line) {
                    jots @ 0..=5 => Ok(Clue::Jots(jots as u16)),
                    _ => Err("between 0 and 5 please"),
                })?;
            candidates.retain(|&word| self.game.score(guess, word) == clue);
            misses.push(Move { guess, clue });
        }
        console.say("I give up")?;
        let secret = console.ask_until("What was your word? ", |line| self.five_letters(line))?;
        self.report_lies(console, &misses, &secret)
    }

    fn choose(
        &self,
        words: &[Code],
        misses: &[Move],
        chance: &mut Chance,
    ) -> Result<Code, DialogueError> {
        let accept = |pick: &str| match self.game.parse_guess(pick) {
            Ok(word) if words.contains(&word) => Ok(word),
            Ok(word) => Err(self.why_not(word, misses)),
            Err(_) if self.five_letters(pick).is_err() => {
                Err("it is not a 5-letter word".to_owned())
            }
            Err(_) => Err("it is not in the dictionary".to_owned()),
        };
        Ok(chance.pick_or_draw(accept, |chance| *chance.choose(words))?)
    }

    fn five_letters(&self, line: &str) -> Result<String, &'static str> {
        let word = self.game.letters().fold(line);
        if word.chars().count() == LENGTH { Ok(word) } else { Err(WRONG_LENGTH) }
    }

    fn capitals(&self, word: Code) -> String {
        self.game.letters().capitals(&self.game.spell(word))
    }

    fn why_not(&self, word: Code, misses: &[Move]) -> String {
        match misses.iter().find(|miss| self.game.score(miss.guess, word) != miss.clue) {
            Some(miss) if miss.guess == word => "it was guessed already".to_owned(),
            Some(&Move { guess, clue }) => {
                format!("the clue of {clue} jot(s) for {} has ruled it out", self.capitals(guess))
            }
            None => "it is a rare word, and the game chooses among the common ones".to_owned(),
        }
    }

    /// Reports each of the person's clues that does not fit `secret`, which need not be in the dictionary.
    fn report_lies(
        &self,
        console: &dyn Console,
        misses: &[Move],
        secret: &str,
    ) -> Result<(), DialogueError> {
        let mut lies = Vec::new();
        for &Move { guess, clue } in misses {
            let real =
                Clue::Jots(jots(&self.game.letters().fold(&self.game.spell(guess)), secret)?);
            if self.game.parse_guess(secret) == Ok(guess) {
                lies.push("I guessed that word and you said I was wrong".to_owned());
            } else if real != clue {
                let guess = self.capitals(guess);
                lies.push(format!(
                    "You said {guess} gets {clue} jot(s) when it really gets {real} jot(s)"
                ));
            }
        }
        if lies.is_empty() {
            console.say("Congratulations, you stumped me.")?;
        }
        for lie in &lies {
            console.say(lie)?;
        }
        Ok(())
    }
}

/// Counts the pairs of equal letters in two words, wherever they stand.
pub fn jots(first: &str, second: &str) -> Result<u16, DialogueError> {
    Ok(typed_pairs(first, second)?.total())
}

fn ask_yes_or_no(console: &dyn Console, question: &str) -> Result<bool, ConsoleError> {
    console.ask_until(question, |line| match line {
        "y" | "Y" => Ok(true),
        "n" | "N" => Ok(false),
        _ => Err("Enter y or n"),
    })
}
