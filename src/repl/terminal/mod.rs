//! The console of a person at a terminal, with rustyline to edit each line.

mod assistant;
mod buffer;
mod entry;
mod highlight;
mod keys;
mod layout;
mod unechoed;

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::io::{self, IsTerminal};
use std::rc::Rc;
use std::task::Poll;

use rustyline::error::ReadlineError;
use rustyline::history::MemHistory;
use rustyline::{ColorMode, CompletionType, Config, Editor};
use unicode_width::UnicodeWidthStr;

use super::line_editor::SharedSession;
use super::{INDENT, LineEditor};
use crate::language::Language;
use crate::support::console::{
    CONTINUATION_PROMPT, Console, ConsoleError, CopiedPrompts, Draft, ENTRY_PROMPT, PlainConsole,
    Screen,
};
use crate::support::interrupt::{Interrupt, Interrupted};
use assistant::{Assistant, Typing};
use entry::EntryEditor;
use keys::{EndingKey, Keys, LineSetting, Prefill, Pressed};

/// A line of this length or more gets no colour and no hint, since those need it to be redrawn after each key.
const LONG_LINE_BYTES: usize = 1000;
const RECALLED_ENTRIES: usize = 20_000;
/// The terminals on which rustyline does no editing.
const DUMB_TERMINALS: [&str; 3] = ["dumb", "cons25", "emacs"];

pub struct Terminal {
    plain: PlainConsole,
    interrupt: Interrupt,
    /// The line editor, or `None` on a terminal that cannot move its cursor.
    editor: Option<RefCell<Editor<Assistant, MemHistory>>>,
    keys: Keys,
    /// The rest of a paste, which is handed out a line at a time to whoever reads next.
    pasted: RefCell<VecDeque<String>>,
    /// The output since the last line ending. It is kept because rustyline would erase it from the screen.
    unfinished_line: RefCell<String>,
    copied_prompts: CopiedPrompts,
    /// The text that the next entry starts with.
    prefill: Cell<Option<(Prefill, String)>>,
    /// The chosen language, which the prompt names.
    language: Cell<Option<Language>>,
    /// Whether the editor handled the last Ctrl-C. If it did not, the terminal has echoed `^C` on the screen.
    editor_took_interrupt: Cell<bool>,
}

impl Terminal {
    /// Opens the terminal, or returns `None` unless both the input and the output are one.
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
            copied_prompts: CopiedPrompts::default(),
            prefill: Cell::default(),
            language: Cell::default(),
            editor_took_interrupt: Cell::default(),
        }))
    }

    /// Returns the prompt for the entry's line at index `row`.
    fn prompt_of(&self, row: usize) -> &'static str {
        match (self.language.get(), row) {
            (None, 0) => ENTRY_PROMPT,
            (None, _) => CONTINUATION_PROMPT,
            (Some(Language::Rhai), 0) => "rhai>> ",
            (Some(Language::Ruby), 0) => "ruby>> ",
            (Some(_), _) => "    .. ",
        }
    }

    fn next_pasted(&self) -> Option<String> {
        self.pasted.borrow_mut().pop_front()
    }

    fn peek_pasted_code(&self, distance: usize) -> Option<String> {
        let pasted = self.pasted.borrow();
        Some(self.copied_prompts.strip(CONTINUATION_PROMPT, pasted.get(distance)?).to_owned())
    }

    fn end_output_line(&self) -> Result<(), ConsoleError> {
        if self.unfinished_line.borrow().is_empty() { Ok(()) } else { self.write("\n") }
    }

    /// Reads without the editor. The terminal then leaves the cursor just after a Ctrl-C or a
    /// Ctrl-D, so this ends the line.
    fn read_unedited<T>(
        &self,
        read: impl FnOnce(&PlainConsole) -> Result<Option<T>, ConsoleError>,
    ) -> Result<Option<T>, ConsoleError> {
        self.unfinished_line.take();
        let input = read(&self.plain);
        self.editor_took_interrupt.set(!matches!(input, Ok(Some(_))));
        if self.editor_took_interrupt.get() {
            self.write("\n")?;
        }
        input
    }

    fn read_answer(&self, prompt: &str) -> Result<Option<String>, ConsoleError> {
        let (text, pressed) =
            self.edit(prompt, Typing::Answer, LineSetting::default(), ("", ""))?;
        self.pasted.borrow_mut().extend(text.lines().map(str::to_owned));
        let line = self.next_pasted().unwrap_or_default();
        Ok(if pressed.key == EndingKey::EndOfInput { None } else { Some(line) })
    }

    /// Lets rustyline read once. `initial` is the text that starts out before and after the cursor.
    fn edit(
        &self,
        prompt: &str,
        typing: Typing,
        setting: LineSetting,
        initial: (&str, &str),
    ) -> Result<(String, Pressed), ConsoleError> {
        self.unfinished_line.take();
        self.editor_took_interrupt.set(false);
        let mut editor = self.editor.as_ref().expect("only called with an editor").borrow_mut();
        if let Some(assistant) = editor.helper_mut() {
            assistant.typing = typing;
            assistant.prompt = self.prompt_of(0);
        }
        self.keys.start(setting);
        let read = editor.readline_with_initial(prompt, initial);
        let mut pressed = self.keys.finish();
        match (pressed.key, read) {
            (EndingKey::Interrupt, _) | (_, Err(ReadlineError::Interrupted)) => {
                self.editor_took_interrupt.set(true);
                self.interrupt.raise();
                Err(Interrupted.into())
            }
            (EndingKey::EndOfInput, _) | (_, Err(ReadlineError::Eof)) => {
                Ok((String::new(), Pressed { key: EndingKey::EndOfInput, ..pressed }))
            }
            (_, Ok(text)) if pressed.held_back.is_empty() => Ok((text, pressed)),
            (_, Ok(text)) => {
                self.say(&pressed.held_back)?;
                pressed.has_scrolled = true;
                Ok((text + pressed.held_back.as_str(), pressed))
            }
            (_, Err(error)) => Err(ConsoleError::Broken(error.to_string())),
        }
    }
}

impl LineEditor for Terminal {
    fn assist(&self, session: Option<SharedSession>) -> Option<SharedSession> {
        std::mem::replace(&mut self.editor.as_ref()?.borrow_mut().helper_mut()?.session, session)
    }

    fn remember(&self, entry: &str) {
        if let Some(editor) = &self.editor {
            // A history in memory cannot fail.
            let _ = editor.borrow_mut().add_history_entry(entry);
        }
    }

    fn show_translation(&self, rhai: &str) -> Result<(), ConsoleError> {
        if self.editor.is_none() {
            return Ok(());
        }
        let style = if self.screen().colour { highlight::QUIET } else { anstyle::Style::new() };
        self.say(&format!("{style}// {}{style:#}", rhai.replace('\n', "\n// ")))
    }

    fn show_language(&self, language: Language) -> Result<(), ConsoleError> {
        self.language.set(Some(language));
        if self.editor.is_none() {
            self.plain.warn(&format!("Entries are now read as {}.\n", language.name()));
        }
        Ok(())
    }

    fn suggest(&self, entry: String) {
        self.prefill.set(Some((Prefill::Suggestion, entry)));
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
        if let Some(line) = self.next_pasted() {
            self.say(&format!("{prompt}{line}"))?;
            return Ok(Some(line));
        }
        self.interrupt.check()?;
        if self.editor.is_none() {
            return self.read_unedited(|plain| plain.read_line(prompt));
        }
        // rustyline draws the prompt's last line itself, once it is ready for keys. It draws from the left margin, so
        // any output that is already on that line is made part of the prompt.
        let (earlier_lines, last_line) = prompt.split_at(prompt.rfind('\n').map_or(0, |at| at + 1));
        self.write(earlier_lines)?;
        let written = self.unfinished_line.borrow().clone();
        if self.screen().width.is_some_and(|width| written.width() >= width)
            || written.contains('\r')
        {
            self.write("\n")?;
            return self.read_answer(last_line);
        }
        self.read_answer(&format!("{written}{last_line}"))
    }

    fn poll_line(&self) -> Poll<Result<Option<String>, ConsoleError>> {
        self.plain.poll_line()
    }

    fn read_entry(&self, draft: &mut dyn Draft) -> Result<bool, ConsoleError> {
        if self.editor.is_some() {
            return unechoed::while_unechoed(|| EntryEditor::new(self, draft).read());
        }
        self.end_output_line()?;
        Ok(self.read_unedited(|plain| Ok(plain.read_entry(draft)?.then_some(())))?.is_some())
    }

    fn reopen_entry(&self, entry: &str) {
        self.prefill.set(Some((Prefill::Correction, entry.to_owned())));
    }

    fn is_interactive(&self) -> bool {
        true
    }

    fn screen(&self) -> Screen {
        self.plain.screen()
    }
}
