//! A class's secrets repeat for its teacher, and for nobody else.
#![cfg(unix)]

use std::os::unix::fs::PermissionsExt;

use crate::common::marks::{
    SMALL_ASSIGNMENT, changed, course, failures, graded, graded_with_own_key, has_program, student,
    students,
};
use crate::common::{Folder, ROOT};

const CONTEST: &str = "title = 'Finder'\nfiles = ['finder.rhai']\n[[parts]]\nname = 'finder'\n[[parts.contests]]\nname = 'few'\npoints = 10\nfull_at = 5\nzero_at = 60\nrole = 'finder'\ncommand = 'guesswork finder.rhai'\ngame = 'numbers'\nlength = 2\ngames = 40\n";
/// It guesses in order, and so learns each secret.
const LEARNER: &str = "let all = Game(`numbers`, 2).secrets(); let secrets = []; let at = -1;
    loop {
        let line = gets();
        if line == nil { break }
        if line.starts_with(`new`) { if at >= 0 { secrets.push(all[at]); } at = 0 } else { at += 1 }
        write_file(env(`HOME_RUN`), (secrets + [all[at]]).join(` `));
        puts all[at];
    }";

/// It starts each game with the secret that it holds for it, and then goes through all.
fn holder(secrets: &str) -> String {
    format!(
        "let held = `{secrets}`.split(` `); let left = [];
        loop {{
            let line = gets();
            if line == nil {{ break }}
            if line.starts_with(`new`) {{ left = ([held.shift()] + Game(`numbers`, 2).secrets()).uniq() }}
            puts left.shift();
        }}"
    )
}

#[test]
fn secrets_from_a_run_at_home_are_of_no_use_and_knowing_them_is_held() {
    let home = Folder::new().with("contest.toml", CONTEST).with("finder.rhai", LEARNER);
    let mut at_home = home.command(&["grade", "contest.toml", "--no-sandbox", "--json"]);
    let output = at_home.env("HOME_RUN", home.path("secrets")).output().unwrap();
    let own_seed =
        serde_json::from_slice::<serde_json::Value>(&output.stdout).unwrap()["seed"].to_string();
    let teacher = Folder::new()
        .with("contest.toml", CONTEST)
        .with("class/a/finder.rhai", holder(&home.read("secrets")));

    let class = graded_with_own_key(&teacher, "contest.toml --submissions class --out marks");
    assert!(student(&class, "a")["score"].as_f64().unwrap() < 8.0, "{class}");
    assert_eq!(
        graded_with_own_key(&teacher, "contest.toml --submissions class")["students"],
        class["students"]
    );
    assert_eq!(
        teacher.path("data/guesswork/class.key").metadata().unwrap().permissions().mode() & 0o077,
        0
    );
    for page in ["leaderboard.html", "feedback/a.html", "index.html"] {
        assert!(!teacher.read(&format!("marks/{page}")).contains(&class["seed"].to_string()));
    }

    let leaked = graded_with_own_key(
        &teacher,
        &format!("contest.toml --submissions class --seed {own_seed}"),
    );
    assert!(student(&leaked, "a")["score"].is_null());
    assert!(
        student(&leaked, "a")["held_for"]
            .as_str()
            .unwrap()
            .contains("mean of 1.00 guesses in 40 games is too good")
    );
}

#[test]
fn a_program_is_not_given_the_seed_of_the_secrets() {
    let folder = Folder::new().with("class/a/finder.rhai", "gets(); puts env(`GUESSWORK_SEED`)");
    let arena = |options: &[&str]| {
        let command =
            ["arena", "numbers", "--finder", "cmd:guesswork finder.rhai", "--submissions", "class"];
        folder.run(&[&command, options].concat(), "").output()
    };
    let screen = arena(&["--seed", "987654321"]);
    assert!(
        screen.contains("is not a legal guess") && screen.matches("987654321").count() == 1,
        "{screen}"
    );
    assert!(arena(&[]).contains("a private seed") && arena(&[]) == arena(&[]));
}

#[test]
fn stored_values_do_not_pass_for_a_quick_fib() {
    let stored = "fn fib(n) { switch n { 100 => 354224848179261915075, 200 => 280571172992510140037611932413038677189525, 500 => 139423224561697880139724382870407283950070256587697307264108962948325571622863290691557658876222521294125, 1 | 2 => 1, _ => fib(n - 1) + fib(n - 2) } }";
    let folder = Folder::new().with("class/a/hw.rhai", stored);
    let class = graded(
        &folder,
        &format!("{ROOT}/scripts/assignments/example.toml --submissions class --timeout 2"),
    );
    assert_eq!(student(&class, "a")["score"], 2);
    assert!(!failures(student(&class, "a"))[0].1.contains("-7 / 2"));
}

#[test]
fn python_and_rhai_draw_the_same_on_each_run() {
    if !has_program("python3", "Python's chance") {
        return;
    }
    let python = "import random, time\na = [random.random(), random.Random().random(), *set('abcdef')]\nrandom.seed(time.time())\nprint(a, random.random())";
    for (command, file, code) in
        [("python3 hw", "hw.py", python), ("guesswork hw", "hw.rhai", "puts rand(10 ** 9)")]
    {
        let assignment =
            changed(SMALL_ASSIGNMENT, "guesswork hw", command).replace("hw.rhai", file);
        let folder = course().with("small.toml", assignment).with(&format!("class/a/{file}"), code);
        let shown = |options: &str| {
            let class = graded(&folder, &format!("small.toml --submissions class{options}"));
            assert_eq!(students(&class)[0]["score"], 2.5, "{class}");
            failures(&students(&class)[0])[0].1.to_owned()
        };
        assert_eq!(shown(""), shown(" --no-sandbox"));
        assert_ne!(shown(""), shown(" --seed 1"));
    }
}
