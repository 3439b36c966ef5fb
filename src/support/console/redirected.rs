//! A script's console, which a test can redirect to supply the input and capture the output.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::rc::Rc;

use scopeguard::guard;

use super::{Console, ConsoleError, Picture, Screen};

/// Passes everything on to another console, except while it is redirected.
pub struct Redirected {
    inner: Rc<dyn Console>,
    input: RefCell<Option<VecDeque<String>>>,
    output: RefCell<Option<String>>,
}

impl Redirected {
    pub fn new(inner: Rc<dyn Console>) -> Self {
        Self { inner, input: RefCell::default(), output: RefCell::default() }
    }

    /// Runs `work` with these lines as all of its input. Each is shown after its prompt, as if it were typed.
    pub fn with_input<T>(&self, lines: VecDeque<String>, work: impl FnOnce() -> T) -> T {
        let _restore =
            guard(self.input.replace(Some(lines)), |outer| *self.input.borrow_mut() = outer);
        work()
    }

    /// Runs `work`, and also returns its output, which is not shown.
    pub fn capture<T>(&self, work: impl FnOnce() -> T) -> (T, String) {
        let _restore = guard(self.output.replace(Some(String::new())), |outer| {
            *self.output.borrow_mut() = outer
        });
        (work(), self.output.take().unwrap_or_default())
    }

    fn is_captured(&self) -> bool {
        self.output.borrow().is_some()
    }
}

impl Console for Redirected {
    fn write(&self, text: &str) -> Result<(), ConsoleError> {
        if let Some(output) = &mut *self.output.borrow_mut() {
            output.push_str(text);
            return Ok(());
        }
        self.inner.write(text)
    }

    fn draw(&self, picture: &Picture) -> Result<(), ConsoleError> {
        if self.is_captured() { self.write(&picture.text) } else { self.inner.draw(picture) }
    }

    fn write_error(&self, text: &str) {
        self.inner.write_error(text);
    }

    fn warn(&self, text: &str) {
        self.inner.warn(text);
    }

    fn read_line(&self, prompt: &str) -> Result<Option<String>, ConsoleError> {
        let Some(line) = self.input.borrow_mut().as_mut().map(VecDeque::pop_front) else {
            return self.inner.read_line(prompt);
        };
        self.say(&format!("{prompt}{}", line.as_deref().unwrap_or_default()))?;
        Ok(line)
    }

    fn is_interactive(&self) -> bool {
        self.input.borrow().is_none() && self.inner.is_interactive()
    }

    fn screen(&self) -> Screen {
        if self.is_captured() { Screen::default() } else { self.inner.screen() }
    }
}
