//! The `Submission` that `guesswork grade` gives to a grader.

use std::cell::RefCell;
use std::rc::Rc;
use std::time::Duration;

use rhai::FnPtr;
use rhai::plugin::*;

use crate::process::Command;
use crate::report::Check;
use crate::script::Native;
use crate::script::as_text;

/// A command with its folder and its limits.
#[derive(Debug, Clone)]
pub struct Launch {
    pub command: Command,
    pub timeout: Duration,
}

/// A program to grade, and the checks that it has had. Clones share those.
#[derive(Debug, Clone)]
pub struct Submission {
    launch: Launch,
    checks: Rc<RefCell<Vec<Check>>>,
}

impl Submission {
    pub fn new(command: Command, timeout: Duration) -> Self {
        Self { launch: Launch { command, timeout }, checks: Rc::default() }
    }

    pub fn take_checks(&self) -> Vec<Check> {
        self.checks.take()
    }
}

#[export_module]
pub mod submission {
    pub type Submission = super::Submission;
    pub type Command = Launch;

    /// Runs one check of a grader, which finds its `submission` in a variable of that name. `body`
    /// gets the command to spawn, and fails the check by throwing the evidence.
    ///
    /// ```console
    /// $ guesswork grade scripts/graders/example.rhai --program 'guesswork scripts/tour.rhai'
    /// ok   knows that 28 is perfect
    /// 1 passed, 0 failed
    /// ```
    #[rhai_fn(volatile, return_raw)]
    pub fn check(
        context: NativeCallContext,
        submission: Submission,
        name: &str,
        body: FnPtr,
    ) -> Native<()> {
        let error = body.call_raw(&context, None, [Dynamic::from(submission.launch.clone())]).err();
        let evidence = match error.as_ref().map(|error| error.unwrap_inner()) {
            None => None,
            Some(EvalAltResult::ErrorRuntime(value, _)) => {
                Some(as_text(context.engine(), value).unwrap_or_default())
            }
            // One student's odd output must not end the grading of a class.
            Some(other) if other.is_catchable() => Some(format!("the grader failed: {other}")),
            Some(_) => return error.map_or(Ok(()), Err),
        };
        submission.checks.borrow_mut().push(Check::new(name, evidence));
        Ok(())
    }

    #[rhai_fn(name = "to_string", name = "to_debug")]
    pub fn show_submission(submission: Submission) -> String {
        format!("#<Submission {}>", submission.launch.command)
    }

    #[rhai_fn(name = "to_string", name = "to_debug")]
    pub fn show_command(command: Command) -> String {
        command.command.to_string()
    }
}
