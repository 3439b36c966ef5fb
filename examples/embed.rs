//! guesswork inside another program: `cargo run --example embed --no-default-features`

use std::collections::VecDeque;
use std::time::Duration;
use std::{io, thread};

use guesswork::{Console, Error, Game, Preset, Session, SolveOptions, Value, solve};

/// Prints what the session writes, and answers its questions from a list.
struct Answers(VecDeque<&'static str>);

impl Console for Answers {
    fn write(&mut self, text: &str) -> io::Result<()> {
        print!("{text}");
        Ok(())
    }

    fn read_line(&mut self, prompt: &str) -> io::Result<Option<String>> {
        let answer = self.0.pop_front();
        println!("{prompt}{}", answer.unwrap_or_default());
        Ok(answer.map(str::to_owned))
    }
}

fn main() -> Result<(), Error> {
    let mut session = Session::builder(Answers(["four", "Ada"].into()))
        .function("shout", |[value]| match value {
            Value::Text(text) => Ok(Value::Text(text.to_uppercase())),
            _ => Err("shout takes a string".to_owned()),
        })
        .build();

    session.evaluate(r#"name = prompt("Name? ", "3 letters, please", |s| s.length == 3)"#)?;
    println!("{}", session.inspect("[shout(name), fib(200)]")?);

    let interrupt = session.interrupt();
    thread::spawn(move || {
        thread::sleep(Duration::from_millis(100));
        interrupt.raise();
    });
    if let Err(error) = session.evaluate("loop {}") {
        println!("the loop was {error}, and name is still {}", session.inspect("name")?);
    }

    let game = Game::builder(Preset::Mastermind).length(3).alphabet("RGBY").build()?;
    let solution = solve(&game, &SolveOptions::default())?;
    println!("{} guesses in all, proven: {}", solution.total, solution.is_optimal);
    let mut clues: Vec<String> = Vec::new();
    while let Some(guess) =
        solution.strategy.guess_after(&clues.iter().map(String::as_str).collect::<Vec<_>>())
    {
        let clue = game.score(&guess, "YGG")?;
        println!("{guess} gets {clue}");
        clues.push(clue);
    }
    Ok(())
}
