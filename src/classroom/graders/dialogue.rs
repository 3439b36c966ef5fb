//! The script function `talk`, and the `Dialogue` that it returns.

use std::cell::RefCell;
use std::collections::VecDeque;

use rhai::Array;
use rhai::plugin::*;

use super::program::{DEFAULT_TIMEOUT, Texts, strings};
use super::submission::Launch;
use super::wording;
use crate::language::{Host, Native, as_text, thrown};
use crate::library::Shared;
use crate::process::{Exit, TurnProgram, last_line};
use crate::support::printable::excerpt;

/// Evidence shows this many lines from before the last turn.
const EARLIER_LINES: usize = 8;

pub struct Talk {
    program: TurnProgram,
    /// What the program has shown since the last input.
    text: String,
    /// The last lines of the screen before `text`, with the input marked.
    earlier: VecDeque<String>,
}

impl Talk {
    fn take_turn(&mut self, line: Option<&str>) -> Native<()> {
        if let Some(line) = line {
            if self.program.exit().is_some() {
                return Err(self.evidence("The program ended, though it should ask for more."));
            }
            self.earlier.extend(format!("{}«{line}»", self.text).lines().map(str::to_owned));
            self.earlier.drain(..self.earlier.len().saturating_sub(EARLIER_LINES));
        }
        let (text, waited) = self.program.turn(line);
        self.text = text;
        let fault = match (waited, self.program.exit()) {
            (Ok(()), None | Some(Exit::Status(0))) => return Ok(()),
            (Ok(()), Some(exit)) => format!("The program crashed: it {exit}."),
            (Err(error), _) => format!("Stopped: {error}."),
        };
        Err(self.evidence(&fault))
    }

    /// Returns the line at which the program waits, or `None` once it has ended.
    fn prompt(&self) -> Option<&str> {
        if self.program.exit().is_none() { Some(last_line(&self.text)) } else { None }
    }

    fn before_prompt(&self) -> &str {
        match self.prompt() {
            Some(prompt) => &self.text[..self.text.len() - prompt.len()],
            None => self.text.trim_end(),
        }
    }

    /// Returns an error with the rule that was broken, and the end of the screen.
    fn evidence(&self, rule: &str) -> Box<EvalAltResult> {
        let earlier = self.earlier.iter().map(|line| format!("{line}\n")).collect::<String>();
        let screen = [excerpt(&earlier), excerpt(&self.text)];
        let lines = screen.iter().flat_map(|part| part.lines()).map(|line| format!("\n| {line}"));
        thrown(rule.to_owned() + lines.collect::<String>().as_str())
    }

    fn compare(&self, lines: &[Vec<String>], prompt: Option<&str>) -> Native<()> {
        let differs = |wanted: Option<&str>, shown: Option<&str>| {
            let quote = |text: Option<&str>| {
                text.map_or("the end of the program".to_owned(), |it| excerpt(&format!("{it:?}")))
            };
            let (wanted, shown) = (quote(wanted), quote(shown));
            Err(self.evidence(&format!(
                "Each message must be as in the handout.\nexpected: {wanted}\nbut got:  {shown}"
            )))
        };
        let mut shown = self.before_prompt().lines().map(str::trim_end);
        for forms in lines {
            match shown.next() {
                Some(line) if forms.iter().any(|it| wording::is_exactly(line, it.trim_end())) => {}
                other => return differs(Some(&forms[0]), other.or(self.prompt())),
            }
        }
        match (shown.next(), prompt, self.prompt()) {
            (None, None, None) => Ok(()),
            (None, Some(wanted), Some(shown)) if wording::is_exactly(shown, wanted) => Ok(()),
            (extra, wanted, shown) => differs(wanted, extra.or(shown)),
        }
    }
}

#[export_module]
pub mod dialogue {
    pub type Dialogue = Shared<Talk>;

    /// Starts a program as `spawn` does, and reads until it waits for input or ends, whatever its
    /// wording. A line editor's echo and a runtime's banners are left out. Throws if it crashes.
    ///
    /// ```console
    /// >> talk("guesswork -e Bagels().play()").text
    /// => "Welcome to the game of Bagels\nHow many digits? "
    /// ```
    #[rhai_fn(name = "talk", volatile, return_raw)]
    pub fn talk(context: NativeCallContext, command: &str) -> Native<Dialogue> {
        talk_to_submission(context, Launch::new(command.parse().map_err(thrown)?, DEFAULT_TIMEOUT))
    }

    #[rhai_fn(name = "talk", volatile, return_raw)]
    pub fn talk_to_submission(context: NativeCallContext, command: Launch) -> Native<Dialogue> {
        let host = Host::of(context.engine());
        host.check_changing()?;
        let interrupt = &host.interrupt;
        let started = TurnProgram::start(
            &command.next_command(),
            command.prompts,
            command.time_budget,
            interrupt,
        );
        let program = started.map_err(thrown)?;
        let mut talk = Talk { program, text: String::new(), earlier: VecDeque::new() };
        talk.take_turn(None)?;
        Ok(RefCell::new(talk).into())
    }

    /// Types a line, and reads until the program waits again or ends. What it showed is then in `text`;
    /// its `prompt` is the last line of that, or `nil` if it has ended, and `lines` are those before.
    /// If it crashes or takes too long, the evidence starts with `rule`.
    ///
    /// ```console
    /// >> game = talk("guesswork -e Bagels().play()"); game.answer(0);
    /// >> [game.lines, game.prompt]
    /// => [["Enter a positive integer"], "How many digits? "]
    /// ```
    #[rhai_fn(volatile, return_raw)]
    pub fn answer(context: NativeCallContext, dialogue: Dialogue, line: Dynamic) -> Native<()> {
        let line = as_text(context.engine(), &line).map_err(thrown)?;
        dialogue.borrow_mut().take_turn(Some(&line))
    }

    #[rhai_fn(name = "answer", volatile, return_raw)]
    pub fn answer_under_a_rule(
        context: NativeCallContext,
        dialogue: Dialogue,
        line: Dynamic,
        rule: &str,
    ) -> Native<()> {
        answer(context, dialogue, line).map_err(|error| match *error {
            EvalAltResult::ErrorRuntime(evidence, _) => thrown(format!("{rule}\n{evidence}")),
            _ => error,
        })
    }

    #[rhai_fn(get = "text", volatile)]
    pub fn text(dialogue: Dialogue) -> String {
        dialogue.borrow().text.clone()
    }

    #[rhai_fn(get = "prompt", volatile)]
    pub fn prompt(dialogue: Dialogue) -> Dynamic {
        dialogue.borrow().prompt().map_or(Dynamic::UNIT, Into::into)
    }

    #[rhai_fn(get = "lines", volatile)]
    pub fn lines(dialogue: Dialogue) -> Array {
        dialogue.borrow().before_prompt().lines().map(Into::into).collect()
    }

    /// Whether the program waits at this question, or at any in an array. Only the letters count, and
    /// not their case.
    ///
    /// ```console
    /// >> talk("guesswork -e Bagels().play()").asks("how many digits:")
    /// => true
    /// ```
    #[rhai_fn(volatile, return_raw)]
    pub fn asks(context: NativeCallContext, dialogue: Dialogue, questions: Texts) -> Native<bool> {
        let (talk, questions) = (dialogue.borrow(), strings(context.engine(), questions)?);
        let is_asked = |question: &String| wording::ends_loosely_with(&talk.text, question);
        Ok(talk.prompt().is_some() && questions.iter().any(is_asked))
    }

    /// Whether the program has shown this since the last input. Only the letters count, as in `asks`.
    ///
    /// ```console
    /// >> talk("guesswork -e Bagels().play()").says("game of bagels!")
    /// => true
    /// ```
    #[rhai_fn(volatile)]
    pub fn says(dialogue: Dialogue, message: &str) -> bool {
        wording::contains_loosely(&dialogue.borrow().text, message)
    }

    /// Throws unless the program has shown exactly these lines since the last input, and then this
    /// prompt, or with `nil` has ended. A line may be an array of forms, and `{n}` is any number.
    ///
    /// ```console
    /// >> talk("guesswork -e 6*7").shows([["none", "{n}"]], nil)
    /// => nil
    /// ```
    #[rhai_fn(volatile, return_raw)]
    pub fn shows(
        context: NativeCallContext,
        dialogue: Dialogue,
        lines: Array,
        prompt: Dynamic,
    ) -> Native<()> {
        let engine = context.engine();
        let lines: Native<Vec<_>> = lines.into_iter().map(|line| strings(engine, line)).collect();
        let prompt = if prompt.is_unit() { Ok(None) } else { as_text(engine, &prompt).map(Some) };
        dialogue.borrow().compare(&lines?, prompt.map_err(thrown)?.as_deref())
    }

    /// Throws the rule that the program has broken, with the last lines of the screen.
    ///
    /// ```console
    /// >> try { talk("guesswork -e 6*7").fail("It must be odd.") } catch (error) { puts error }
    /// It must be odd.
    /// | 42
    /// => nil
    /// ```
    #[rhai_fn(volatile, return_raw)]
    pub fn fail(dialogue: Dialogue, rule: &str) -> Native<()> {
        Err(dialogue.borrow().evidence(rule))
    }

    /// Leaves all that the program has shown so far out of later evidence, but for its prompt. That
    /// keeps a grader's own probing from a student's feedback.
    ///
    /// ```console
    /// >> game = talk("guesswork -e Bagels().play()"); game.clear_screen(); game.text
    /// => "How many digits? "
    /// ```
    #[rhai_fn(volatile)]
    pub fn clear_screen(dialogue: Dialogue) {
        let mut talk = dialogue.borrow_mut();
        talk.text = talk.prompt().unwrap_or_default().to_owned();
        talk.earlier.clear();
    }

    /// The numbers in a text, as they are written and without their signs.
    ///
    /// ```console
    /// >> numbers_in("5 games, 4.80 guesses each")
    /// => ["5", "4.80"]
    /// ```
    pub fn numbers_in(text: &str) -> Array {
        wording::numbers_in(text).into_iter().map(Into::into).collect()
    }

    /// The runs of letters in a text.
    ///
    /// ```console
    /// >> words_in("clue: fermi,pica")
    /// => ["clue", "fermi", "pica"]
    /// ```
    pub fn words_in(text: &str) -> Array {
        text.split(|it: char| !it.is_alphabetic())
            .filter(|it| !it.is_empty())
            .map(Into::into)
            .collect()
    }

    #[rhai_fn(name = "to_string", name = "to_debug")]
    pub fn show(dialogue: Dialogue) -> String {
        let exit = dialogue.borrow().program.exit();
        exit.map_or("#<Dialogue>".to_owned(), |exit| format!("#<Dialogue {exit}>"))
    }
}
