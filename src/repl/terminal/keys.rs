//! Handles the few keys that need more than rustyline's own behaviour.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rustyline::{
    Cmd, ConditionalEventHandler, Event, EventContext, KeyCode, KeyEvent, Modifiers, RepeatCount,
};

use super::{INDENT, LONG_LINE_BYTES};

/// A key that ends the reading of a line.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum EndingKey {
    #[default]
    Enter,
    Interrupt,
    EndOfInput,
    Edit(LineEdit),
}

/// An edit that reaches beyond the line that rustyline holds, to the other lines of an entry.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum LineEdit {
    Up,
    Down,
    Left,
    Right,
    JoinAbove,
    JoinBelow,
    Split,
}

/// The context of a line when its reading starts: whether it is part of an entry, and what surrounds or prefills it.
#[derive(Debug, Clone, Copy, Default)]
pub struct LineSetting {
    pub is_entry: bool,
    pub has_lines_above: bool,
    pub has_lines_below: bool,
    pub prefill: Option<Prefill>,
}

/// The kind of text that a line was prefilled with, until a key is pressed. Ctrl-D then leaves as on an empty line.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Prefill {
    /// A suggested entry, which typing replaces.
    Suggestion,
    /// An entry that had a syntax error, and is shown again to be corrected.
    Correction,
}

/// The outcome of reading one line: the key that ended it, and the state at that moment.
#[derive(Debug, Default)]
pub struct Pressed {
    pub key: EndingKey,
    pub cursor: usize,
    /// The text that was typed at the end of the line, and not yet given to rustyline.
    pub held_back: String,
    /// Whether something else has changed the screen, so that the entry's earlier lines are no longer just above.
    pub has_scrolled: bool,
}

#[derive(Debug, Default)]
struct KeyState {
    setting: LineSetting,
    pressed: Pressed,
    replacement: Option<String>,
}

/// The handler that sees each key before rustyline acts on it. Clones share their state.
#[derive(Debug, Clone, Default)]
pub struct Keys(Arc<Mutex<KeyState>>);

impl Keys {
    pub fn start(&self, setting: LineSetting) {
        *self.state() = KeyState { setting, ..KeyState::default() };
    }

    pub fn finish(&self) -> Pressed {
        std::mem::take(&mut self.state().pressed)
    }

    pub fn note_scrolling(&self) {
        self.state().pressed.has_scrolled = true;
    }

    /// Takes the text that is to replace the line up to the cursor. It is offered to rustyline as the only completion,
    /// since no other command both replaces text and leaves the cursor after it.
    pub fn take_replacement(&self) -> Option<String> {
        self.state().replacement.take()
    }

    fn state(&self) -> MutexGuard<'_, KeyState> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl ConditionalEventHandler for Keys {
    fn handle(
        &self,
        event: &Event,
        _: RepeatCount,
        _: bool,
        context: &EventContext<'_>,
    ) -> Option<Cmd> {
        let (before, after) = context.line().split_at(context.pos());
        let (mut state, key) = (self.state(), *event.get(0)?);
        state.pressed.cursor = before.len();
        let prefill = state.setting.prefill.take();
        (state.gather_burst(key, before, after))
            .or_else(|| state.end_or_replace(key, before, after, prefill))
            .or_else(|| state.cross_lines(key, before, after))
    }
}

impl KeyState {
    /// Gathers the keys of a long line that is pasted key by key, and hands them to rustyline in large pieces.
    /// Otherwise rustyline would redraw the whole line each time it grows by a row.
    fn gather_burst(&mut self, key: KeyEvent, before: &str, after: &str) -> Option<Cmd> {
        if before.len() < LONG_LINE_BYTES || !after.is_empty() {
            return None;
        }
        let held_back = &mut self.pressed.held_back;
        match key {
            KeyEvent(KeyCode::Char(typed), Modifiers::NONE) => held_back.push(typed),
            _ if held_back.is_empty() => return None,
            KeyEvent(KeyCode::Tab, Modifiers::NONE) => held_back.push('\t'),
            KeyEvent(KeyCode::Backspace, Modifiers::NONE) => drop(held_back.pop()),
            KeyEvent(KeyCode::Enter, _) | KeyEvent(KeyCode::Char('J' | 'C'), Modifiers::CTRL) => {
                return None;
            }
            _ => return Some(Cmd::Insert(1, std::mem::take(held_back))),
        }
        if is_input_waiting() {
            return Some(Cmd::Noop);
        }
        let gathered = std::mem::take(held_back);
        let is_this_key =
            matches!(key, KeyEvent(KeyCode::Char(typed), _) if gathered == typed.to_string());
        if is_this_key { None } else { Some(Cmd::Insert(1, gathered)) }
    }

    fn end_or_replace(
        &mut self,
        key: KeyEvent,
        before: &str,
        after: &str,
        prefill: Option<Prefill>,
    ) -> Option<Cmd> {
        let is_indentation = !before.is_empty() && before.bytes().all(|byte| byte == b' ');
        let is_blank = before.trim().is_empty() && after.trim().is_empty();
        match key {
            KeyEvent(KeyCode::Char('C'), Modifiers::CTRL) => self.end_with(EndingKey::Interrupt),
            KeyEvent(KeyCode::Char('D'), Modifiers::CTRL)
                if prefill.is_some() || (is_blank && !self.setting.has_lines_below) =>
            {
                self.end_with(EndingKey::EndOfInput)
            }
            KeyEvent(KeyCode::Char('L'), Modifiers::CTRL) => {
                self.pressed.has_scrolled = true;
                None
            }
            KeyEvent(KeyCode::Char(typed), Modifiers::NONE)
                if prefill == Some(Prefill::Suggestion) =>
            {
                self.replacement = Some(typed.to_string());
                Some(Cmd::Complete)
            }
            KeyEvent(KeyCode::Char(closer @ ('}' | ']' | ')')), Modifiers::NONE)
                if is_indentation =>
            {
                self.replacement =
                    Some(format!("{}{closer}", before.strip_prefix(INDENT).unwrap_or_default()));
                Some(Cmd::Complete)
            }
            KeyEvent(KeyCode::Tab, Modifiers::NONE) if before.is_empty() || is_indentation => {
                Some(Cmd::Insert(1, INDENT.to_owned()))
            }
            _ => None,
        }
    }

    /// Handles a key that crosses to another line of the entry. After a paste or a recall,
    /// rustyline's own text has several lines, and moves within those are left to it.
    fn cross_lines(&mut self, key: KeyEvent, before: &str, after: &str) -> Option<Cmd> {
        use KeyCode::{Backspace, Char, Delete, Down, Enter, Left, Right, Up};
        let LineSetting { is_entry, has_lines_above: above, has_lines_below: below, .. } =
            self.setting;
        let code = match key {
            KeyEvent(Enter, Modifiers::ALT) if is_entry => {
                return self.end_with(EndingKey::Edit(LineEdit::Split));
            }
            KeyEvent(Char('P'), Modifiers::CTRL) => Up,
            KeyEvent(Char('N'), Modifiers::CTRL) => Down,
            KeyEvent(Char('B'), Modifiers::CTRL) => Left,
            KeyEvent(Char('F'), Modifiers::CTRL) => Right,
            KeyEvent(Char('H'), Modifiers::CTRL) => Backspace,
            KeyEvent(Char('D'), Modifiers::CTRL) => Delete,
            KeyEvent(code, Modifiers::NONE) => code,
            _ => return None,
        };
        let edit = match code {
            Up if above && !before.contains('\n') => LineEdit::Up,
            Down if below && !after.contains('\n') => LineEdit::Down,
            // The history is not recalled here, since it would replace only one line of the entry.
            Up if below && !before.contains('\n') => return Some(Cmd::Noop),
            Down if above && !after.contains('\n') => return Some(Cmd::Noop),
            Left if above && before.is_empty() => LineEdit::Left,
            Right if below && after.is_empty() => LineEdit::Right,
            Backspace if above && before.is_empty() => LineEdit::JoinAbove,
            Delete if below && after.is_empty() => LineEdit::JoinBelow,
            _ => return None,
        };
        self.end_with(EndingKey::Edit(edit))
    }

    /// Ends the reading of the line, and notes which key did so. The line is always accepted,
    /// because on an error rustyline drops whatever was typed ahead.
    fn end_with(&mut self, key: EndingKey) -> Option<Cmd> {
        self.pressed.key = key;
        Some(Cmd::AcceptLine)
    }
}

#[cfg(unix)]
fn is_input_waiting() -> bool {
    use std::os::fd::AsFd;

    use nix::poll::{PollFd, PollFlags, PollTimeout, poll};
    poll(&mut [PollFd::new(std::io::stdin().as_fd(), PollFlags::POLLIN)], PollTimeout::ZERO)
        == Ok(1)
}

#[cfg(not(unix))]
fn is_input_waiting() -> bool {
    false
}
