//! The few keys that do more than rustyline makes of them.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rustyline::{
    Cmd, ConditionalEventHandler, Event, EventContext, KeyCode, KeyEvent, Modifiers, RepeatCount,
};

use super::INDENT;

/// A key that ends a read without a line.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Key {
    Interrupt,
    EndOfInput,
}

#[derive(Debug, Default)]
struct State {
    pressed: Option<Key>,
    /// Whether the line is a suggestion that no key has touched.
    is_suggested: bool,
    replacement: Option<String>,
}

/// Clones share their state.
#[derive(Debug, Clone, Default)]
pub struct Keys(Arc<Mutex<State>>);

impl Keys {
    pub fn take_pressed(&self) -> Option<Key> {
        self.state().pressed.take()
    }

    pub fn set_suggested(&self, is_suggested: bool) {
        self.state().is_suggested = is_suggested;
    }

    /// What the line up to the cursor is to become. It is offered as the only completion, since no
    /// other command of rustyline's both replaces text and leaves the cursor after it.
    pub fn take_replacement(&self) -> Option<String> {
        self.state().replacement.take()
    }

    fn state(&self) -> MutexGuard<'_, State> {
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
        let mut state = self.state();
        let is_suggested = std::mem::take(&mut state.is_suggested);
        let before = &context.line()[..context.pos()];
        let is_indentation = !before.is_empty() && before.bytes().all(|byte| byte == b' ');
        let KeyEvent(code, modifiers) = *event.get(0)?;
        match (code, modifiers) {
            // These end the line in the ordinary way, because on an error rustyline drops whatever
            // was typed ahead.
            (KeyCode::Char('C'), Modifiers::CTRL) => {
                state.pressed = Some(Key::Interrupt);
                Some(Cmd::AcceptLine)
            }
            (KeyCode::Char('D'), Modifiers::CTRL)
                if is_suggested || context.line().trim().is_empty() =>
            {
                state.pressed = Some(Key::EndOfInput);
                Some(Cmd::AcceptLine)
            }
            (KeyCode::Char(typed), Modifiers::NONE) if is_suggested => {
                state.replacement = Some(typed.to_string());
                Some(Cmd::Complete)
            }
            (KeyCode::Char(closer @ ('}' | ']' | ')')), Modifiers::NONE) if is_indentation => {
                state.replacement =
                    Some(format!("{}{closer}", before.strip_prefix(INDENT).unwrap_or_default()));
                Some(Cmd::Complete)
            }
            (KeyCode::Tab, Modifiers::NONE) if before.is_empty() || is_indentation => {
                Some(Cmd::Insert(1, INDENT.to_owned()))
            }
            _ => None,
        }
    }
}
