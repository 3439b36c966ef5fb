//! `guesswork arena`: its rankings, its referee and its reports.
#![cfg(unix)]

use crate::common::{Folder, ROOT, Ran};
use serde_json::{Value, json};

/// In the game `numbers --length 2`, which has 81 secrets.
const SMALLEST: &str = "
    fn start(game) { this.left = (10..100).filter(|n| n.is_valid(2)); }
    fn make_a_guess() { this.left[0] }
    fn process(clue) { let guess = this.left[0]; this.left.retain(|n| n.similarity_with(guess) == clue); }
";

fn program(name: &str, arguments: &str) -> String {
    let path = format!("{ROOT}/tests/fixtures/class/{name}_program.rhai");
    format!("cmd:guesswork {} -- {arguments}", shlex::try_quote(&path).unwrap())
}

fn finder(make_a_guess: &str) -> String {
    format!("fn process(clue) {{}} fn make_a_guess() {{ {make_a_guess} }}")
}

/// `options` are split at spaces, and `more` are not.
fn arena(folder: &Folder, options: &str, more: &[&str]) -> Ran {
    let mut arguments: Vec<&str> = ["arena"].into_iter().chain(options.split(' ')).collect();
    arguments.extend(more);
    for (option, value) in [("--seed", "1"), ("--timeout", "100")] {
        if !arguments.contains(&option) {
            arguments.extend([option, value]);
        }
    }
    folder.run(&arguments, "")
}

fn results(folder: &Folder, options: &str, more: &[&str]) -> Value {
    serde_json::from_str(&arena(folder, options, &[more, &["--json"]].concat()).output()).unwrap()
}

#[track_caller]
fn row<'a>(rows: &'a Value, name: &str) -> &'a Value {
    let is_named = |row: &&Value| row["name"].as_str().unwrap().ends_with(name);
    rows.as_array().unwrap().iter().find(is_named).unwrap_or_else(|| panic!("no {name} in {rows}"))
}

#[track_caller]
fn assert_out(row: &Value, status: &str, reason: &str) {
    let is_as_told = row["status"] == status && row["reason"].as_str().unwrap().contains(reason);
    assert!(is_as_told && row["total"].is_null(), "wanted {status} and {reason:?}, got {row}");
}

#[test]
fn the_smallest_number_finder_has_its_published_total() {
    let results = results(&Folder::new(), "numbers --finder smallest", &[]);
    let smallest = &results["finders"][0];
    assert_eq!((&smallest["total"], &smallest["worst"]), (&json!(24813), &json!(9)));
}

#[test]
fn finders_rank_by_total_beside_the_optimum_and_equals_share_a_rank() {
    let folder = Folder::new()
        .with("class/a.rhai", SMALLEST)
        .with("class/b.rhai", SMALLEST)
        .with("class/notes.txt", "");
    let results = results(&folder, "numbers --length 2 --finder naive class fabulous", &[]);
    let ranks: Vec<_> = results["finders"]
        .as_array()
        .unwrap()
        .iter()
        .map(|row| json!([row["rank"], row["name"]]))
        .collect();
    assert_eq!(json!(ranks), json!([[1, "fabulous"], [2, "a.rhai"], [2, "b.rhai"], [4, "naive"]]));
    assert_eq!(results["finders"][0]["total"], results["optimum"]);
    assert_eq!(results["finders"][3]["total"], 81 * 82 / 2);
}

#[test]
fn a_script_scores_the_same_whether_or_not_its_state_can_be_copied() {
    let random = SMALLEST
        .replace(
            "{ this.left[0] }",
            "{ this.guess = this.left[rand(this.left.length)]; this.guess }",
        )
        .replace("let guess = this.left[0]", "let guess = this.guess");
    let folder = Folder::new()
        .with("plain.rhai", &random)
        .with(
            "shared.rhai",
            random.replace("fn start(game) {", "fn start(game) { this.object = Bagels();"),
        )
        .with(
            "object.rhai",
            "
            fn start(game) { this.inner = NaiveSecretFinder(2); }
            fn make_a_guess() { make_a_guess(this.inner) }
            fn process(clue) {}
        ",
        );
    let rows = &results(&folder, "numbers --length 2 --finder .", &[])["finders"];
    assert_eq!(row(rows, "plain.rhai")["status"], "ok");
    assert_eq!(row(rows, "plain.rhai")["histogram"], row(rows, "shared.rhai")["histogram"]);
    assert_eq!(row(rows, "object.rhai")["total"], 81 * 82 / 2);
}

#[test]
fn remembering_secrets_gains_nothing() {
    let hoarder = "
        let met = [];
        const RECALL = |guess| { if guess != nil { met.push(guess); } met };
        fn start(game) { this.left = (10..100).filter(|n| n.is_valid(2)); this.object = Bagels(); }
        fn make_a_guess() { let met = global::RECALL.call(nil); this.guess = this.left.find(|n| n !in met) ?? this.left[0]; global::RECALL.call(this.guess); this.guess }
        fn process(clue) { let guess = this.guess; this.left.retain(|n| n.similarity_with(guess) == clue); }
    ";
    let folder = Folder::new().with("script.rhai", SMALLEST).with("hoarder.rhai", hoarder);
    let programs = [program("finder", "forgets"), program("finder", "remembers")];
    let options = "numbers --length 2 --liar --finder script.rhai hoarder.rhai";
    let rows = &results(&folder, options, &[&programs[0], &programs[1]])["finders"];
    for name in ["hoarder.rhai", "forgets", "remembers"] {
        assert_eq!(row(rows, name)["histogram"], row(rows, "script.rhai")["histogram"], "{rows}");
        assert_eq!(row(rows, name)["status"], "ok");
    }
}

#[test]
fn a_random_finder_is_not_restarted_and_its_result_has_a_margin() {
    let random = "
        append_file(`starts.txt`, `.`);
        let all = Game(`numbers`, 2).candidates();
        let left = all;
        let guess = nil;
        loop {
            let words = (gets() ?? exit(0)).split(` `);
            left = if words[0] == `new` { all } else { left.filter(guess, words[1]) };
            guess = left[rand(left.length)];
            puts guess;
        }
    ";
    let folder = Folder::new().with("random.rhai", random);
    let rows = &results(
        &folder,
        "numbers --length 2 --finder smallest",
        &["cmd:guesswork random.rhai"],
    )["finders"];
    // The first, the two that show its chance, and the one that plays.
    assert_eq!(folder.read("starts.txt"), "....");
    assert!((0.1..0.5).contains(&row(rows, "random.rhai")["margin"].as_f64().unwrap()), "{rows}");
    assert!(row(rows, "smallest")["margin"].is_null());
}

#[test]
fn a_larger_panel_has_a_smaller_margin() {
    let honest = |panel| {
        results(&Folder::new(), "numbers --length 2 --keeper honest --panel", &[panel])["keepers"]
            [0]
        .clone()
    };
    let (few, many) = (honest("20"), honest("2000"));
    assert_eq!(
        many["histogram"].as_array().unwrap().iter().flat_map(Value::as_u64).sum::<u64>(),
        2000
    );
    assert!(many["margin"].as_f64().unwrap() * 5.0 < few["margin"].as_f64().unwrap());
}

#[test]
fn scripts_can_be_barred_from_the_solver_and_the_built_in_players() {
    let using =
        |code: &str| SMALLEST.replace("fn start(game) {", &format!("fn start(game) {{ {code};"));
    let folder = Folder::new()
        .with("solves.rhai", using("solve(game)"))
        .with("borrows.rhai", using("FabulousSecretFinder(2)"));
    let rows =
        &results(&folder, "numbers --length 2 --no-solver --finder . fabulous", &[])["finders"];
    assert_out(row(rows, "solves.rhai"), "failed", "this contest bars");
    assert_out(row(rows, "borrows.rhai"), "failed", "this contest bars");
    assert_eq!(row(rows, "fabulous")["status"], "ok");
}

#[test]
fn a_page_names_no_command_and_with_aliases_no_student() {
    let folder = Folder::new()
        .with("class/s001/finder.rhai", SMALLEST)
        .with("class/s002/notes.txt", "")
        .with("aliases.csv", "name;alias\ns001;Red\ns002;Blue")
        .with("few.csv", "s001,Red");
    arena(&folder, "numbers --length 2 --html a.html --finder", &[&program("finder", "forgets")])
        .output();
    assert!(!folder.read("a.html").contains("forgets"));
    let options =
        "numbers --length 2 --submissions class --finder finder.rhai --html a.html --aliases";
    arena(&folder, options, &["aliases.csv"]).shows(0, "s001");
    let page = folder.read("a.html");
    assert!(page.contains(">Red<") && page.contains(">Blue<") && !page.contains("s00"), "{page}");
    arena(&folder, options, &["few.csv"]).shows(1, "has no alias for s002");
}

#[test]
fn each_fault_of_a_finder_is_its_own() {
    let faults = [
        ("illegal", finder("11"), "\"11\" is not a legal guess: it has 1 twice"),
        ("stubborn", finder("10"), "within the limit of 81 guesses"),
        ("throws", finder("throw `no idea`"), "no idea"),
        ("quits", finder("`inconsistent`"), "gave up, though a secret fits"),
        ("exits", finder("exit(0)"), "called exit"),
        ("recurses", finder("make_a_guess()"), "nested too deeply"),
        ("floods", finder("loop { print(fib(999)) }"), "flooded its output"),
        (
            "hogs",
            finder("let all = []; loop { all.push(blob(1 << 20, 1)); }"),
            "memory limit of 400 MiB",
        ),
        ("imports", finder("import `right` as other; 10"), "import"),
        ("evals", finder("eval(\"import `right` as other\"); 10"), "import"),
        ("spawns", finder("spawn(`guesswork`)"), "function not found"),
        ("unfinished", "fn make_a_guess() {".to_owned(), "unfinished.rhai:1"),
        ("empty", String::new(), "must define fn make_a_guess()"),
        ("binary", "\0".to_owned(), "not a text file"),
    ];
    let folder = faults.iter().fold(Folder::new(), |folder, (name, script, _)| {
        folder.with(&format!("{name}.rhai"), script)
    });
    let folder = folder.with(
        "right.rhai",
        SMALLEST.replace("fn make_a_guess() {", "fn make_a_guess() { print(12);"),
    );
    let programs = [
        "cmd:./absent",
        "cmd:guesswork -e 1/0",
        "cmd:guesswork -e 'write(fib(9999)); gets(); gets()'",
    ];
    let rows = &results(&folder, "numbers --length 2 --memory 400 --finder smallest .", &programs)
        ["finders"];
    for (name, _, reason) in &faults {
        assert_out(row(rows, &format!("{name}.rhai")), "failed", reason);
    }
    assert_out(row(rows, programs[0]), "failed", "cannot start ./absent");
    assert_out(row(rows, programs[1]), "failed", "ended with status 1:\nerror: division by zero");
    assert_out(row(rows, programs[2]), "failed", "flooded its output");
    assert_eq!(row(rows, "stubborn.rhai")["moves"].as_array().unwrap().len(), 81);
    assert_eq!(row(rows, "right.rhai")["histogram"], row(rows, "smallest")["histogram"]);
}

#[test]
fn the_limits_on_time_and_guesses_hold() {
    let folder = Folder::new().with("loops.rhai", finder("loop {}")).with("right.rhai", SMALLEST);
    for (options, reason) in [
        ("--finder loops.rhai --timeout 0.2", "silent for the time limit of 0.2 s"),
        ("--finder right.rhai --time-limit 0.0001", "longer than the time limit of 0.0001 s"),
        ("--finder right.rhai --max-guesses 3", "within the limit of 3 guesses"),
    ] {
        assert_out(
            &results(&folder, &format!("numbers --length 2 {options}"), &[])["finders"][0],
            "failed",
            reason,
        );
    }
}

#[test]
fn a_finder_must_give_up_on_a_liar() {
    let folder = Folder::new().with(
        "credulous.rhai",
        SMALLEST
            .replace("{ this.left[0] }", "{ this.left.get(0) ?? 10 }")
            .replace("= this.left[0]", "= this.left.get(0) ?? 10"),
    );
    let options = "numbers --length 2 --finder credulous.rhai filter random fabulous smallest";
    assert_eq!(row(&results(&folder, options, &[])["finders"], "credulous.rhai")["status"], "ok");
    let rows = &results(&folder, options, &["--liar"])["finders"];
    assert_out(row(rows, "credulous.rhai"), "failed", "never gave up");
    assert_eq!(row(rows, "credulous.rhai")["before_liar"]["worst"], row(rows, "smallest")["worst"]);
    assert_eq!(["filter", "random", "fabulous"].map(|name| &row(rows, name)["status"]), ["ok"; 3]);
}

#[test]
fn keepers_rank_by_the_guesses_of_the_panel_and_cheats_are_shown() {
    let folder = Folder::new()
        .with("never.rhai", "fn respond(guess) { Similarity(0, 0) }")
        .with("impossible.rhai", "fn respond(guess) { `1,1` }")
        .with("mumbles.rhai", "fn respond(guess) { `maybe` }")
        .with("yields.rhai", "fn respond(guess) { Similarity(2, 0) }");
    let fixed = program("keeper", "98");
    let results =
        results(&folder, "numbers --length 2 --keeper . honest greedy fabulous", &[&fixed]);
    let (rows, total) =
        (&results["keepers"], |name| row(&results["keepers"], name)["total"].as_u64().unwrap());
    assert_eq!(total("yields.rhai"), 10);
    assert!(total("greedy") > total("98") && total("fabulous") >= 6 * 10, "{rows}");
    assert!(rows.as_array().unwrap().iter().rev().map(|row| row["total"].as_u64()).is_sorted());
    assert_eq!(row(rows, "yields.rhai")["rank"], 5);

    assert_out(row(rows, "mumbles.rhai"), "failed", "\"maybe\" is not a clue");
    assert_out(row(rows, "impossible.rhai"), "cheated", "no secret fits");
    assert_eq!(row(rows, "impossible.rhai")["contradiction"].as_array().unwrap().len(), 1);
    let never = row(rows, "never.rhai");
    assert_out(never, "cheated", "no secret fits");
    let denied: String = never["contradiction"]
        .as_array()
        .unwrap()
        .iter()
        .map(|told| told["guess"].as_str().unwrap())
        .collect();
    assert!(('0'..='9').filter(|&digit| !denied.contains(digit)).count() < 2, "{never}");
}

#[test]
fn the_shipped_scripts_play_every_game() {
    let words = format!("{ROOT}/tests/fixtures/class/words.txt");
    let folder = Folder::new().with("more.txt", "crane");
    for (game, more) in [
        ("numbers --length 2 --symbols 12", &[][..]),
        ("bulls --length 2", &[]),
        ("bagels --length 2", &[]),
        ("mastermind --length 3", &[]),
        ("jotto --guesses more.txt", &["--words", &words]),
        ("wordle", &["--words", &words]),
    ] {
        let options =
            format!("{game} --liar --finder filter smallest parts --keeper honest greedy");
        let results = results(&folder, &options, more);
        assert_eq!(results.to_string().matches(r#""status":"ok""#).count(), 5, "{results}");
    }
}

#[test]
fn the_same_seed_gives_the_same_results_on_any_number_of_threads() {
    let play = |more: &[&str]| {
        let options =
            "numbers --length 3 --sample 40 --finder random filter --keeper random honest";
        let results = results(&Folder::new(), options, more);
        (results["finders"].clone(), results["keepers"].clone())
    };
    assert_eq!(play(&["--threads", "1"]), play(&["--threads", "5"]));
    assert_ne!(play(&[]), play(&["--seed", "2"]));
}

#[test]
fn submissions_are_entered_under_the_names_of_their_folders() {
    let folder =
        Folder::new().with("class/done/finder.rhai", SMALLEST).with("class/late/notes.txt", "");
    let rows = &results(
        &folder,
        "numbers --length 2 --submissions class --finder finder.rhai smallest",
        &[],
    )["finders"];
    assert_eq!(row(rows, "done")["total"], row(rows, "smallest")["total"]);
    assert_out(row(rows, "late"), "failed", "cannot read class/late/finder.rhai");
}

#[test]
fn names_and_messages_stay_text_in_every_report() {
    let folder = Folder::new()
        .with("class/=<script>\x1b[2J.rhai", finder(r#"throw "<img src=x>\x1b[31m\nrank""#))
        .with("class/right.rhai", SMALLEST);
    let options = "numbers --length 2 --finder class --keeper naive --csv a.csv --html a.html --junit a.xml --gradescope a.json";
    let screen = arena(&folder, options, &[]).output();
    assert!(
        screen.contains(r"<img src=x>\u{1b}[31m\nrank") && !screen.contains('\x1b'),
        "{screen}"
    );
    assert!(folder.read("a.csv").contains("\nfinder,,'=<script>"));
    for page in [folder.read("a.html"), folder.read("a.xml")] {
        assert!(page.contains("&lt;script&gt;") && page.contains("&lt;img"), "{page}");
        assert!(!["<script", "<img", "\x1b"].iter().any(|markup| page.contains(markup)), "{page}");
    }
    let gradescope: Value = serde_json::from_str(&folder.read("a.json")).unwrap();
    let field = |list: &str, name: &str| {
        json!(gradescope[list].as_array().unwrap().iter().map(|row| &row[name]).collect::<Vec<_>>())
    };
    assert_eq!(field("tests", "status"), json!(["passed", "failed", "passed"]));
    assert_eq!(field("leaderboard", "name"), json!(["finder right.rhai", "keeper naive"]));
    assert_eq!(field("leaderboard", "order"), json!(["asc", "desc"]));
}

#[test]
fn a_contest_that_cannot_run_is_refused() {
    let folder = Folder::new().with("empty/notes.txt", "");
    for (options, status, complaint) in [
        ("numbers", 2, "--finder"),
        ("numbers --finder fabulus", 2, "fabulus is no finder"),
        ("numbers --finder absent.rhai", 1, "cannot read absent.rhai"),
        ("numbers --finder empty", 1, "has no .rhai files"),
        ("numbers --finder cmd:", 2, "the command is empty"),
        ("numbers --finder naive --sample 0", 2, "--sample"),
        ("numbers --finder naive --html absent/a.html", 1, "cannot write"),
        ("mastermind --length 12 --finder naive", 1, "the limit is"),
    ] {
        arena(&folder, options, &[]).shows(status, complaint);
    }
}

#[cfg(target_os = "linux")]
mod cleaning_up {
    use std::process::{Command, Stdio};
    use std::time::{Duration, Instant};

    use nix::sys::signal::{Signal, kill};
    use nix::unistd::Pid;

    use super::*;
    use crate::common::{BINARY, PATIENCE};

    /// An entrant that starts a sleeper in another session, whose arguments name the folder.
    fn with_a_sleeper(then: &str) -> (Folder, String) {
        let folder = Folder::new().with("sleeper.rhai", "puts `asleep`; sleep(1000)");
        let sleeper = folder.path("sleeper.rhai").display().to_string();
        let parent = format!(
            "let child = spawn(`guesswork '{sleeper}'`); child.timeout = 100; child.read_line(); {then}"
        );
        (folder.with("parent.rhai", parent), sleeper)
    }

    fn is_running(argument: &str) -> bool {
        std::fs::read_dir("/proc").unwrap().flatten().any(|process| {
            std::fs::read_to_string(process.path().join("cmdline"))
                .is_ok_and(|line| line.contains(argument))
        })
    }

    #[test]
    fn nothing_outlives_the_contest() {
        let (folder, sleeper) = with_a_sleeper("puts `nonsense`; sleep(1000)");
        arena(&folder, "numbers --finder", &["cmd:guesswork parent.rhai"]).shows(0, "\"nonsense\"");
        assert!(!is_running(&sleeper));
    }

    #[test]
    fn nothing_outlives_ctrl_c() {
        let (folder, sleeper) = with_a_sleeper("sleep(1000)");
        let mut arena = Command::new(BINARY)
            .args([
                "arena",
                "numbers",
                "--timeout",
                "1000",
                "--finder",
                "cmd:guesswork parent.rhai",
            ])
            .current_dir(folder.path(""))
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        let started = Instant::now();
        while !is_running(&sleeper) && started.elapsed() < PATIENCE {
            std::thread::sleep(Duration::from_millis(10));
        }
        let was_running = is_running(&sleeper);
        kill(Pid::from_raw(arena.id().cast_signed()), Signal::SIGINT).unwrap();
        assert_eq!(arena.wait().unwrap().code(), Some(130));
        assert!(was_running && !is_running(&sleeper));
    }
}
