//! The zip file that Gradescope takes as an autograder: guesswork itself, the assignment, and two scripts.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::io::{self, Cursor, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

use super::archive::has_extension;
use super::assignment::{Assignment, InnerPath, Provided};
use super::work::dictionary_text;
use crate::files::{self, FileError};
use crate::process::{visible_entries, visible_files};
use crate::programs::Grader;

/// Gradescope's defaults are 768 MB and ten minutes, and guesswork needs some of each.
const MEMORY_MIB: u64 = 600;
const TIME_LIMIT: Duration = Duration::from_secs(480);
const SCRIPTS: [(&str, &str); 2] = [
    ("setup.sh", include_str!("../../scripts/assignments/gradescope/setup.sh")),
    ("run_autograder", include_str!("../../scripts/assignments/gradescope/run_autograder")),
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

/// `memory_mib` and `time_limit` are for a teacher who has given the autograder more than the defaults.
pub fn write_autograder(
    path: &Path,
    assignment: &Assignment,
    memory_mib: Option<u64>,
    time_limit: Option<Duration>,
) -> Result<(), AutograderError> {
    if !cfg!(all(target_os = "linux", target_arch = "x86_64")) {
        return Err(AutograderError::OtherSystem);
    }
    let options = format!(
        "--words \"$source/words.txt\" --seed {} --timeout {} --memory {} --time-limit {}",
        assignment.seed,
        assignment.timeout.as_secs_f64(),
        memory_mib.unwrap_or(assignment.memory_mib.min(MEMORY_MIB)),
        time_limit.unwrap_or(TIME_LIMIT).as_secs_f64(),
    );
    let mut entries = teachers_files(assignment)?;
    for (name, script) in SCRIPTS {
        entries.insert(name.into(), filled_in(script, assignment, &options).into());
    }
    entries.insert("assignment/assignment.toml".into(), assignment.text.clone().into());
    entries.insert("words.txt".into(), dictionary_text(assignment).into());
    let binary = std::env::current_exe()
        .and_then(fs::read)
        .map_err(FileError::reading("guesswork".as_ref()))?;
    entries.insert("guesswork".into(), binary);
    let archive = zipped(&entries).map_err(FileError::writing(path))?;
    Ok(files::write_atomically(path, &archive)?)
}

/// Whether an earlier run could have written this file.
pub fn is_an_autograder(path: &Path) -> bool {
    let archive = fs::File::open(path).ok().and_then(|file| ZipArchive::new(file).ok());
    archive.is_some_and(|it| {
        ["guesswork", "run_autograder"].iter().all(|name| it.index_for_name(name).is_some())
    })
}

fn filled_in(script: &str, assignment: &Assignment, options: &str) -> String {
    let packages = &assignment.file.packages;
    let commands = assignment.commands().filter(|_| !packages.is_empty());
    let programs: BTreeSet<String> = commands.map(|command| command.program()).collect();
    let programs = programs.iter().filter(|name| *name != "guesswork" && !name.contains('/'));
    let quoted =
        shlex::Quoter::new().allow_nul(true).join(programs.map(String::as_str)).unwrap_or_default();
    script
        .replace("@OPTIONS@", options)
        .replace("@PACKAGES@", &packages.join(" "))
        .replace("@PROGRAMS@", &quoted)
}

/// By their names in the archive. A grader comes with the scripts beside it, which it may import.
fn teachers_files(assignment: &Assignment) -> Result<BTreeMap<PathBuf, Vec<u8>>, AutograderError> {
    let mut paths = Vec::new();
    for (_, provided) in &assignment.provided {
        if let Provided::Own(path) = provided {
            paths.extend(visible_files(path).collect::<Result<Vec<_>, _>>()?);
        }
    }
    for name in assignment.graders.keys().filter(|name| Grader::built_in(name).is_none()) {
        let script = assignment.folder.join(name);
        let folder =
            script.parent().filter(|it| !it.as_os_str().is_empty()).unwrap_or(Path::new("."));
        paths.extend(visible_entries(folder)?.into_iter().filter(|it| has_extension(it, "rhai")));
        paths.push(script);
    }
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
    paths.into_iter().map(entry).collect()
}

fn zipped(entries: &BTreeMap<PathBuf, Vec<u8>>) -> io::Result<Vec<u8>> {
    let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
    let options = SimpleFileOptions::default().compression_level(Some(1)).unix_permissions(0o755);
    for (name, contents) in entries {
        writer.start_file(name.to_string_lossy(), options)?;
        writer.write_all(contents)?;
    }
    Ok(writer.finish()?.into_inner())
}
