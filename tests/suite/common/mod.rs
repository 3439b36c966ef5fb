//! Running the built command as a user would.

pub mod marks;

use std::path::PathBuf;
use std::time::Duration;
use std::{fs, io};

use assert_cmd::Command;
use guesswork::Console;
use tempfile::TempDir;

pub const BINARY: &str = env!("CARGO_BIN_EXE_guesswork");
pub const ROOT: &str = env!("CARGO_MANIFEST_DIR");

/// Only a hang takes this long, on however slow a machine.
pub const PATIENCE: Duration = Duration::from_secs(300);

/// A console for an embedded session, which prints nothing and has no input.
pub struct Silent;

impl Console for Silent {
    fn write(&mut self, _: &str) -> io::Result<()> {
        Ok(())
    }

    fn read_line(&mut self, _: &str) -> io::Result<Option<String>> {
        Ok(None)
    }
}

#[derive(Debug, PartialEq, Eq)]
pub struct Ran {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Ran {
    /// The output of a run that must have succeeded.
    #[track_caller]
    pub fn output(self) -> String {
        assert_eq!(self.status, Some(0), "{}{}", self.stdout, self.stderr);
        self.stdout
    }

    /// Asserts the status, and that the screen showed `text`.
    #[track_caller]
    pub fn shows(&self, status: i32, text: &str) -> &Self {
        let screen = format!("{}{}", self.stdout, self.stderr);
        assert!(
            self.status == Some(status) && screen.contains(text),
            "wanted {status} and {text:?}, got {:?}:\n{screen}",
            self.status
        );
        self
    }
}

/// Runs in the project's root.
pub fn guesswork(arguments: &[&str], input: &str) -> Ran {
    run_in(ROOT.into(), &Folder::new(), arguments, input)
}

/// Each entry must show its value. All go through one prompt, so that thousands stay quick.
#[track_caller]
pub fn check(cases: &[(impl AsRef<str>, impl AsRef<str>)]) {
    let input: String = cases.iter().map(|(entry, _)| format!("{}\n", entry.as_ref())).collect();
    let shown = guesswork(&[], &input).output();
    assert_eq!(shown.lines().count(), cases.len(), "{shown}");
    for (line, (entry, value)) in shown.lines().zip(cases) {
        assert_eq!(line, format!("=> {}", value.as_ref()), "{}", entry.as_ref());
    }
}

/// Each piece of code must fail, with an error or a hint that holds its text.
#[track_caller]
pub fn check_errors(cases: &[(&str, &str)]) {
    let entries: Vec<&str> = cases.iter().map(|(code, _)| *code).collect();
    for (screen, (code, complaint)) in screens(&[], &entries).iter().zip(cases) {
        assert!(
            screen.contains("error: ") && screen.contains(complaint),
            "{code}: wanted {complaint:?}, got\n{screen}"
        );
    }
}

/// What the prompt shows for each group of entries, errors too. Each group gets a new session, and
/// all go through one process.
pub fn screens(options: &[&str], groups: &[impl AsRef<str>]) -> Vec<String> {
    const END: &str = "end of the group\n";
    let end_group = |group: &str| format!("{group}\n:reset\nwrite({END:?});\n");
    let input: String = groups.iter().map(|group| end_group(group.as_ref())).collect();
    let folder = Folder::new().with("input", input);
    let screen = fs::File::create(folder.path("screen")).expect("a writable folder");
    let mut command = folder.command(options);
    command.stdin(fs::File::open(folder.path("input")).expect("the file exists"));
    command.stdout(screen.try_clone().expect("a spare descriptor")).stderr(screen);
    command.status().expect("the binary starts");
    let screens: Vec<String> =
        folder.read("screen").split_terminator(END).map(str::to_owned).collect();
    assert_eq!(screens.len(), groups.len(), "{screens:#?}");
    screens
}

fn run_in(folder: PathBuf, home: &Folder, arguments: &[&str], input: &str) -> Ran {
    let mut command = Command::new(BINARY);
    command
        .args(arguments)
        .current_dir(folder)
        .envs(home.as_home())
        .env_remove("CLICOLOR_FORCE")
        .write_stdin(input)
        .timeout(PATIENCE);
    let output = command.output().expect("the binary starts");
    let text = |bytes| String::from_utf8(bytes).expect("the output is text");
    Ran { status: output.status.code(), stdout: text(output.stdout), stderr: text(output.stderr) }
}

/// An empty folder to run in, removed afterwards.
pub struct Folder(TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(TempDir::new().expect("a temporary folder"))
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn with(self, name: &str, contents: impl AsRef<[u8]>) -> Self {
        let path = self.path(name);
        fs::create_dir_all(path.parent().expect("a file has a folder")).expect("a writable folder");
        fs::write(path, contents).expect("a writable folder");
        self
    }

    /// Variables that keep a test away from the user's own history and init file.
    pub fn as_home(&self) -> [(&'static str, PathBuf); 2] {
        [("XDG_DATA_HOME", self.path("data")), ("XDG_CONFIG_HOME", self.path("config"))]
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).expect("the file exists")
    }

    /// For a test that needs to choose the streams, or to send a signal.
    pub fn command(&self, arguments: &[&str]) -> std::process::Command {
        let mut command = std::process::Command::new(BINARY);
        command.args(arguments).current_dir(self.path("")).envs(self.as_home());
        command
    }

    pub fn run(&self, arguments: &[&str], input: &str) -> Ran {
        run_in(self.path(""), self, arguments, input)
    }
}
