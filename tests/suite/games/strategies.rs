//! Stored strategies, for people: `show`, `assist --strategy`, and Selby's trees.

use crate::common::Folder;
use serde_json::{Value, json};

const TREE: &str =
    "cat BBB1 dog GGG2\r\n    BGG1 hub BBY2 bat GGG3\r\n             GBB2 hat GGG3\r\n    GGG1\r\n";

fn run(folder: &Folder, arguments: &str) -> crate::common::Ran {
    folder.run(&arguments.split(' ').collect::<Vec<_>>(), "")
}

#[test]
fn a_tree_of_selbys_is_verified_and_held_to_hard_mode() {
    let folder = Folder::new()
        .with("a.tree", TREE)
        .with("cut.tree", &TREE[..30])
        .with("more.txt", "bat cat dog hat mat");
    run(&folder, "verify a.tree")
        .shows(0, "total    9")
        .shows(0, "hard     no: with hard mode, hub cannot follow cat=.GG");
    run(&folder, "verify a.tree --hard").shows(1, "breaks the rules");
    run(&folder, "verify a.tree --words more.txt").shows(1, "fails on the secret mat");
    run(&folder, "verify cut.tree").shows(1, "line 2: it does not end with a win");
    let folder = folder.with("hard.tree", "cat BGG1 bat GGG2\n    GGG1\n");
    assert_eq!(
        serde_json::from_str::<Value>(&run(&folder, "verify hard.tree --json").output()).unwrap()["hard_mode"],
        true
    );
}

#[test]
fn each_view_has_every_position_down_to_its_depth() {
    let folder = Folder::new().with("a.tree", TREE);
    let lines = [
        "cat  (4 secrets, at most 3 guesses)",
        "├─ ... → dog",
        "└─ .GG → hub  (2 secrets, at most 2 guesses)",
        "   ├─ ..Y → bat",
        "   └─ G.. → hat",
    ];
    assert_eq!(run(&folder, "show a.tree").output().lines().collect::<Vec<_>>(), lines);
    assert_eq!(
        run(&folder, "show a.tree --depth 2").output().lines().collect::<Vec<_>>(),
        lines[..3]
    );
    assert_eq!(run(&folder, "show a.tree --dot").output().matches(" -> ").count(), 4);
    run(&folder, "show a.tree --html a.html --depth 1").output();
    run(&folder, "show a.tree --html a.html").output();
    let page = folder.read("a.html");
    assert_eq!(
        ["<b>hub</b>", "<b>hat</b>", "<script"].map(|part| page.matches(part).count()),
        [2, 1, 0]
    );
    run(&folder, "show a.tree --html a.tree").shows(1, "is an input of this run");
}

#[test]
fn the_codes_of_a_custom_game_stay_text() {
    let game = r#"Game(#{ secrets: ["<b>", "a\"b\\"], score: |guess, secret| "<i>\"" })"#;
    let folder = Folder::new().with("game.rhai", game);
    run(&folder, "solve game.rhai --out s.json").output();
    let page = run(&folder, "show s.json --html").output();
    assert!(page.contains("&lt;b&gt;") && page.contains("<code>&lt;i&gt;&quot;</code>"), "{page}");
    assert!(run(&folder, "show s.json --dot").output().contains(r#"[label="a\"b\\"];"#));
}

#[test]
fn assist_follows_a_strategy_until_the_game_leaves_it() {
    let folder = Folder::new().with("a.tree", TREE);
    let advice = |moves| {
        serde_json::from_str::<Value>(
            &run(&folder, &format!("assist --strategy a.tree --json {moves}")).output(),
        )
        .unwrap()
    };
    assert_eq!(
        (&advice("cat=.GG")["guess"], &advice("wordle cat=.GG")["guesses"][0]["total"]),
        (&json!("hub"), &json!(4))
    );
    run(&folder, "assist --strategy a.tree ant=Y.G").shows(0, "has left the strategy");
    run(&folder, "assist jotto --strategy a.tree").shows(2, "for another game");
}
