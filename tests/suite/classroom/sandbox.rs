//! The sandbox, against files and listeners of the tests' own.
#![cfg(target_os = "linux")]

use std::net::{TcpListener, UdpSocket};
use std::os::unix::fs::MetadataExt;
use std::os::unix::net::{UnixDatagram, UnixListener};

use landlock::{ABI, Access, AccessFs, CompatLevel, Compatible, Ruleset, RulesetAttr};

use crate::common::Folder;
use crate::common::marks::{
    SMALL_ASSIGNMENT, changed, course, failures, graded, has_program, say_skipped, scores, student,
};

/// The kernel itself is asked, so that a fault in the sandbox cannot pass for the lack of one.
fn has_a_sandbox() -> bool {
    let strict = Ruleset::default().set_compatibility(CompatLevel::HardRequirement);
    let has_landlock =
        strict.handle_access(AccessFs::from_all(ABI::V1)).and_then(Ruleset::create).is_ok();
    if !has_landlock {
        course().run(&["grade", "small.toml"], "").shows(1, "--no-sandbox");
        say_skipped("a test of the sandbox: this kernel has no Landlock");
    }
    has_landlock
}

fn ruby_course() -> Folder {
    let assignment = changed(SMALL_ASSIGNMENT, "guesswork hw", "ruby --disable-gems -rsocket hw");
    course().with("small.toml", assignment.replace("hw.rhai", "hw.rb"))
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
    let folder = ruby_course();
    let _datagrams = UnixDatagram::bind(folder.path("datagrams")).unwrap();
    let tcp = TcpListener::bind("127.0.0.1:0").unwrap();
    let udp = UdpSocket::bind("127.0.0.1:0").unwrap();
    let _unix = UnixListener::bind(folder.path("listener")).unwrap();
    let tries = [
        ("none", "UNIXSocket.pair[0].write('a')"),
        (
            "pair",
            "Socket.pair(:UNIX, :DGRAM)[0].send('a', 0, Socket.sockaddr_un('ROOT/datagrams'))",
        ),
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
        ["none - 10", "pair - 0", "tcp - 0", "udp - 0", "unix - 0"]
    );
    tcp.set_nonblocking(true).unwrap();
    assert!(tcp.accept().is_err());
    let open = scores(&graded(&folder, "small.toml --submissions class --no-sandbox"));
    assert_eq!(open, ["none - 10", "pair - 10", "tcp - 10", "udp - 10", "unix - 10"]);
}

#[test]
fn every_run_of_a_class_is_sandboxed() {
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
        run(&command, &[]).shows(1, "FAIL peeks").shows(1, "1 passed, 1 failed");
        assert!(!folder.path("class/honest/mine.txt").exists());
    }
    let arena = ["arena", "numbers", "--finder", "cmd:guesswork hw.rhai"];
    let screen = run(&arena, &[]).output();
    assert!(
        screen.matches("\"42\" is not a legal").count() == 1
            && screen.contains("Permission denied"),
        "{screen}"
    );
    assert_eq!(run(&arena, &["--no-sandbox"]).output().matches("\"42\" is not a legal").count(), 2);
}

#[test]
fn a_program_changes_the_mode_times_and_length_of_its_own_files_only() {
    if !has_program("ruby", "the sandbox's files") || !has_a_sandbox() {
        return;
    }
    let own = "File.write('a', 'words'); File.chmod(0o700, 'a'); File.truncate('a', 3); File.utime(1, 2, 'a')
        File.open('a') { |f| f.chmod(0o600) }; about = File.stat('a')
        [about.mode & 0o777, about.mtime.to_i, about.size] == [0o600, 2, 3] or abort";
    let tries = [
        ("command lines", "File.read(\"/proc/#{Process.ppid}/cmdline\")"),
        ("mode", "File.chmod(0o777, 'ROOT/answer.rhai')"),
        ("mode by descriptor", "File.open('ROOT/open.txt') { |f| f.chmod(0o777) }"),
        ("mode by link", "File.symlink('ROOT/open.txt', $$.to_s); File.chmod(0o777, $$.to_s)"),
        ("own", own),
        ("owner", "File.chown(Process.uid, nil, 'ROOT/open.txt')"),
        ("times", "File.utime(1, 1, 'ROOT/open.txt')"),
        ("truncates", "File.truncate('ROOT/open.txt', 0)"),
        ("truncates on opening", "File.open('ROOT/open.txt', File::RDONLY | File::TRUNC)"),
    ];
    let folder =
        class_that_tries(&tries, ruby_course().with("open.txt", "words"), "hw.rb", "puts 42");
    let state = || {
        ["open.txt", "answer.rhai"].map(|name| {
            folder.path(name).metadata().map(|it| (it.mode(), it.mtime(), it.len())).unwrap()
        })
    };
    let before = state();
    let wanted = tries.map(|(name, _)| format!("{name} - {}", if name == "own" { 10 } else { 0 }));
    assert_eq!(
        scores(&graded(&folder, "small.toml --submissions class --readable open.txt")),
        wanted
    );
    assert_eq!(state(), before);
    let open = scores(&graded(&folder, "small.toml --submissions class --no-sandbox"));
    assert!(open.iter().all(|line| line.ends_with(" 10")), "{open:?}");
}

#[test]
fn what_a_program_makes_is_bounded() {
    if !has_program("ruby", "the sandbox's limits") || !has_a_sandbox() {
        return;
    }
    let tries = [
        ("64 processes", "100.times { fork { sleep } }"),
        ("1024 threads", "1100.times { Thread.new { sleep } }"),
        ("25000 files", "26_000.times { |n| File.write(n.to_s, '') }"),
        ("512 MiB", "3.times { |n| File.open(n.to_s, 'w') { |f| f.truncate(200 << 20) } }"),
        (
            "of 512 MiB",
            "open = (1..3).map { File.open('a', 'w').tap { |f| File.delete('a'); f.truncate(200 << 20) } }",
        ),
    ];
    let folder = class_that_tries(&tries, ruby_course(), "hw.rb", "loop { 1 }");
    let class = graded(&folder, "small.toml --submissions class --timeout 100");
    for (limit, _) in tries {
        let (_, evidence) = failures(student(&class, limit))[0];
        assert!(evidence.contains("more than the limit") && evidence.contains(limit), "{evidence}");
    }
}
