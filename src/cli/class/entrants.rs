//! From the words after `--finder` and `--keeper` to named entrants, and the process of a script.

use std::collections::HashSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use clap::ValueEnum;

use super::options::{StudentFolder, entries, file_name};
use crate::arena::{self, BuiltIn, Entrant, GAME_VARIABLE, Role, SEED_VARIABLE};
use crate::cli::{Context, Failure, Outcome, Status};
use crate::files;
use crate::process::{BadCommand, Command};
use crate::rules::GameFile;
use crate::script::Source;

/// The scripts of scripts/finders and scripts/keepers, which can be entered by name from any folder.
const SHIPPED: [(Role, &str, &str); 5] = [
    (Role::Finder, "filter", include_str!("../../../scripts/finders/filter.rhai")),
    (Role::Finder, "smallest", include_str!("../../../scripts/finders/smallest.rhai")),
    (Role::Finder, "parts", include_str!("../../../scripts/finders/parts.rhai")),
    (Role::Keeper, "honest", include_str!("../../../scripts/keepers/honest.rhai")),
    (Role::Keeper, "greedy", include_str!("../../../scripts/keepers/greedy.rhai")),
];

#[derive(Debug, Clone)]
pub struct EntrantArgument {
    /// As it was typed.
    text: String,
    program: Option<Command>,
}

impl FromStr for EntrantArgument {
    type Err = BadCommand;

    fn from_str(text: &str) -> Result<Self, BadCommand> {
        let program = text.strip_prefix("cmd:").map(str::parse).transpose()?;
        Ok(Self { text: text.to_owned(), program })
    }
}

impl EntrantArgument {
    /// The scripts that it may stand for.
    pub fn files(&self, submissions: Option<&[StudentFolder]>) -> Vec<PathBuf> {
        let path = Path::new(&self.text);
        let in_folder = entries(path).into_iter().flatten().filter(|file| is_rhai(file));
        let handed_in = submissions.into_iter().flatten().map(|it| it.folder.join(path));
        in_folder.chain(handed_in).chain([path.to_owned()]).collect()
    }
}

pub fn enrol(
    entries: &[EntrantArgument],
    role: Role,
    submissions: Option<&[StudentFolder]>,
) -> Result<Vec<Entrant>, Failure> {
    let is_ours = |entry: &&EntrantArgument| ours(&entry.text, role).is_some();
    let has_several = entries.iter().filter(|entry| !is_ours(entry)).count() > 1;
    let mut entrants = Vec::new();
    for entry in entries {
        match (ours(&entry.text, role), submissions, &entry.program) {
            (Some(entrant), ..) => entrants.push(entrant),
            (_, None, Some(program)) => {
                entrants.push(Entrant::program(entry.text.clone(), program.clone()));
            }
            (_, None, None) => entrants.extend(scripts_at(Path::new(&entry.text), role)?),
            (_, Some(submissions), _) => entrants.extend(submissions.iter().map(|submission| {
                let detail = if has_several { format!(" {}", entry.text) } else { String::new() };
                let name = format!("{}{detail}", submission.name);
                match &entry.program {
                    Some(program) => {
                        Entrant::program(name, program.clone().in_folder(&submission.folder))
                    }
                    None => script(name, role, &submission.folder.join(&entry.text)),
                }
            })),
        }
    }
    number_namesakes(&mut entrants);
    Ok(entrants)
}

fn ours(name: &str, role: Role) -> Option<Entrant> {
    let built_in = BuiltIn::from_str(name, false).ok();
    let built_in = built_in.map(|built_in| Entrant::built_in(name.to_owned(), built_in));
    built_in.or_else(|| {
        shipped(role, Path::new(name)).map(|_| script(name.to_owned(), role, Path::new(name)))
    })
}

fn shipped(role: Role, name: &Path) -> Option<&'static str> {
    SHIPPED.iter().find(|entry| entry.0 == role && name.as_os_str() == entry.1).map(|entry| entry.2)
}

/// A file is named as it was typed, and those of a folder by their own names.
fn scripts_at(path: &Path, role: Role) -> Result<Vec<Entrant>, Failure> {
    let shown = path.display();
    if path.is_dir() {
        let mut files = entries(path)?;
        files.retain(|file| is_rhai(file));
        if files.is_empty() {
            return Err(Failure::new(format!(
                "{shown} has no .rhai files; for a subfolder of each student, use --submissions"
            )));
        }
        return Ok(files.iter().map(|file| script(file_name(file), role, file)).collect());
    }
    if !is_rhai(path) {
        let shipped = SHIPPED.iter().filter(|entry| entry.0 == role).map(|entry| entry.1);
        return Err(Failure::usage(format!(
            "{shown} is no {role}: give naive, random, fabulous, {}, a .rhai file, a folder of them, \
             or cmd:COMMAND",
            shipped.collect::<Vec<_>>().join(", ")
        )));
    }
    path.metadata().map_err(|cause| Failure::new(format!("cannot read {shown}: {cause}")))?;
    Ok(vec![script(shown.to_string(), role, path)])
}

fn is_rhai(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("rhai"))
}

fn script(name: String, role: Role, path: &Path) -> Entrant {
    let words = ["entrant".into(), role.to_string().into(), "--".into(), OsString::from(path)];
    Entrant::script(name, Command::guesswork(words))
}

fn number_namesakes(entrants: &mut [Entrant]) {
    let mut taken = HashSet::new();
    for entrant in entrants {
        let name = entrant.name.clone();
        for number in 2.. {
            if taken.insert(entrant.name.clone()) {
                break;
            }
            entrant.name = format!("{name} ({number})");
        }
    }
}

#[derive(Debug, clap::Args)]
pub struct EntrantArguments {
    role: Role,
    script: PathBuf,
}

/// `guesswork entrant`, which is a program like any other to the referee.
pub fn serve(arguments: &EntrantArguments, context: &Context) -> Outcome {
    let EntrantArguments { role, script } = arguments;
    let game_file = std::env::var_os(GAME_VARIABLE)
        .ok_or_else(|| Failure::usage("only the arena starts an entrant"))?;
    let game = serde_json::from_str::<GameFile>(&files::read_text(game_file.as_ref())?)?.read()?;
    let seed = std::env::var(SEED_VARIABLE).ok().and_then(|seed| seed.parse().ok());
    let source = match shipped(*role, script) {
        Some(text) => Ok(Source::new(&script.to_string_lossy(), text)),
        None => Source::read(script),
    };
    arena::serve(*role, source, seed.unwrap_or_else(|| context.seed()), game)?;
    Ok(Status::SUCCESS)
}
