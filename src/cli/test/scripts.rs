//! Running each `fn test_*` of a script.

use std::collections::VecDeque;
use std::path::Path;
use std::time::{Duration, Instant};

use rhai::Dynamic;

use crate::classroom::graders::all_topics;
use crate::cli::{Context, Failure, Settings};
use crate::language::names::TEST_PREFIX;
use crate::language::syntax::outline::{self, WrittenFunction};
use crate::language::{Ending, RunError, Session, Source};
use crate::report::Check;
use crate::ruby::MixedSession;
use crate::support::console::ConsoleError;
use crate::support::files::has_extension;
use crate::support::interrupt::Timer;
use crate::support::printable::{indented, one_line};

/// The seed of every test, unless `--seed` gives another.
const SEED: u64 = 1;
/// A failure shows this many of the last lines that the test has printed.
const LINES_SHOWN: usize = 20;

pub fn is_script(path: &Path) -> bool {
    has_extension(path, "rhai")
}

/// Checks whether the file's name ends in `_test.rhai`. Only such scripts are run when a folder is tested.
pub fn has_tests(path: &Path) -> bool {
    is_script(path)
        && path.file_stem().is_some_and(|stem| stem.to_string_lossy().ends_with("_test"))
}

/// Runs the tests, shows those that fail, and returns a check for each.
pub fn test(
    path: &Path,
    text: &str,
    time_limit: Duration,
    context: &Context,
) -> Result<Vec<Check>, Failure> {
    let settings =
        Settings { seed: context.settings.seed.or(Some(SEED)), ..context.settings.clone() };
    let (context, source) =
        (&Context { settings, ..context.clone() }, Source::new(&path.to_string_lossy(), text));
    let conclude = |name: String, failure: Option<String>| -> Result<Check, Failure> {
        if let Some(failure) = &failure {
            context.console.write(&format!("FAIL {}\n{}", one_line(&name), indented(failure)))?;
        }
        Ok(Check::new(name, failure))
    };
    let session = start_session(context)?;
    if let Err(error) = session.compiler().parse(session.engine(), source.text()) {
        let report = session.diagnose(&error.into(), &source).render(false);
        return Ok(vec![conclude(source.name().to_owned(), Some(report))?]);
    }
    let mut tests = outline::functions(source.text());
    tests.retain(|function| function.name.starts_with(TEST_PREFIX));
    if tests.is_empty() {
        let complaint = format!("it has no function whose name starts with `{TEST_PREFIX}`");
        return Ok(vec![conclude(source.name().to_owned(), Some(complaint))?]);
    }
    let check = |test: &WrittenFunction<'_>| {
        conclude(
            format!("{}: {}", source.name(), test.name),
            failure_of(test, &source, time_limit, context)?,
        )
    };
    tests.iter().map(check).collect()
}

fn start_session(context: &Context) -> Result<Session, Failure> {
    let mut session = MixedSession::new(context.host()?, &all_topics()).into_rhai();
    session.set_arguments(&[]);
    Ok(session)
}

/// Runs one test in a new session, with no input. Returns the reason if it fails.
fn failure_of(
    test: &WrittenFunction<'_>,
    source: &Source,
    time_limit: Duration,
    context: &Context,
) -> Result<Option<String>, Failure> {
    if !test.parameters.is_empty() {
        return Ok(Some("a test has no parameters; give a helper another name".to_owned()));
    }
    let mut session = start_session(context)?;
    let (host, started) = (session.host().clone(), Instant::now());
    let timer = Timer::start(time_limit, context.interrupt.clone());
    let run = || match session.run_script(source)? {
        Ending::Value(_) => session.call_method(test.name, &mut Dynamic::UNIT.clone(), &mut []),
        exit => Ok(exit),
    };
    let (ended, output) =
        host.script_console.with_input(VecDeque::new(), || host.script_console.capture(run));
    drop(timer);
    if started.elapsed() >= time_limit && context.interrupt.ending_signal().is_none() {
        context.interrupt.clear();
    }
    context.interrupt.check()?;
    let mut failure = match ended {
        Ok(Ending::Value(_)) => return Ok(None),
        Ok(Ending::Exit(status)) => format!("it called exit({status}) before the test had ended\n"),
        Err(RunError::Script(diagnostic)) => diagnostic.render(false),
        Err(RunError::Console(ConsoleError::EndOfInput)) => {
            "it reads more input than `with_input` gives it\n".to_owned()
        }
        Err(RunError::Console(ConsoleError::Interrupted(_))) => {
            format!("it took longer than the time limit of {} s\n", time_limit.as_secs_f64())
        }
        Err(RunError::Console(error)) => format!("{error}\n"),
    };
    let lines: Vec<&str> = output.lines().collect();
    if !lines.is_empty() {
        let heading =
            if lines.len() > LINES_SHOWN { "the last that it printed" } else { "it printed" };
        failure += &format!(
            "{heading}:\n{}",
            indented(&lines[lines.len().saturating_sub(LINES_SHOWN)..].join("\n"))
        );
    }
    Ok(Some(failure))
}
