//! Starting a user's session, and running one source in it without a prompt.

use std::rc::Rc;

use crate::console::{Console, ConsoleError};
use crate::script::library::Topic;
use crate::script::{Ending, Host, RunError, Session, Source, lexer};

#[derive(Debug, Clone)]
pub struct SessionSetup {
    pub topics: Vec<Topic>,
    /// `ARGS`
    pub arguments: Vec<String>,
    /// Found by `import` before any file of their name.
    pub modules: Vec<Source>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum SourceKind {
    Script,
    /// That of `-e`, which may be Ruby, and whose value is printed.
    Expression,
}

impl SessionSetup {
    pub fn start(&self, host: Rc<Host>) -> Session {
        let mut session = Session::new(host, &self.topics);
        session.set_arguments(&self.arguments);
        self.modules.iter().for_each(|module| session.provide_module(module.clone()));
        session
    }

    /// Gives the exit status.
    pub fn run(
        &self,
        host: Rc<Host>,
        source: &Source,
        kind: SourceKind,
    ) -> Result<u8, ConsoleError> {
        let (console, mut session) = (host.console.clone(), self.start(host));
        let is_expression = kind == SourceKind::Expression;
        let rhai = is_expression.then(|| session.translate(source.text())).flatten();
        let translated = rhai.map(|rhai| Source::new(source.name(), &rhai));
        let source = translated.as_ref().unwrap_or(source);
        let shows_value = is_expression && !lexer::lex(source.text()).ends_statement();
        let ended =
            if shows_value { session.run_entry(source) } else { session.run_script(source) };
        if let (true, Ok(Ending::Value(value))) = (shows_value, &ended)
            && !value.is_unit()
        {
            session.puts(value)?;
        }
        conclude(ended, &*console)
    }
}

/// The status of a program whose script ended this way.
fn conclude(ended: Result<Ending, RunError>, console: &dyn Console) -> Result<u8, ConsoleError> {
    match ended {
        Ok(Ending::Value(_)) => Ok(0),
        Ok(Ending::Exit(status)) => Ok(status),
        Err(RunError::Console(error)) => Err(error),
        Err(RunError::Script(diagnostic)) => {
            console.write_error(&diagnostic.render(console.screen().error_colour));
            Ok(1)
        }
    }
}
