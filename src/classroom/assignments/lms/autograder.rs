//! The zip file that Gradescope takes as an autograder: guesswork itself, the assignment, and two scripts.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use zip::ZipArchive;

use super::archive::zipped;
use crate::classroom::assignments::definition::{Assignment, InnerPath};
use crate::process::file_name;
use crate::support::files::{self, FileError};

/// Gradescope allows 768 MB and ten minutes by default. These limits are lower, to leave some for guesswork itself.
const MEMORY_MIB: u64 = 600;
const TIME_LIMIT: Duration = Duration::from_secs(480);
const SCRIPTS: [(&str, &str); 2] = [
    ("setup.sh", include_str!("../../../../scripts/assignments/gradescope/setup.sh")),
    ("run_autograder", include_str!("../../../../scripts/assignments/gradescope/run_autograder")),
];

#[derive(Debug, thiserror::Error)]
pub enum AutograderError {
    #[error(
        "Gradescope runs Linux on x86-64, so make the autograder with a guesswork built for that"
    )]
    OtherSystem,
    #[error("{} must be in the assignment's folder, or below it, to go into the autograder", .0.display())]
    Outside(PathBuf),
    #[error(transparent)]
    File(#[from] FileError),
}

#[derive(Debug)]
pub struct AutograderOptions {
    /// A teacher who has raised Gradescope's limits on memory and time sets this field and the next.
    pub memory_mib: Option<u64>,
    pub time_limit: Option<Duration>,
    /// The options that the teacher's word list is read with, such as `--column`.
    pub list_options: Vec<String>,
    /// The names of the parts to mark. If the list is empty, all parts are marked.
    pub parts: Vec<String>,
}

pub fn write_autograder(
    path: &Path,
    assignment: &Assignment,
    options: AutograderOptions,
) -> Result<(), AutograderError> {
    if !cfg!(all(target_os = "linux", target_arch = "x86_64")) {
        return Err(AutograderError::OtherSystem);
    }
    let mut entries = teachers_files(assignment)?;
    let AutograderOptions { memory_mib, time_limit, list_options, parts } = options;
    let mut options = format!(
        "--timeout {} --memory {} --time-limit {}",
        assignment.timeout.as_secs_f64(),
        memory_mib.unwrap_or(assignment.memory_mib.min(MEMORY_MIB)),
        time_limit.unwrap_or(TIME_LIMIT).as_secs_f64(),
    );
    for part in parts {
        options += &format!(" --part={}", quoted([&part].into_iter()));
    }
    if let Some(own) = &assignment.own_dictionary {
        let name = format!("words/{}", file_name(&own.path));
        options +=
            &format!(" --words \"$source\"/{}", quoted([&name].into_iter().chain(&list_options)));
        entries.insert(name.into(), own.bytes.clone());
    }
    for (name, script) in SCRIPTS {
        entries.insert(name.into(), filled_in(script, assignment, &options).into());
    }
    entries.insert("assignment/assignment.toml".into(), assignment.text.clone().into());
    entries.insert("seed".into(), format!("{}\n", assignment.seed.0).into());
    entries.extend(system_libraries()?);
    let binary = std::env::current_exe()
        .and_then(fs::read)
        .map_err(FileError::reading("guesswork".as_ref()))?;
    entries.insert("guesswork".into(), binary);
    let archive = zipped(&entries, 0o755).map_err(FileError::writing(path))?;
    Ok(files::write_atomically(path, &archive)?)
}

/// Reads the loader and the libraries that this program runs with, since those of Gradescope's image
/// may be too old for it.
fn system_libraries() -> Result<BTreeMap<PathBuf, Vec<u8>>, AutograderError> {
    let maps = files::read_text(Path::new("/proc/self/maps"))?;
    let mapped: BTreeSet<&str> =
        maps.lines().filter_map(|line| Some(&line[line.find('/')?..])).collect();
    let mut entries = BTreeMap::new();
    for path in mapped.into_iter().filter(|path| file_name(path.as_ref()).contains(".so")) {
        let bytes = files::read_bytes(path.as_ref(), files::MAX_TEXT_BYTES)?;
        let name = file_name(path.as_ref());
        let (stem, versions) = name.split_once(".so").unwrap_or((&name, ""));
        // The loader looks for a library by its name with one number, as in `libm.so.6`.
        let name = match versions.split('.').nth(1) {
            _ if stem.starts_with("ld-") => "ld.so".to_owned(),
            Some(version) => format!("{stem}.so.{version}"),
            None => name.clone(),
        };
        entries.insert(Path::new("lib").join(name), bytes);
    }
    Ok(entries)
}

fn quoted<'a>(words: impl Iterator<Item = &'a String>) -> String {
    shlex::Quoter::new().allow_nul(true).join(words.map(String::as_str)).unwrap_or_default()
}

/// Checks whether `path` is a zip file that [`write_autograder`] could have written.
pub fn is_an_autograder(path: &Path) -> bool {
    let archive = fs::File::open(path).ok().and_then(|file| ZipArchive::new(file).ok());
    archive.is_some_and(|it| {
        ["guesswork", "run_autograder"].iter().all(|name| it.index_for_name(name).is_some())
    })
}

fn filled_in(script: &str, assignment: &Assignment, options: &str) -> String {
    let packages = &assignment.file.packages;
    let mut programs: BTreeSet<String> = BTreeSet::new();
    if !packages.is_empty() {
        programs.extend(assignment.commands().map(|command| command.program()));
    }
    let programs = programs.iter().filter(|name| *name != "guesswork" && !name.contains('/'));
    script
        .replace("@OPTIONS@", options)
        .replace("@PACKAGES@", &packages.join(" "))
        .replace("@PROGRAMS@", &quoted(programs))
}

/// Reads the teacher's files, keyed by their names in the archive.
fn teachers_files(assignment: &Assignment) -> Result<BTreeMap<PathBuf, Vec<u8>>, AutograderError> {
    let entry = |path: PathBuf| {
        let within = path
            .strip_prefix(&assignment.folder)
            .ok()
            .and_then(|it| InnerPath::try_from(it.to_owned()).ok());
        let within = within.ok_or_else(|| AutograderError::Outside(path.clone()))?;
        Ok((
            Path::new("assignment").join(&*within),
            files::read_bytes(&path, files::MAX_TEXT_BYTES)?,
        ))
    };
    assignment.own_files()?.into_iter().map(entry).collect()
}
