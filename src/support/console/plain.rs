//! The standard streams, with no line editing.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::io::{self, BufRead, BufReader, IsTerminal, Read, Write};
use std::path::Path;
use std::sync::mpsc::{self, Receiver, Sender};
use std::task::Poll;
use std::thread;
use std::time::{Duration, Instant};

use anstream::{AutoStream, ColorChoice};

use super::{
    CONTINUATION_PROMPT, Completeness, Console, ConsoleError, CopiedPrompts, Draft, Lookahead,
    Screen, read_by_lines,
};
use crate::support::files;
use crate::support::interrupt::Interrupt;

/// The longest line of input. It has room for the longest integer, but keeps input with no line ending from filling the
/// memory.
const MAX_LINE_BYTES: u64 = 64 << 20;

/// Output is written in pieces of this size, with a check for Ctrl-C between them, since a terminal takes seconds to
/// show millions of digits.
const PIECE_BYTES: usize = 16 << 10;

/// How long a piped entry waits for a next line that might continue it. A program that feeds the
/// prompt may itself be waiting for the entry's result.
const LOOKAHEAD_WAIT: Duration = Duration::from_millis(25);

pub struct PlainConsole {
    interrupt: Interrupt,
    reader: RefCell<Option<Reader>>,
    is_closed: Cell<bool>,
    copied_prompts: CopiedPrompts,
}

impl PlainConsole {
    pub fn new(interrupt: Interrupt) -> Self {
        Self {
            interrupt,
            reader: RefCell::new(None),
            is_closed: Cell::new(false),
            copied_prompts: CopiedPrompts::default(),
        }
    }

    fn peek_code(&self, distance: usize) -> Result<Option<String>, ConsoleError> {
        let mut reader = self.reader.borrow_mut();
        let line = reader.get_or_insert_with(Reader::start).peek(distance, &self.interrupt)?;
        Ok(line.map(|line| self.copied_prompts.strip(CONTINUATION_PROMPT, line).to_owned()))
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
        // Warnings are left out on a dumb terminal, since that is where a program runs while it is graded or recorded.
        if self.screen().progress || !io::stderr().is_terminal() {
            self.write_error(text);
        }
    }

    fn read_line(&self, prompt: &str) -> Result<Option<String>, ConsoleError> {
        self.write(prompt)?;
        self.reader.borrow_mut().get_or_insert_with(Reader::start).next(&self.interrupt)
    }

    fn poll_line(&self) -> Poll<Result<Option<String>, ConsoleError>> {
        self.reader.borrow_mut().get_or_insert_with(Reader::start).poll()
    }

    fn read_entry(&self, draft: &mut dyn Draft) -> Result<bool, ConsoleError> {
        let is_piped = !self.is_interactive();
        let read_line = |prompt| {
            let line = self.read_line(if is_piped { "" } else { prompt })?;
            Ok(line.map(|line| self.copied_prompts.strip(prompt, &line).to_owned()))
        };
        let mut lookahead = Lookahead::default();
        read_by_lines(draft, read_line, |draft| {
            Ok(is_piped && lookahead.continues(draft, |distance| self.peek_code(distance))?
                || match draft.completeness() {
                    Completeness::Complete => false,
                    Completeness::Unfinished => true,
                    // Piped input keeps reading, so that the rest of a faulty function does not run as separate
                    // entries.
                    Completeness::FaultyAndOpen => is_piped,
                })
        })
    }

    fn read_to_end(&self) -> Result<String, ConsoleError> {
        let text =
            self.interrupt.run_detached(|| files::read_text_from(io::stdin(), Path::new("stdin")));
        text?.map_err(|error| ConsoleError::Broken(error.to_string()))
    }

    fn is_interactive(&self) -> bool {
        io::stdin().is_terminal()
    }

    fn screen(&self) -> Screen {
        let is_dumb = std::env::var_os("TERM").is_some_and(|term| term == "dumb");
        let size = terminal_size::terminal_size_of(io::stdout());
        let width = size.map_or(80, |(width, _)| width.0.into());
        Screen {
            width: if io::stdout().is_terminal() { Some(width) } else { None },
            colour: AutoStream::choice(&io::stdout()) != ColorChoice::Never,
            error_colour: AutoStream::choice(&io::stderr()) != ColorChoice::Never,
            progress: io::stderr().is_terminal() && !is_dumb,
        }
    }
}

/// Reads standard input on a thread, because a blocked read would not notice Ctrl-C. It reads only
/// when asked, because another program, such as an editor, may need the input in between.
struct Reader {
    requests: Sender<()>,
    /// Each batch is one line and all that arrived with it; an empty one is the end of input.
    batches: Receiver<io::Result<VecDeque<String>>>,
    is_waiting: bool,
    lines: VecDeque<String>,
    /// What came after `lines`, if it was the end of input or an error.
    ending: Option<io::Result<()>>,
    /// How long `peek` waits. It is `None` when the input is a file, which needs no deadline.
    lookahead_wait: Option<Duration>,
}

impl Reader {
    fn start() -> Self {
        let (requests, asked) = mpsc::channel();
        let (sender, batches) = mpsc::channel();
        thread::spawn(move || {
            let mut stdin = BufReader::new(io::stdin());
            asked.iter().try_for_each(|()| sender.send(next_batch(&mut stdin))).is_ok()
        });
        let lookahead_wait =
            if Path::new("/dev/stdin").is_file() { None } else { Some(LOOKAHEAD_WAIT) };
        Self {
            requests,
            batches,
            is_waiting: false,
            lines: VecDeque::new(),
            ending: None,
            lookahead_wait,
        }
    }

    fn next(&mut self, interrupt: &Interrupt) -> Result<Option<String>, ConsoleError> {
        if self.lines.is_empty() {
            self.receive(None, interrupt)?;
        }
        if self.lines.is_empty() {
            self.ending.take().transpose()?;
        }
        Ok(self.lines.pop_front())
    }

    /// Returns the next line if it has arrived. This never waits, so it needs no interrupt.
    fn poll(&mut self) -> Poll<Result<Option<String>, ConsoleError>> {
        let never_raised = Interrupt::default();
        if self.lines.is_empty() {
            self.receive(Some(Instant::now()), &never_raised)?;
        }
        if self.lines.is_empty() && self.ending.is_none() {
            return Poll::Pending;
        }
        Poll::Ready(self.next(&never_raised))
    }

    fn peek(&mut self, index: usize, interrupt: &Interrupt) -> Result<Option<&str>, ConsoleError> {
        if index == self.lines.len() {
            self.receive(self.lookahead_wait.map(|wait| Instant::now() + wait), interrupt)?;
        }
        Ok(self.lines.get(index).map(String::as_str))
    }

    fn receive(
        &mut self,
        deadline: Option<Instant>,
        interrupt: &Interrupt,
    ) -> Result<(), ConsoleError> {
        if self.ending.is_some() {
            return Ok(());
        }
        // After an interrupt or a deadline the last request is still pending, so no new one is sent.
        self.is_waiting = self.is_waiting || self.requests.send(()).is_ok();
        let Some(batch) = interrupt.receive(&self.batches, deadline)? else { return Ok(()) };
        self.is_waiting = false;
        match batch {
            Ok(lines) if !lines.is_empty() => self.lines.extend(lines),
            ending => self.ending = Some(ending.map(drop)),
        }
        Ok(())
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
    if bytes.is_empty() {
        return Ok(None);
    }
    let (text, _) = encoding_rs::UTF_8.decode_with_bom_removal(&bytes);
    Ok(Some(text.lines().next().unwrap_or_default().to_owned()))
}
