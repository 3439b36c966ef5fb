//! SIGTERM and SIGHUP, and which processes are ended with a run.
#![cfg(target_os = "linux")]

use std::fs;
use std::io::Write;
use std::process::{Child, Command, Stdio};
use std::sync::Arc;
use std::time::{Duration, Instant};

use crate::common::{BINARY, Folder, PATIENCE};
use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;

/// Leaves a process behind in a session of its own, which writes its number to the file `$1`.
const DAEMON: &str = "(setsid sh -c 'echo $$ > \"$0\"; exec sleep 600' \"$1\" <&- >&- 2>&- &)
while [ ! -s \"$1\" ]; do sleep 0.01; done\n";

#[track_caller]
fn wait_until(mut is_so: impl FnMut() -> bool) {
    let started = Instant::now();
    while !is_so() {
        assert!(started.elapsed() < PATIENCE);
        std::thread::sleep(Duration::from_millis(10));
    }
}

fn start(mut command: Command) -> Child {
    // Under `nohup` a child would inherit an ignored SIGHUP. A caught signal is reset for it.
    signal_hook::flag::register(signal_hook::consts::SIGHUP, Arc::default()).unwrap();
    command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap()
}

#[track_caller]
fn status(mut child: Child) -> Option<i32> {
    wait_until(|| child.try_wait().unwrap().is_some());
    child.wait().unwrap().code()
}

#[track_caller]
fn status_after(signal: Signal, child: Child) -> Option<i32> {
    kill(Pid::from_raw(child.id() as i32), signal).unwrap();
    status(child)
}

fn process_in(folder: &Folder, file: &str) -> Pid {
    wait_until(|| fs::read_to_string(folder.path(file)).is_ok_and(|text| text.ends_with('\n')));
    Pid::from_raw(folder.read(file).trim().parse().unwrap())
}

fn is_alive(process: Pid) -> bool {
    fs::read_to_string(format!("/proc/{process}/stat")).is_ok_and(|stat| !stat.contains(") Z"))
}

#[test]
fn a_search_saves_its_best() {
    for signal in [Signal::SIGTERM, Signal::SIGHUP] {
        let folder = Folder::new();
        let solve = ["solve", "bulls", "--length", "5", "--threads", "6", "--out", "s.json"];
        let child = start(folder.command(&solve));
        wait_until(|| fs::read_dir(format!("/proc/{}/task", child.id())).unwrap().count() > 6);
        assert_eq!(status_after(signal, child), Some(0));
        folder.run(&["verify", "s.json"], "").shows(0, "finds every secret");
    }
}

#[test]
fn a_recording_saves_what_it_has() {
    for rest in ["", "; gets()", "; loop {}"] {
        let folder = Folder::new();
        let mut child = start(folder.command(&["record", "a.transcript"]));
        let entries = format!("6 * 7\nwrite_file(\"ready\", \"\"){rest}\n");
        child.stdin.as_mut().unwrap().write_all(entries.as_bytes()).unwrap();
        wait_until(|| folder.path("ready").exists());
        assert_eq!(status_after(Signal::SIGHUP, child), Some(0));
        assert!(folder.read("a.transcript").contains("=> 42\n"));
        folder.run(&["test", "a.transcript"], "").shows(0, "1 passed");
    }
}

#[test]
fn a_recording_of_a_program_that_will_not_end_is_saved() {
    let folder = Folder::new().with("p.sh", "trap '' INT; echo hello; echo $$ > id; sleep 600");
    let child = start(folder.command(&["record", "a.transcript", "--program", "sh p.sh"]));
    let program = process_in(&folder, "id");
    assert_eq!(status_after(Signal::SIGTERM, child), Some(0));
    assert!(folder.read("a.transcript").contains("hello\n") && !is_alive(program));
}

#[test]
fn nothing_that_an_entrant_started_survives() {
    for (signal, status) in [(Signal::SIGINT, 130), (Signal::SIGTERM, 143), (Signal::SIGHUP, 129)] {
        let folder = Folder::new().with("e.sh", format!("{DAEMON}sleep 600"));
        let arena = ["arena", "numbers", "--timeout", "600", "--finder", "cmd:sh e.sh id"];
        let child = start(folder.command(&arena));
        let daemon = process_in(&folder, "id");
        assert_eq!(status_after(signal, child), Some(status));
        wait_until(|| !is_alive(daemon));
    }
}

#[test]
fn a_run_under_nohup_outlives_its_terminal() {
    let folder = Folder::new();
    let mut command = Command::new("nohup");
    command.args([BINARY, "-e", "write_file(\"ready\", \"\"); sleep(0.5); exit(7)"]);
    command.current_dir(folder.path(""));
    let child = start(command);
    wait_until(|| folder.path("ready").exists());
    assert_eq!(status_after(Signal::SIGHUP, child), Some(7));
}

#[test]
fn a_server_that_the_editor_started_is_left_running() {
    let folder = Folder::new().with("daemon.sh", DAEMON);
    let mut command = folder.command(&[]);
    command.env("VISUAL", "sh daemon.sh server");
    let mut child = start(command);
    let spawn = |file| format!("spawn(\"sh daemon.sh {file}\").wait()\n");
    let entries = format!("{}1\n:edit\n{}", spawn("first"), spawn("second"));
    child.stdin.take().unwrap().write_all(entries.as_bytes()).unwrap();
    assert_eq!(status(child), Some(0));
    let [first, server, second] = ["first", "server", "second"].map(|it| process_in(&folder, it));
    assert_eq!([first, server, second].map(is_alive), [false, true, false]);
    kill(server, Signal::SIGKILL).unwrap();
}

#[test]
fn a_child_from_before_exec_is_left_running() {
    let folder = Folder::new();
    let line = format!(
        "setsid sleep 600 & echo $! > id; exec '{BINARY}' -e 'spawn(\"sleep 0.2\").wait()'"
    );
    let mut shell = Command::new("sh");
    shell.args(["-c", &line]).current_dir(folder.path(""));
    assert_eq!(status(start(shell)), Some(0));
    let server = process_in(&folder, "id");
    assert!(is_alive(server));
    kill(server, Signal::SIGKILL).unwrap();
}
