//! The standard streams, with no line editing.

use std::cell::{Cell, OnceCell};
use std::io::{self, BufRead, IsTerminal, Read, Write};
use std::sync::mpsc::{self, Receiver};
use std::thread;

use anstream::{AutoStream, ColorChoice};

use super::{Console, ConsoleError, EntryLine, Screen};
use crate::interrupt::Interrupt;

/// Room for the longest integer, while input with no line ending cannot fill the memory.
const MAX_LINE_BYTES: u64 = 64 << 20;
const LINES_READ_AHEAD: usize = 64;

pub struct PlainConsole {
    interrupt: Interrupt,
    /// A thread does the reading, because a blocked read would not notice Ctrl-C.
    lines: OnceCell<Receiver<io::Result<String>>>,
    is_closed: Cell<bool>,
}

impl PlainConsole {
    pub fn new(interrupt: Interrupt) -> Self {
        Self { interrupt, lines: OnceCell::new(), is_closed: Cell::new(false) }
    }
}

impl Console for PlainConsole {
    fn write(&self, text: &str) -> Result<(), ConsoleError> {
        if self.is_closed.get() {
            return Err(ConsoleError::Closed);
        }
        let mut stdout = io::stdout().lock();
        let written =
            stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush()).map_err(Into::into);
        self.is_closed.set(written == Err(ConsoleError::Closed));
        written
    }

    fn write_error(&self, text: &str) {
        let _ = io::stderr().write_all(text.as_bytes());
    }

    fn read_line(&self, prompt: &str) -> Result<Option<String>, ConsoleError> {
        self.write(prompt)?;
        let lines = self.lines.get_or_init(read_in_background);
        Ok(self.interrupt.receive(lines, None)?.transpose()?)
    }

    fn read_entry(&self, line: EntryLine<'_>) -> Result<Option<String>, ConsoleError> {
        self.read_line(if self.is_interactive() { line.prompt() } else { "" })
    }

    fn is_interactive(&self) -> bool {
        io::stdin().is_terminal()
    }

    fn screen(&self) -> Screen {
        let is_dumb = std::env::var_os("TERM").is_some_and(|term| term == "dumb");
        let size = terminal_size::terminal_size_of(io::stdout());
        Screen {
            width: io::stdout().is_terminal().then(|| size.map_or(80, |(width, _)| width.0.into())),
            colour: AutoStream::choice(&io::stdout()) != ColorChoice::Never,
            error_colour: AutoStream::choice(&io::stderr()) != ColorChoice::Never,
            progress: io::stderr().is_terminal() && !is_dumb,
        }
    }
}

fn read_in_background() -> Receiver<io::Result<String>> {
    let (sender, receiver) = mpsc::sync_channel(LINES_READ_AHEAD);
    thread::spawn(move || {
        let mut stdin = io::stdin().lock();
        while let Some(line) = next_line(&mut stdin).transpose() {
            let failed = line.is_err();
            if sender.send(line).is_err() || failed {
                break;
            }
        }
    });
    receiver
}

fn next_line(input: &mut impl BufRead) -> io::Result<Option<String>> {
    let mut bytes = Vec::new();
    if input.take(MAX_LINE_BYTES).read_until(b'\n', &mut bytes)? as u64 == MAX_LINE_BYTES {
        let limit = MAX_LINE_BYTES >> 20;
        return Err(io::Error::other(format!("a line of input is over the limit of {limit} MiB")));
    }
    let (text, _) = encoding_rs::UTF_8.decode_with_bom_removal(&bytes);
    Ok((!bytes.is_empty()).then(|| text.lines().next().unwrap_or_default().to_owned()))
}
