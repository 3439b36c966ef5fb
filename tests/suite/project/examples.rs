//! The course logs, the project's own transcripts, and every example in the README and the manual.

use std::path::Path;

use crate::common::{BINARY, ROOT};
use assert_cmd::Command;

/// Replays from the project's root, where examples that start `guesswork` again find this build.
#[track_caller]
fn replay(path: &str) -> String {
    let mut folders = vec![Path::new(BINARY).parent().unwrap().to_owned()];
    folders.extend(std::env::split_paths(&std::env::var_os("PATH").unwrap_or_default()));
    let profile = crate::common::Folder::new();
    let mut command = Command::new(BINARY);
    command
        .args(["test", "--timeout", "100", path])
        .current_dir(ROOT)
        .env("PATH", std::env::join_paths(folders).unwrap());
    let output = command.envs(profile.as_home()).output().unwrap();
    let report = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    assert!(output.status.success(), "{report}");
    report
}

#[test]
fn the_course_logs_replay() {
    assert_eq!(replay("tests/transcripts"), "9 passed, 0 failed\n");
}

#[test]
fn the_dialogues_replay() {
    replay("tests/dialogues");
}

#[test]
fn lines_of_ruby_give_what_ruby_gave() {
    let lines =
        include_str!("../../ruby/lines.txt").lines().filter(|line| !line.is_empty()).count();
    assert_eq!(replay("tests/ruby"), format!("{lines} passed, 0 failed\n"));
}

#[test]
fn the_manual_replays() {
    replay("docs");
}

#[test]
fn the_readme_replays() {
    replay("README.md");
}

/// Without its command, a block would be passed over in silence.
#[test]
fn every_console_block_starts_a_run() {
    let files = walkdir::WalkDir::new(Path::new(ROOT).join("docs")).into_iter();
    let pages = files.map(|entry| entry.unwrap().into_path()).filter(|path| path.is_file());
    for page in pages.chain([Path::new(ROOT).join("README.md")]) {
        for block in std::fs::read_to_string(&page).unwrap().split("\n```console\n").skip(1) {
            assert!(
                block.starts_with("$ guesswork"),
                "{}: {}",
                page.display(),
                block.lines().next().unwrap()
            );
        }
    }
}
