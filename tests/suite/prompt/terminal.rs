//! The prompt on a pseudo-terminal, seen through a terminal emulator.
#![cfg(unix)]

use std::fs::File;
use std::io::{Read, Write};
use std::num::NonZeroU16;
use std::process::{Child, Command};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use crate::common::{BINARY, Folder, PATIENCE};
use nix::fcntl::{FcntlArg, FdFlag, fcntl};
use nix::pty::{Winsize, openpty};
use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;

const ROWS: NonZeroU16 = NonZeroU16::new(50).unwrap();
const COLUMNS: NonZeroU16 = NonZeroU16::new(80).unwrap();
const UP: &str = "\x1b[A";
const DOWN: &str = "\x1b[B";

struct Prompt {
    child: Child,
    keyboard: File,
    output: Receiver<Vec<u8>>,
    emulator: vt100::Parser,
    raw: Vec<u8>,
}

impl Prompt {
    fn start(home: &Folder, arguments: &[&str], variables: &[(&str, &str)]) -> Self {
        let size =
            Winsize { ws_row: ROWS.get(), ws_col: COLUMNS.get(), ws_xpixel: 0, ws_ypixel: 0 };
        let pty = openpty(&size, None).unwrap();
        fcntl(&pty.master, FcntlArg::F_SETFD(FdFlag::FD_CLOEXEC)).unwrap();
        let side = || pty.slave.try_clone().unwrap();
        let mut command = Command::new(BINARY);
        command
            .args(arguments)
            .current_dir(home.path(""))
            .env_clear()
            .envs(home.as_home())
            .env("TERM", "xterm");
        let child = command
            .envs(variables.iter().copied())
            .stdin(side())
            .stdout(side())
            .stderr(side())
            .spawn()
            .unwrap();
        let keyboard = File::from(pty.master);
        let mut screen = keyboard.try_clone().unwrap();
        let (sender, output) = mpsc::channel();
        std::thread::spawn(move || {
            let mut bytes = [0; 4096];
            while let Ok(length @ 1..) = screen.read(&mut bytes)
                && sender.send(bytes[..length].to_vec()).is_ok()
            {}
        });
        let mut prompt = Self {
            child,
            keyboard,
            output,
            emulator: vt100::Parser::new(ROWS, COLUMNS, 0),
            raw: Vec::new(),
        };
        prompt.ends_with(">> ");
        prompt
    }

    fn new(home: &Folder) -> Self {
        Self::start(home, &[], &[])
    }

    fn types(&mut self, keys: &str) -> &mut Self {
        self.keyboard.write_all(keys.as_bytes()).unwrap();
        self
    }

    fn pastes(&mut self, text: &str) -> &mut Self {
        self.types(&format!("\x1b[200~{text}\x1b[201~\r"))
    }

    /// What the terminal does for Ctrl-C while a program runs.
    fn interrupts(&mut self) -> &mut Self {
        kill(Pid::from_raw(self.child.id() as i32), Signal::SIGINT).unwrap();
        self
    }

    fn screen(&self) -> String {
        self.emulator.screen().contents()
    }

    #[track_caller]
    fn ends_with(&mut self, text: &str) -> &mut Self {
        let deadline = Instant::now() + PATIENCE / 4;
        while !self.screen().trim_end_matches('\n').ends_with(text) {
            let bytes =
                self.output.recv_timeout(deadline.saturating_duration_since(Instant::now()));
            let Ok(bytes) = bytes else {
                panic!("wanted {text:?} at the end of\n{}", self.screen())
            };
            self.emulator.process(&bytes);
            self.raw.extend(bytes);
        }
        self
    }

    /// Of the cell this far from the left on the cursor's line.
    fn cell(&self, column: u16) -> &vt100::Cell {
        self.emulator.screen().cell(self.emulator.screen().cursor_position().0, column).unwrap()
    }
}

impl Drop for Prompt {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

#[test]
fn errors_and_ctrl_c_keep_the_session_and_ctrl_d_ends_it() {
    let home = Folder::new();
    let mut prompt = Prompt::new(&home);
    prompt.types("x = 1\roops\r[1,\r\x03x\r").ends_with(">> x\n=> 1\n>> ").types("\x04");
    assert_eq!(prompt.child.wait().unwrap().code(), Some(0));
}

#[test]
fn continuation_lines_are_indented_and_recalled_whole() {
    let home = Folder::new();
    let mut prompt = Prompt::new(&home);
    prompt.types("if true {\r[\r1\r]\r} else { 2 }\r");
    prompt.ends_with(">> if true {\n..   [\n..     1\n..   ]\n.. } else { 2 }\n=> [1]\n>> ");
    prompt.types(UP).types("\r").ends_with("\n} else { 2 }\n=> [1]\n>> ");
}

#[test]
fn code_is_coloured_and_brackets_are_matched() {
    let home = Folder::new();
    let mut prompt = Prompt::new(&home);
    prompt.types("[1, \"a\"]").ends_with("[1, \"a\"]");
    assert!(prompt.cell(3).underline() && prompt.cell(10).underline());
    assert_ne!(prompt.cell(4).fgcolor(), prompt.cell(8).fgcolor());
}

#[test]
fn no_color_and_a_dumb_terminal_are_honoured() {
    let home = Folder::new();
    let mut colourless = Prompt::start(&home, &[], &[("NO_COLOR", "1")]);
    colourless.types("fib(\"a\")\r2\r").ends_with("=> 2\n>> ");
    let escapes = String::from_utf8_lossy(&colourless.raw).into_owned();
    assert!(
        !escapes
            .split("\x1b[")
            .skip(1)
            .any(|rest| rest.trim_start_matches(|it: char| !it.is_alphabetic()).starts_with('m'))
    );

    let mut dumb = Prompt::start(&home, &[], &[("TERM", "dumb")]);
    dumb.types("oops\r").ends_with("^^^^\n>> ").types("2\r").ends_with(">> 2\n=> 2\n>> ");
    assert!(!dumb.raw.contains(&0x1b));
}

#[test]
fn tab_completes_names_commands_and_a_values_own_methods() {
    let home = Folder::new();
    let mut prompt = Prompt::new(&home);
    prompt.types("my_games = #{first: Bagels()}; fn my_function() {}\r").ends_with("\n>> ");
    for (typed, completed) in [
        ("my_g", "my_games"),
        ("1 + my_f", "1 + my_function"),
        ("factoria", "factorial"),
        (":he", ":help"),
        ("my_games.fir", "my_games.first"),
        ("my_games.first.p", "my_games.first.play"),
        ("Jotto().j", "Jotto().jots_for"),
        ("\"a\".upcase().dow", "\"a\".upcase().downcase"),
        ("(1..3).to_ar", "(1..3).to_array"),
    ] {
        prompt.types(typed).types("\t").ends_with(&format!(">> {completed}")).types("\x03");
    }
    prompt.types("my_games.first.\t").ends_with("\nclue_for  play      stats\n>> my_games.first.");
}

#[test]
fn a_hint_shows_the_signature_and_leaves_no_trace() {
    let home = Folder::new();
    let mut prompt = Prompt::new(&home);
    prompt.types("gcd(4, ").ends_with("// gcd(a: int, b: int) -> int");
    prompt.types("\r6)\r").ends_with(">> gcd(4, \n..   6)\n=> 2\n>> ");
}

#[test]
fn a_paste_is_read_a_line_at_a_time_by_whoever_reads_next() {
    let home = Folder::new();
    let mut prompt = Prompt::start(&home, &["--picks", "12"], &[]);
    prompt.pastes("Bagels().play()\n2\n21\n12\nif false { 1 }\nelse { 2 }\n");
    prompt.ends_with("Your guess? 21\nclue: pica pica\nYour guess? 12\nYou got it right in 2 guesses\n=> nil\n=> 2\n>> ");
    assert_eq!(
        home.read("data/guesswork/history"),
        "\n\"Bagels().play()\"\n\"if false { 1 }\\nelse { 2 }\""
    );

    let lines = "n += 1;\n".repeat(1000);
    prompt.pastes(&format!("n = 0;\n{lines}if true {{\n{lines}}}\nn")).ends_with("=> 2000\n>> ");
}

#[test]
fn lines_typed_ahead_are_not_lost() {
    let home = Folder::new();
    let mut prompt = Prompt::new(&home);
    prompt
        .types("sleep(0.2); a = gets();\rfirst\rb = gets();\r\x04Bagels.new\r[a, b]\r")
        .ends_with("=> [\"first\", nil]\n>> ");
}

#[test]
fn output_with_no_line_ending_is_not_erased() {
    let home = Folder::new();
    let mut prompt = Prompt::new(&home);
    prompt.types("write(\"kept\");\r").ends_with("\nkept\n>> ");
    prompt
        .types("write(\"Name? \"); gets()\r")
        .ends_with("\nName? ")
        .types("Adx\x7fa\r")
        .ends_with("\nName? Ada\n=> \"Ada\"\n>> ");
}

#[test]
fn ruby_is_recalled_as_it_was_typed_and_the_prompt_names_a_chosen_language() {
    let home = Folder::new();
    let mut prompt = Prompt::new(&home);
    prompt
        .types("(1..5).map {|n| fib(n)}\r")
        .ends_with("\n// (1..=5).map(|n| fib(n))\n=> [1, 1, 2, 3, 5]\n>> ");
    prompt.types(UP).ends_with("\n>> (1..5).map {|n| fib(n)}");
    prompt.types("\x03:ruby\r").ends_with("\nruby>> ");
    prompt.types("def f(n)\r@n = n\rend\r").ends_with("^\nruby>> ");
    prompt.types("-7 / 2\r").ends_with("\nruby>> -7 / 2\n=> -4\nruby>> ");
    prompt.types(":rhai\r").ends_with("\nrhai>> ");
}

#[test]
fn ruby_that_fails_as_rhai_fills_in_the_next_prompt() {
    let home = Folder::new();
    let mut prompt = Prompt::new(&home);
    prompt.types("(1..5).sum\r").ends_with("\n>> (1..=5).sum()");
    prompt.types("\r").ends_with("=> 15\n>> ");
}

#[test]
fn history_is_shared_searchable_and_survives_a_kill() {
    let home = Folder::new().with("data/guesswork/history", "\n\"40 + 2\"\n\"cut sho");
    let (mut first, mut second) = (Prompt::new(&home), Prompt::new(&home));
    first.types("111\r").ends_with("=> 111\n>> ");
    second.types("222\r").ends_with("=> 222\n>> ");
    first.types("333\r").ends_with("=> 333\n>> ");
    drop((first, second));
    let mut third = Prompt::new(&home);
    third.types(UP).ends_with(">> 333").types(UP).ends_with(">> 222").types(UP).ends_with(">> 111");
    third.types("\x03\x1240\r").ends_with("=> 42\n>> ");
}

#[test]
fn a_released_history_is_recalled() {
    let history = include_str!("../../released/0ed3c70/history");
    let home = Folder::new().with("data/guesswork/history", history);
    let mut prompt = Prompt::new(&home);
    prompt.types(UP).types(UP).types("\r").ends_with("=> nil\n>> ");
    prompt.types("\x12twice(\"\r").ends_with("=> \"é\\\"é\\\"\"\n>> ");
}

#[test]
fn an_unwritable_history_costs_one_warning() {
    let home = Folder::new().with("data", "a file, not a folder");
    let mut prompt = Prompt::new(&home);
    prompt.types("1\r2\r").ends_with("=> 2\n>> ");
    assert_eq!(prompt.screen().matches("warning").count(), 1);
}

#[test]
fn long_results_wrap_and_huge_ones_are_shortened() {
    let home = Folder::new();
    let mut prompt = Prompt::new(&home);
    prompt.types("(1000..1014).to_array()\r").ends_with("1010, 1011,\n    1012, 1013]\n>> ");
    prompt.types("(0..100000).to_array()\r").ends_with("... (100000 items)]\n>> ");
    prompt.types("10 ** 3000 + 7\r").ends_with("0007 (3001 digits)\n>> ");
    prompt.types("puts _\r").ends_with(&format!("\n1{}7\n=> nil\n>> ", "0".repeat(2999)));
}

#[test]
fn ctrl_c_stops_anything_and_keeps_the_variables() {
    let home = Folder::new();
    let mut prompt = Prompt::new(&home);
    for (round, endless) in [
        "loop {}",
        "loop { try { [1].map(|n| { loop {} }) } catch {} }",
        "[2, 1].sort(|a, b| { loop {} })",
        "((2 ** 127 - 1) * (2 ** 107 - 1)).factors(|d| d)",
        "factorize((2 ** 127 - 1) * (2 ** 107 - 1))",
        "(0..20).permutations().count()",
        "for d in ((2 ** 127 - 1) * (2 ** 107 - 1)).factors() {}",
        "sleep(1000)",
        "solve(Game(\"bulls\", 5))",
        "puts(1 << 20000000)",
        "fib(10 ** 8)",
    ]
    .into_iter()
    .enumerate()
    {
        prompt.types(&format!("x = {round}; puts \"go\"; {endless}\r")).ends_with("\ngo");
        prompt
            .interrupts()
            .ends_with("error: interrupted\n>> ")
            .types("x\r")
            .ends_with(&format!("=> {round}\n>> "));
    }
    prompt.types("loop { try { Bagels().play() } catch {} }\r").ends_with("How many digits? ");
    prompt.types("\x03").ends_with("error: interrupted\n>> ");
}

#[test]
fn edit_runs_what_the_editor_saved() {
    let home = Folder::new().with("editor.sh", "read line < \"$1\"; echo \"$line * 7\" > \"$1\"");
    let mut prompt = Prompt::start(&home, &[], &[("EDITOR", "/bin/sh editor.sh")]);
    prompt.types("6\r:edit\r").ends_with(">> :edit\n=> 42\n>> ");
}

#[test]
fn up_and_backspace_reach_the_earlier_lines_of_an_entry() {
    let home = Folder::new();
    let mut prompt = Prompt::new(&home);
    prompt
        .types("[1,\r2,\r3")
        .types(UP)
        .types(UP)
        .types("0,")
        .ends_with(">> [1,0,\n..   2,\n..   3");
    prompt.types(DOWN).types(DOWN).types(&"\x7f".repeat(6)).ends_with(">> [1,0,\n..   ");
    prompt.types("4,\r5").types(UP).types("\r6,").ends_with(">> [1,0,\n..   4,\n..   6,\n..   5");
    prompt
        .types(DOWN)
        .types("]\r")
        .ends_with("leave.\n>> [1,0,\n..   4,\n..   6,\n..   5]\n=> [1, 0, 4, 6, 5]\n>> ");
}

#[test]
fn a_syntax_error_leaves_the_entry_to_be_mended() {
    let home = Folder::new();
    let mut prompt = Prompt::new(&home);
    let shown = ">> fn f() {\n..   let a = 1\n..   let b = 2;\n..   a + b\n.. }";
    prompt
        .types("fn f() {\rlet a = 1\rlet b = 2;\ra + b\r}\r")
        .ends_with(&format!("needs a `;` at its end\n{shown}"));
    prompt.types(&UP.repeat(3)).types(";\r");
    prompt.ends_with(&format!("at its end\n{}\n=> nil\n>> ", shown.replace("= 1", "= 1;")));
    prompt.types("f()\r").ends_with("=> 3\n>> ");
    assert_eq!(prompt.screen().matches("syntax error").count(), 1);
}

#[test]
fn lines_that_wrap_are_drawn_again_in_place() {
    let home = Folder::new();
    let mut prompt = Prompt::new(&home);
    let (full, wide) = ("a".repeat(73), "漢".repeat(60));
    prompt
        .types(&format!("[\"{full}\",\r\"{wide}\",\r1"))
        .types(UP)
        .types(UP)
        .types(DOWN)
        .types(DOWN);
    prompt.types("].len()\r").ends_with("=> 3\n>> ");
    assert_eq!(
        [">> [", "..   \"", "leave."].map(|text| prompt.screen().matches(text).count()),
        [1; 3]
    );
}

#[test]
fn a_log_can_be_pasted_with_its_prompts() {
    let home = Folder::new();
    let mut prompt = Prompt::new(&home);
    prompt
        .pastes(">> x = [1,\n..   2]\n=> [1, 2]\n>> x.sum()")
        .ends_with("x.sum()\n=> [1, 2]\n=> 3\n>> ");
}

#[test]
fn a_long_line_that_comes_key_by_key_is_not_drawn_for_each() {
    let home = Folder::new();
    let mut prompt = Prompt::new(&home);
    let line = format!("[{}].len()\r", "(1), ".repeat(8000));
    prompt.types(&line).ends_with("=> 8000\n>> ");
    // Drawing it for each key would write 800 MB.
    assert!(prompt.raw.len() < 20_000_000, "{}", prompt.raw.len());
}

#[test]
fn a_file_name_that_tab_completes_can_be_loaded() {
    let home = Folder::new().with("my work/Bo's (2).rhai", "puts 3");
    let mut prompt = Prompt::new(&home);
    prompt.types(":load my w\t\t\r").ends_with(":load my work/Bo's (2).rhai\n3\n>> ");
}

#[test]
fn edit_takes_the_name_of_a_function() {
    let home =
        Folder::new().with("editor.sh", "read line < \"$1\"; echo \"${line%1 \\}}7 }\" > \"$1\"");
    let mut prompt = Prompt::start(&home, &[], &[("EDITOR", "/bin/sh editor.sh")]);
    prompt.types("x = 2; fn f(n) { n * 1 } x\r:edit f\rf(6)\r").ends_with("=> 42\n>> ");
    prompt.types(":edit fib\r").ends_with("write ./fib\n>> ");
}

#[test]
fn sigterm_ends_a_prompt_that_waits_for_a_key() {
    let home = Folder::new();
    let mut prompt = Prompt::new(&home);
    kill(Pid::from_raw(prompt.child.id() as i32), Signal::SIGTERM).unwrap();
    assert_eq!(prompt.child.wait().unwrap().code(), Some(143));
    let modes = nix::sys::termios::tcgetattr(&prompt.keyboard).unwrap().local_flags;
    assert!(modes.contains(nix::sys::termios::LocalFlags::ECHO));
}

#[test]
fn a_recording_with_ctrl_c_replays() {
    let home = Folder::new();
    let mut prompt = Prompt::start(&home, &["record", "a.transcript"], &[]);
    prompt.types("n = 0; puts \"go\"; loop { n += 1 }\r").ends_with("\ngo");
    // An instant Ctrl-C can leave `n` at 0 in the recording and its replay, so that it seems not to vary.
    std::thread::sleep(Duration::from_millis(200));
    prompt.interrupts().ends_with("error: interrupted\n>> ").types("n\r\x04");
    assert_eq!(prompt.child.wait().unwrap().code(), Some(0));
    assert!(home.read("a.transcript").contains("go\n«^C after "));
    home.run(&["test", "a.transcript"], "").shows(0, "1 passed");
}
