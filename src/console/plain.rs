//! The standard streams, with no line editing.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::io::{self, BufRead, BufReader, IsTerminal, Read, Write};
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;

use anstream::{AutoStream, ColorChoice};

use super::{Console, ConsoleError, EntryLine, Screen};
use crate::interrupt::Interrupt;

/// Room for the longest integer, while input with no line ending cannot fill the memory.
const MAX_LINE_BYTES: u64 = 64 << 20;

/// A terminal takes seconds over millions of digits, so Ctrl-C is looked for between pieces.
const PIECE_BYTES: usize = 16 << 10;

pub struct PlainConsole {
    interrupt: Interrupt,
    reader: RefCell<Option<Reader>>,
    is_closed: Cell<bool>,
}

impl PlainConsole {
    pub fn new(interrupt: Interrupt) -> Self {
        Self { interrupt, reader: RefCell::new(None), is_closed: Cell::new(false) }
    }
}

impl Console for PlainConsole {
    fn write(&self, text: &str) -> Result<(), ConsoleError> {
        if self.is_closed.get() {
            return Err(ConsoleError::Closed);
        }
        let mut stdout = io::stdout().lock();
        // What is written after an interrupt, such as the best result so far, is written whole.
        let may_stop = text.len() > PIECE_BYTES && !self.interrupt.is_raised();
        let written = text.as_bytes().chunks(PIECE_BYTES).try_for_each(|piece| {
            if may_stop {
                self.interrupt.check()?;
            }
            Ok(stdout.write_all(piece).and_then(|()| stdout.flush())?)
        });
        self.is_closed.set(written == Err(ConsoleError::Closed));
        written
    }

    fn write_error(&self, text: &str) {
        let _ = io::stderr().write_all(text.as_bytes());
    }

    fn warn(&self, text: &str) {
        // A program that is being graded or recorded runs on such a terminal.
        if self.screen().progress || !io::stderr().is_terminal() {
            self.write_error(text);
        }
    }

    fn read_line(&self, prompt: &str) -> Result<Option<String>, ConsoleError> {
        self.write(prompt)?;
        self.reader.borrow_mut().get_or_insert_with(Reader::start).next(&self.interrupt)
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

/// Reads on a thread, because a blocked read would not notice Ctrl-C, and only when asked, because
/// another program, such as an editor, may need the input in between.
struct Reader {
    requests: Sender<()>,
    /// Each batch is one line and all that arrived with it; an empty one is the end of input.
    batches: Receiver<io::Result<VecDeque<String>>>,
    is_waiting: bool,
    lines: VecDeque<String>,
}

impl Reader {
    fn start() -> Self {
        let (requests, asked) = mpsc::channel();
        let (sender, batches) = mpsc::channel();
        thread::spawn(move || {
            let mut stdin = BufReader::new(io::stdin());
            asked.iter().try_for_each(|()| sender.send(next_batch(&mut stdin))).is_ok()
        });
        Self { requests, batches, is_waiting: false, lines: VecDeque::new() }
    }

    fn next(&mut self, interrupt: &Interrupt) -> Result<Option<String>, ConsoleError> {
        if self.lines.is_empty() {
            // After an interrupt the last request is still open.
            self.is_waiting = self.is_waiting || self.requests.send(()).is_ok();
            let batch = interrupt.receive(&self.batches, None)?;
            self.is_waiting = false;
            self.lines = batch.transpose()?.unwrap_or_default();
        }
        Ok(self.lines.pop_front())
    }
}

fn next_batch(input: &mut BufReader<impl Read>) -> io::Result<VecDeque<String>> {
    let mut lines = VecDeque::from_iter(next_line(input)?);
    while input.buffer().contains(&b'\n') {
        lines.extend(next_line(input)?);
    }
    Ok(lines)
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
