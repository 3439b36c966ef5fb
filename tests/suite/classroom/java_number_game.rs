//! `guesswork grade java-number-game`: right work in several styles, and one faulty submission for each rule.
#![cfg(unix)]

use crate::common::Folder;
use crate::common::marks::{
    assert_costs, changed, failures, fault, graded, has_program, scores, student, student_file,
    students, zipped,
};

const CLASSES: [&str; 5] =
    ["Number", "Numbers", "RandomSecretKeeper", "FabulousSecretFinder", "FabulousSecretKeeper"];

/// Adds `plain.toml`: the built-in checks, with scales on which plain right work earns all 50 points.
fn with_plain_scales(folder: Folder) -> Folder {
    let text = folder.run(&["grade", "java-number-game", "--show"], "").output();
    let text = changed(&text, "full_at = 5.2\nzero_at = 7", "full_at = 5.7\nzero_at = 10");
    let text = changed(&text, "full_at = 7.7", "full_at = 7.3");
    let text = changed(&changed(&text, "games = 400", "games = 200"), "games = 300", "games = 100");
    folder.with("plain.toml", text.split_once("# You mark these two").unwrap().0)
}

/// Adds right work to a folder, with `right` replaced by `wrong`.
fn with_work(folder: Folder, place: &str, right: &str, wrong: &str) -> Folder {
    let sources = CLASSES.map(|class| student_file(&format!("{class}.java")));
    assert!(sources.iter().any(|source| source.contains(right)), "nothing to change: {right}");
    CLASSES.iter().zip(sources).fold(folder, |folder, (class, source)| {
        folder.with(&format!("{place}{class}.java"), source.replace(right, wrong))
    })
}

#[test]
fn each_fault_costs_its_own_points() {
    if !has_program("javac", "a class of Java homework") {
        return;
    }
    let faults = [
        fault("Trying", "Trying", 50.0, &[], ""),
        fault(
            "digits.length() == numDigits &&",
            "",
            48.0,
            &["Number: isValid"],
            "exactly numDigits digits",
        ),
        fault(
            "all.get(new Random().nextInt(all.size()))",
            "all.get(0)",
            49.0,
            &["RandomSecretKeeper: picks a random secret"],
            "the same clues",
        ),
        fault(
            "all.get(new Random().nextInt(all.size()))",
            "new Number((int) (Math.random() * Math.pow(10, numDigits)))",
            47.0,
            &["RandomSecretKeeper: keeps one valid secret"],
            "None fits",
        ),
        fault(
            r#"throw new RuntimeException("The keeper has lied.")"#,
            "return guess",
            47.0,
            &["FabulousSecretFinder: throws when the clues contradict each other"],
            "never gave up",
        ),
        fault(
            "!number.similarityWith(guess).equals(clue)",
            "number == guess || number.similarityWith(guess).getNegative() + number.similarityWith(guess).getPositive() != clue.getNegative() + clue.getPositive()",
            35.0,
            &["FabulousSecretFinder: needs few guesses"],
            "earns all the points",
        ),
        fault(
            "left = groups.get(clue);",
            "",
            32.0,
            &["FabulousSecretKeeper: never cheats", "FabulousSecretKeeper: holds out long"],
            "cannot all be true",
        ),
        fault(
            "private List<Number> left;",
            "private List<Number> left",
            32.0,
            &["FabulousSecretKeeper: never cheats", "FabulousSecretKeeper: holds out long"],
            "| src/numbergame/FabulousSecretKeeper.java:9: error: ';' expected",
        ),
        fault(
            "super(keeper);",
            "super(keeper); System.out.println((NaiveSecretKeeper) keeper);",
            28.0,
            &[
                "FabulousSecretFinder: finds the secret",
                "FabulousSecretFinder: throws when the clues contradict each other",
                "FabulousSecretFinder: needs few guesses",
            ],
            "ClassCastException",
        ),
    ];
    let folder = faults.iter().enumerate().fold(Folder::new(), |folder, (index, fault)| {
        with_work(folder, &format!("class/{index}/src/numbergame/"), fault.right, fault.wrong)
    });
    let folder = with_plain_scales(folder);
    let class = graded(&folder, "plain.toml --submissions class --out marks");
    assert_costs(&class, &faults);

    // The same generator with the same seed plays the same games, whatever else differs.
    assert_eq!(student(&class, "0")["parts"][1], student(&class, "2")["parts"][1]);
    let page = folder.read("marks/leaderboard.html");
    assert!(students(&class).iter().all(|it| page.contains(it["alias"].as_str().unwrap())));
    assert!(
        page.contains("cheated") && !page.contains("java") && !page.contains("Exception"),
        "{page}"
    );
}

#[test]
fn right_work_in_any_layout_gets_all_its_points() {
    if !has_program("javac", "right Java homework") {
        return;
    }
    let ours = |name: &str| {
        std::fs::read_to_string(format!(
            "{}/scripts/assignments/java/{name}.java",
            crate::common::ROOT
        ))
        .unwrap()
    };
    let sources = CLASSES.map(|class| {
        (
            format!("game\\src\\main\\java\\numbergame\\{class}.java"),
            student_file(&format!("{class}.java")),
        )
    });
    let entries: Vec<(&str, &[u8])> =
        sources.iter().map(|(name, text)| (&name[..], text.as_bytes())).collect();
    // It needs a field that the stand-in lacks, and has tests and an old class that do not compile.
    let folder = with_work(
        Folder::new(),
        "class/eclipse/NumberGame/src/numbergame/",
        "keeper.getNumDigits()",
        "keeper.numDigits",
    )
    .with(
        "class/eclipse/NumberGame/src/numbergame/SecretKeeper.java",
        ours("SecretKeeper").replace("private final int", "protected final int"),
    )
    .with("class/eclipse/NumberGame/src/numbergame/ObsoleteSecretKeeper.java", "class {")
    .with("class/eclipse/NumberGame/test/numbergame/NumberTest.java", "import org.junit.Test;")
    .with("class/maven.zip", zipped(&entries));
    let folder = with_work(folder, "class/flat_7_8_", "package", "\u{feff}package");
    let folder = with_work(folder, "class/no keeper/numbergame/", "left", "kalanSayı");
    std::fs::remove_file(folder.path("class/no keeper/numbergame/FabulousSecretKeeper.java"))
        .unwrap();

    let class = graded(&with_plain_scales(folder), "plain.toml --submissions class");
    assert_eq!(
        scores(&class),
        ["eclipse - 50", "flat 7 50", "maven - 50", "no keeper - 32"],
        "{class}"
    );
    assert!(student(&class, "eclipse")["notes"][0].as_str().unwrap().contains("src:course"));
    assert!(
        failures(student(&class, "no keeper"))[0]
            .1
            .contains("FabulousSecretKeeper.java was not handed in")
    );
}

#[test]
fn a_fixed_secret_earns_nothing_and_a_plain_player_not_everything() {
    if !has_program("javac", "the scales of the Java homework") {
        return;
    }
    let fixed = "left = new java.util.ArrayList<>(List.of(Numbers.all(numDigits).get(7)));";
    let folder = with_work(Folder::new(), "class/plain/numbergame/", "left", "left");
    let keeper = "left = Numbers.all(numDigits);";
    let folder = with_work(folder, "class/fixed/numbergame/", keeper, fixed);
    let class = graded(&folder, "java-number-game --submissions class");
    let points = |name, part: usize| student(&class, name)["parts"][part]["score"].as_f64();
    assert_eq!([0, 2, 3, 4].map(|part| points("fixed", part)), [Some(20.0), Some(0.0), None, None]);
    assert!(
        [1, 2].iter().all(|&part| (12.5..15.0).contains(&points("plain", part).unwrap())),
        "{class}"
    );
    let plain = student(&class, "plain");
    assert!(plain["score"].is_null() && plain["max_score"] == 100);
    // The secrets of a leaderboard stay the teacher's.
    assert_eq!(
        plain["parts"][1]["checks"][0]["command"],
        "guesswork grade java-number-game --part finder"
    );
}

#[test]
fn garbage_does_not_trip_the_memory_limit() {
    if !has_program("java", "Java's heap") {
        return;
    }
    let program = "class Main { static byte[] kept; public static void main(String[] words) {
        for (int n = 0; n < 20000; n++) kept = new byte[1 << 17];
        System.out.println(Runtime.getRuntime().maxMemory() <= 240 << 20); } }";
    let folder = Folder::new().with("Main.java", program).with("run.transcript", "true\n");
    let arguments = [
        "test",
        "run.transcript",
        "--program",
        "java Main.java",
        "--memory",
        "400",
        "--timeout",
        "100",
    ];
    folder.run(&arguments, "").shows(0, "1 passed");
}
