//! The sandbox, against files and listeners of the tests' own.
#![cfg(target_os = "linux")]

use std::net::{TcpListener, UdpSocket};
use std::os::unix::net::UnixListener;

use crate::common::Folder;
use crate::common::marks::{
    SMALL_ASSIGNMENT, changed, course, graded, has_program, say_skipped, scores,
};

fn has_a_sandbox() -> bool {
    let ran = course().run(&["grade", "small.toml"], "");
    if !ran.stderr.is_empty() {
        say_skipped(&format!("a test of the sandbox: {}", ran.stderr));
    }
    ran.stderr.is_empty()
}

/// Each student's program prints the answer only if what it tries succeeds.
fn class_that_tries(tries: &[(&str, &str)], folder: Folder, file: &str, answer: &str) -> Folder {
    let root = folder.path("").display().to_string();
    tries.iter().fold(folder, |folder, (name, code)| {
        folder.with(
            &format!("class/{name}/{file}"),
            format!("{}; {answer}", code.replace("ROOT/", &root)),
        )
    })
}

#[test]
fn a_program_reaches_only_its_own_copy() {
    let tries = [
        ("own", "write_file(`mine.txt`, read_file(`hw.rhai`))"),
        ("reads a classmate", "read_file(`ROOT/class/own/hw.rhai`)"),
        ("reads the grader", "read_file(`ROOT/answer.rhai`)"),
        ("sees variables", "assert(env(`XDG_DATA_HOME`))"),
        ("writes outside", "write_file(`ROOT/outside.txt`, ``)"),
    ];
    let folder = class_that_tries(&tries, course(), "hw.rhai", "puts 42");
    if has_a_sandbox() {
        let wanted = [
            "own - 10",
            "reads a classmate - 0",
            "reads the grader - 0",
            "sees variables - 0",
            "writes outside - 0",
        ];
        assert_eq!(scores(&graded(&folder, "small.toml --submissions class")), wanted);
        assert!(!folder.path("outside.txt").exists());
        let opened = graded(&folder, "small.toml --submissions class --readable class/own");
        assert_eq!(scores(&opened)[1..3], ["reads a classmate - 10", "reads the grader - 0"]);
    }
    let open = scores(&graded(&folder, "small.toml --submissions class --no-sandbox"));
    assert!(open.iter().all(|line| line.ends_with(" 10")), "{open:?}");
    assert!(!folder.path("class/own/mine.txt").exists());
}

#[test]
fn a_program_opens_no_connection() {
    if !has_program("ruby", "the sandbox's connections") || !has_a_sandbox() {
        return;
    }
    let assignment =
        changed(SMALL_ASSIGNMENT, "guesswork hw", "ruby -rsocket hw").replace("hw.rhai", "hw.rb");
    let folder = course().with("small.toml", assignment);
    let tcp = TcpListener::bind("127.0.0.1:0").unwrap();
    let udp = UdpSocket::bind("127.0.0.1:0").unwrap();
    let _unix = UnixListener::bind(folder.path("listener")).unwrap();
    let tries = [
        ("none", "1"),
        ("tcp", &format!("TCPSocket.new('127.0.0.1', {})", tcp.local_addr().unwrap().port())),
        (
            "udp",
            &format!(
                "UDPSocket.new.send('a', 0, '127.0.0.1', {})",
                udp.local_addr().unwrap().port()
            ),
        ),
        ("unix", "UNIXSocket.new('ROOT/listener')"),
    ];
    let folder = class_that_tries(&tries, folder, "hw.rb", "puts 42");
    assert_eq!(
        scores(&graded(&folder, "small.toml --submissions class")),
        ["none - 10", "tcp - 0", "udp - 0", "unix - 0"]
    );
    tcp.set_nonblocking(true).unwrap();
    assert!(tcp.accept().is_err());
    let open = scores(&graded(&folder, "small.toml --submissions class --no-sandbox"));
    assert_eq!(open, ["none - 10", "tcp - 10", "udp - 10", "unix - 10"]);
}

#[test]
fn the_other_commands_take_the_sandbox_as_an_option() {
    if !has_a_sandbox() {
        return;
    }
    let tries = [
        ("honest", "write_file(`mine.txt`, read_file(env(`GUESSWORK_GAME`) ?? `hw.rhai`))"),
        ("peeks", "read_file(`ROOT/answer.rhai`)"),
    ];
    let folder =
        class_that_tries(&tries, course(), "hw.rhai", "puts 42").with("run.transcript", "42\n");
    let run = |command: &[&str], sandbox: &[&str]| {
        folder.run(&[command, sandbox, &["--submissions", "class"]].concat(), "")
    };
    for command in [["test", "run.transcript"], ["grade", "answer.rhai"]] {
        let command = [&command[..], &["--program", "guesswork hw.rhai"]].concat();
        run(&command, &["--sandbox"]).shows(1, "FAIL peeks").shows(1, "1 passed, 1 failed");
        assert!(!folder.path("class/honest/mine.txt").exists());
    }
    let arena = ["arena", "numbers", "--finder", "cmd:guesswork hw.rhai"];
    let screen = run(&arena, &["--sandbox"]).output();
    assert!(
        screen.matches("\"42\" is not a legal").count() == 1
            && screen.contains("Permission denied"),
        "{screen}"
    );
    assert_eq!(run(&arena, &[]).output().matches("\"42\" is not a legal").count(), 2);
}
