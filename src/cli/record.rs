//! `guesswork record`

use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::context::{Settings, parse_seconds};
use super::{Context, Failure, Outcome, Status, run, test};
use crate::files;
use crate::transcript::{Document, Recorder};

#[derive(Debug, clap::Args)]
#[group(skip)]
pub struct Arguments {
    /// The transcript to write
    file: PathBuf,
    #[command(flatten)]
    run: run::Arguments,
}

pub fn run(arguments: &Arguments, context: &Context) -> Outcome {
    let file = &arguments.file;
    check_replaceable(file)?;
    // A mistyped path must not cost an older recording.
    arguments.run.source()?;
    context.dictionary()?;
    let settings = Settings { seed: Some(context.seed()), ..context.settings.clone() };
    let command = command_line(&settings, &arguments.run)?;

    let recorder = Rc::new(Recorder::new(context.console.clone()));
    let recorded =
        Context { settings, ..Context::new(recorder.clone(), context.interrupt.clone()) };
    let status =
        run::run(&arguments.run, &recorded).unwrap_or_else(|failure| failure.report(&recorded));
    context.interrupt.clear();
    let text = recorder.transcript(&command, status.code());
    files::write_atomically(file, &text)?;

    let time_limit = parse_seconds(test::DEFAULT_TIMEOUT).map_err(Failure::new)?;
    let replay = test::replay(time_limit, context)?;
    for run in &Document::parse(Path::new(""), text).runs {
        if let Some(fault) = replay.check(run)? {
            let file = file.display();
            return Err(Failure::new(format!(
                "{file} is saved, but it does not replay\n{file}:{fault}"
            )));
        }
    }
    context.console.write_error(&format!("saved {}\n", file.display()));
    Ok(Status::SUCCESS)
}

/// A recording replaces an older one, but never a script or a file that someone has added to.
fn check_replaceable(file: &Path) -> Result<(), Failure> {
    if file.is_file() && !Document::read(file).is_ok_and(|document| document.is_a_single_run()) {
        let file = file.display();
        return Err(Failure::new(format!(
            "{file} holds more than a recording; choose another name, or remove it"
        )));
    }
    Ok(files::check_writable(file)?)
}

fn command_line(settings: &Settings, run: &run::Arguments) -> Result<String, Failure> {
    let path = |path: &PathBuf| path.to_string_lossy().into_owned();
    let options = [
        ("--seed", settings.seed.map(|seed| seed.to_string())),
        ("--picks", (!settings.picks.is_empty()).then(|| settings.picks.join(","))),
        ("--words", settings.words.as_ref().map(path)),
        ("-e", run.code.clone()),
    ];
    let mut words = vec!["guesswork".to_owned()];
    words.extend(
        options.into_iter().filter_map(|(name, value)| Some([name.to_owned(), value?])).flatten(),
    );
    words.extend(run.interactive.then(|| "-i".to_owned()));
    words.extend(run.script.as_ref().map(path));
    words.extend((!run.arguments.is_empty()).then(|| "--".to_owned()));
    words.extend(run.arguments.iter().cloned());
    let line = shlex::try_join(words.iter().map(String::as_str))?;
    if line.contains('\n') {
        return Err(Failure::usage(
            "a transcript's command must fit on one line; put the code in a script",
        ));
    }
    Ok(line)
}
