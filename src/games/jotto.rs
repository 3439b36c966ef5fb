//! Jotto: guess a word from the number of letters that it shares with each guess.

use super::{DialogueError, score_typed};
use crate::chance::Chance;
use crate::console::{Console, ConsoleError};
use crate::numbers::to_i_clamped;
use crate::rules::{BadGame, Dictionary, Letters};

const LENGTH: usize = 5;
const WRONG_LENGTH: &str = "Enter a 5-letter word";

#[derive(Debug)]
pub struct Jotto {
    dictionary: Dictionary,
    letters: Letters,
}

/// A guess of the computer's that missed, and the jots that the person claimed for it.
struct Miss<'a> {
    guess: &'a str,
    jots: u16,
}

impl Miss<'_> {
    fn allows(&self, word: &str) -> bool {
        word != self.guess && jots(self.guess, word).is_ok_and(|jots| jots == self.jots)
    }
}

impl Jotto {
    pub fn new(dictionary: Dictionary) -> Result<Self, BadGame> {
        if dictionary.answers().of_length(LENGTH).next().is_none() {
            return Err(BadGame::NoWords(LENGTH));
        }
        Ok(Self { letters: dictionary.letters(), dictionary })
    }

    pub fn word_count(&self) -> usize {
        self.dictionary.guesses().of_length(LENGTH).count()
    }

    /// The person finds the computer's word.
    pub fn keep_secret(
        &self,
        console: &dyn Console,
        chance: &mut Chance,
    ) -> Result<(), DialogueError> {
        let answers: Vec<&str> = self.dictionary.answers().of_length(LENGTH).collect();
        let secret = self.choose(&answers, &[], chance)?;
        console.say("Welcome to Jotto. I'll let you try to guess my 5-letter word.")?;
        for guesses in 1u64.. {
            let guess =
                console.ask_until("Your guess? ", |line| match self.five_letters(line)? {
                    word if self.dictionary.guesses().contains(&word) => Ok(word),
                    _ => Err("Not in the dictionary...try again"),
                })?;
            if guess == secret {
                console.say(&format!("You got it right in {guesses} guess(es)"))?;
                break;
            }
            console.say(&format!("{} jot(s)", jots(&guess, secret)?))?;
        }
        Ok(())
    }

    /// The computer finds the person's word.
    pub fn find_secret(
        &self,
        console: &dyn Console,
        chance: &mut Chance,
    ) -> Result<(), DialogueError> {
        console.say("Welcome to Jotto. I'll try to guess your 5-letter word.")?;
        let mut candidates: Vec<&str> = self.dictionary.guesses().of_length(LENGTH).collect();
        let mut misses = Vec::new();
        while !candidates.is_empty() {
            let mut common = candidates.clone();
            common.retain(|word| self.dictionary.answers().contains(word));
            let guess = self.choose(
                if common.is_empty() { &candidates } else { &common },
                &misses,
                chance,
            )?;
            console.say(&format!("I guess {}", self.letters.capitals(guess)))?;
            if ask_yes_or_no(console, "Am I right? ")? {
                return Ok(
                    console.say(&format!("I got it right in {} guess(es)", misses.len() + 1))?
                );
            }
            let jots =
                console.ask_until("Okay, how many jots? ", |line| match to_i_clamped(line) {
                    jots @ 0..=5 => Ok(jots as u16),
                    _ => Err("between 0 and 5 please"),
                })?;
            let miss = Miss { guess, jots };
            candidates.retain(|word| miss.allows(word));
            misses.push(miss);
        }
        console.say("I give up")?;
        let secret = console.ask_until("What was your word? ", |line| self.five_letters(line))?;
        report_lies(console, &misses, &secret, self.letters)
    }

    fn choose<'a>(
        &self,
        words: &[&'a str],
        misses: &[Miss<'_>],
        chance: &mut Chance,
    ) -> Result<&'a str, DialogueError> {
        let accept = |pick: &str| {
            let pick = self.letters.fold(pick);
            words
                .iter()
                .copied()
                .find(|word| *word == pick)
                .ok_or_else(|| self.why_not(&pick, misses))
        };
        Ok(chance.pick_or_draw(accept, |chance| *chance.choose(words))?)
    }

    fn five_letters(&self, line: &str) -> Result<String, &'static str> {
        Some(self.letters.fold(line))
            .filter(|word| word.chars().count() == LENGTH)
            .ok_or(WRONG_LENGTH)
    }

    fn why_not(&self, word: &str, misses: &[Miss<'_>]) -> String {
        if self.five_letters(word).is_err() {
            return "it is not a 5-letter word".to_owned();
        }
        if !self.dictionary.guesses().contains(word) {
            return "it is not in the dictionary".to_owned();
        }
        match misses.iter().find(|miss| !miss.allows(word)) {
            Some(miss) if miss.guess == word => "it was guessed already".to_owned(),
            Some(miss) => {
                format!(
                    "the clue of {} jot(s) for {} has ruled it out",
                    miss.jots,
                    self.letters.capitals(miss.guess)
                )
            }
            None => "it is a rare word, and the game chooses among the common ones".to_owned(),
        }
    }
}

/// Pairs of equal letters, wherever they stand.
pub fn jots(first: &str, second: &str) -> Result<u16, DialogueError> {
    Ok(score_typed(first, second)?.total())
}

fn ask_yes_or_no(console: &dyn Console, question: &str) -> Result<bool, ConsoleError> {
    console.ask_until(question, |line| match line {
        "y" | "Y" => Ok(true),
        "n" | "N" => Ok(false),
        _ => Err("Enter y or n"),
    })
}

fn report_lies(
    console: &dyn Console,
    misses: &[Miss<'_>],
    secret: &str,
    letters: Letters,
) -> Result<(), DialogueError> {
    if misses.iter().all(|miss| miss.allows(secret)) {
        return Ok(console.say("Congratulations, you stumped me.")?);
    }
    for miss in misses.iter().filter(|miss| !miss.allows(secret)) {
        if miss.guess == secret {
            console.say("I guessed that word and you said I was wrong")?;
        } else {
            console.say(&format!(
                "You said {} gets {} jot(s) when it really gets {} jot(s)",
                letters.capitals(miss.guess),
                miss.jots,
                jots(miss.guess, secret)?
            ))?;
        }
    }
    Ok(())
}
