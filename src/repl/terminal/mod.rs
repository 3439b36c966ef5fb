//! The console of a person at a terminal, with rustyline to edit each line.

mod assistant;
mod highlight;
mod keys;

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::io::{self, IsTerminal};
use std::rc::Rc;

use rustyline::error::ReadlineError;
use rustyline::history::MemHistory;
use rustyline::{ColorMode, CompletionType, Config, Editor};
use unicode_width::UnicodeWidthStr;

use crate::console::{Console, ConsoleError, EntryLine, PlainConsole, Screen};
use crate::interrupt::{Interrupt, Interrupted};
use crate::script::{Session, lexer};
use assistant::{Assistant, Typing};
use keys::{Key, Keys};

const INDENT: &str = "  ";
const RECALLED_ENTRIES: usize = 20_000;
/// The terminals on which rustyline does no editing.
const DUMB_TERMINALS: [&str; 3] = ["dumb", "cons25", "emacs"];

pub struct Terminal {
    plain: PlainConsole,
    interrupt: Interrupt,
    /// `None` on a terminal that cannot move its cursor.
    editor: Option<RefCell<Editor<Assistant, MemHistory>>>,
    keys: Keys,
    /// The rest of a paste, which is handed out a line at a time to whoever reads next.
    pasted: RefCell<VecDeque<String>>,
    /// What was written since the last line ending. rustyline would erase it.
    unfinished_line: RefCell<String>,
    suggestion: Cell<Option<String>>,
    /// Whether the last Ctrl-C went to the editor. Any other leaves `^C` on the screen.
    editor_took_interrupt: Cell<bool>,
}

impl Terminal {
    /// `None` unless both the input and the output are a terminal.
    pub fn open(interrupt: &Interrupt) -> Option<Rc<Self>> {
        if !io::stdin().is_terminal() || !io::stdout().is_terminal() {
            return None;
        }
        let plain = PlainConsole::new(interrupt.clone());
        let keys = Keys::default();
        let is_dumb = std::env::var("TERM")
            .is_ok_and(|term| DUMB_TERMINALS.contains(&term.to_lowercase().as_str()));
        let editor = if is_dumb { None } else { new_editor(plain.screen(), &keys).ok() };
        Some(Rc::new(Self {
            plain,
            interrupt: interrupt.clone(),
            editor: editor.map(RefCell::new),
            keys,
            pasted: RefCell::default(),
            unfinished_line: RefCell::default(),
            suggestion: Cell::default(),
            editor_took_interrupt: Cell::default(),
        }))
    }

    /// Completes entries from this session, and recalls these earlier ones.
    pub(super) fn assist(
        &self,
        session: Rc<RefCell<Session>>,
        history: impl Iterator<Item = String>,
    ) {
        if let Some(assistant) = self
            .editor
            .as_ref()
            .map(RefCell::borrow_mut)
            .as_mut()
            .and_then(|editor| editor.helper_mut())
        {
            assistant.session = Some(session);
        }
        history.for_each(|entry| self.remember(&entry));
    }

    pub(super) fn remember(&self, entry: &str) {
        if let Some(editor) = &self.editor {
            // A history in memory cannot fail.
            let _ = editor.borrow_mut().add_history_entry(entry);
        }
    }

    /// Shows the Rhai that runs for a line of Ruby.
    pub(super) fn show_translation(&self, rhai: &str) -> Result<(), ConsoleError> {
        if self.editor.is_none() {
            return Ok(());
        }
        let style = if self.screen().colour { highlight::QUIET } else { anstyle::Style::new() };
        self.say(&format!("{style}// {rhai}{style:#}"))
    }

    /// Fills in the next entry, for Enter to run or for typing to replace.
    pub(super) fn suggest(&self, entry: String) {
        self.suggestion.set(Some(entry));
    }

    /// Whether the next pasted line can only be more of the entry before it.
    pub(super) fn next_line_continues(&self) -> bool {
        let pasted = self.pasted.borrow();
        let first = pasted.front().and_then(|line| lexer::lex(line).code().next());
        first.is_some_and(|token| matches!(token.text, "else" | "catch" | "." | "?." | "&&" | "??"))
    }

    fn read(
        &self,
        prompt: &str,
        typing: Typing,
        initial: &str,
    ) -> Result<Option<String>, ConsoleError> {
        self.unfinished_line.take();
        self.editor_took_interrupt.set(false);
        let Some(editor) = &self.editor else {
            let line = self.plain.read_line(prompt);
            if !matches!(line, Ok(Some(_))) {
                self.editor_took_interrupt.set(true);
                self.write("\n")?;
            }
            return line;
        };
        let mut editor = editor.borrow_mut();
        if let Some(assistant) = editor.helper_mut() {
            assistant.typing = typing;
        }
        let read = editor.readline_with_initial(prompt, (initial, ""));
        match (self.keys.take_pressed(), read) {
            (Some(Key::Interrupt), _) | (_, Err(ReadlineError::Interrupted)) => {
                self.editor_took_interrupt.set(true);
                self.interrupt.raise();
                Err(Interrupted.into())
            }
            (Some(Key::EndOfInput), _) | (_, Err(ReadlineError::Eof)) => Ok(None),
            (None, Ok(text)) => {
                let mut pasted = self.pasted.borrow_mut();
                pasted.extend(text.lines().map(str::to_owned));
                Ok(Some(pasted.pop_front().unwrap_or_default()))
            }
            (None, Err(error)) => Err(ConsoleError::Broken(error.to_string())),
        }
    }
}

fn new_editor(screen: Screen, keys: &Keys) -> rustyline::Result<Editor<Assistant, MemHistory>> {
    let config = Config::builder()
        .max_history_size(RECALLED_ENTRIES)?
        .completion_type(CompletionType::List)
        .completion_show_all_if_ambiguous(true)
        .color_mode(if screen.colour { ColorMode::Forced } else { ColorMode::Disabled })
        .build();
    let history = MemHistory::with_config(&config);
    let mut editor = Editor::with_history(config, history)?;
    editor.set_helper(Some(Assistant::new(keys.clone(), screen)));
    editor.bind_sequence(
        rustyline::Event::Any,
        rustyline::EventHandler::Conditional(Box::new(keys.clone())),
    );
    Ok(editor)
}

impl Console for Terminal {
    fn write(&self, text: &str) -> Result<(), ConsoleError> {
        let mut unfinished = self.unfinished_line.borrow_mut();
        match text.rsplit_once('\n') {
            Some((_, rest)) => rest.clone_into(&mut unfinished),
            None => unfinished.push_str(text),
        }
        self.plain.write(text)
    }

    fn write_error(&self, text: &str) {
        if self.interrupt.is_raised() {
            self.pasted.borrow_mut().clear();
        }
        let follows_echo = self.interrupt.is_raised() && !self.editor_took_interrupt.replace(true);
        if follows_echo || !self.unfinished_line.borrow().is_empty() {
            let _ = self.write("\n");
        }
        self.plain.write_error(text);
    }

    fn warn(&self, text: &str) {
        self.plain.warn(text);
    }

    fn read_line(&self, prompt: &str) -> Result<Option<String>, ConsoleError> {
        let pasted = self.pasted.borrow_mut().pop_front();
        if let Some(line) = pasted {
            self.say(&format!("{prompt}{line}"))?;
            return Ok(Some(line));
        }
        self.interrupt.check()?;
        if self.editor.is_none() {
            return self.read(prompt, Typing::Answer, "");
        }
        // The editor draws the last line itself, once it is ready for keys. It starts at the margin,
        // so all that stands there already becomes part of its prompt.
        let (earlier_lines, last_line) = prompt.split_at(prompt.rfind('\n').map_or(0, |at| at + 1));
        self.write(earlier_lines)?;
        let written = self.unfinished_line.borrow().clone();
        if self.screen().width.is_some_and(|width| written.width() >= width)
            || written.contains('\r')
        {
            self.write("\n")?;
            return self.read(last_line, Typing::Answer, "");
        }
        self.read(&format!("{written}{last_line}"), Typing::Answer, "")
    }

    fn read_entry(&self, line: EntryLine<'_>) -> Result<Option<String>, ConsoleError> {
        let suggestion = self.suggestion.take();
        if let Some(pasted) = self.pasted.borrow_mut().pop_front() {
            return Ok(Some(pasted));
        }
        if !self.unfinished_line.borrow().is_empty() {
            self.write("\n")?;
        }
        let (earlier, initial) = match line {
            EntryLine::First => {
                self.keys.set_suggested(suggestion.is_some());
                (String::new(), suggestion.unwrap_or_default())
            }
            EntryLine::After(earlier) => (format!("{earlier}\n"), indentation_after(earlier)),
        };
        self.read(line.prompt(), Typing::Code { earlier }, &initial)
    }

    fn is_interactive(&self) -> bool {
        true
    }

    fn screen(&self) -> Screen {
        self.plain.screen()
    }
}

/// A step for each line that has left a bracket open. Inside a string, spaces would be its text.
fn indentation_after(code: &str) -> String {
    let lexed = lexer::lex(code);
    if lexed.ends_in_text {
        return String::new();
    }
    let on_new_lines =
        lexed.open.windows(2).filter(|pair| code[pair[0].start..pair[1].start].contains('\n'));
    INDENT.repeat(on_new_lines.count() + 1)
}
