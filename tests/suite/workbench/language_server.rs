//! `guesswork lsp`, over the protocol.

use std::io::BufReader;
use std::process::{Child, ChildStdout, Stdio};

use lsp_server::{Message, Notification, Request};
use serde_json::{Value, json};

use crate::common::Folder;

const LIBRARY: &str = "export const SIZE = 4;\n/// Twice `n`.\nfn double(n) { 2 * n }\nclass Point {\n  fn init(x) { this.x = x }\n  fn shift(by) { this.x += by }\n}\n";

struct Editor {
    folder: Folder,
    server: Child,
    replies: BufReader<ChildStdout>,
}

impl Editor {
    fn start() -> Self {
        let folder = Folder::new().with("my files/lib.rhai", LIBRARY);
        let mut server =
            folder.command(&["lsp"]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let mut editor =
            Self { folder, replies: BufReader::new(server.stdout.take().unwrap()), server };
        assert_eq!(
            editor.request("initialize", json!({"capabilities": {}}))["capabilities"]["hoverProvider"],
            true
        );
        editor.notify("initialized", json!({}));
        editor
    }

    fn uri(&self, name: &str) -> String {
        format!("file://{}my%20files/{name}", self.folder.path("").display())
    }

    fn notify(&mut self, method: &str, parameters: Value) {
        Message::from(Notification::new(method.to_owned(), parameters))
            .write(self.server.stdin.as_mut().unwrap())
            .unwrap();
    }

    fn request(&mut self, method: &str, parameters: Value) -> Value {
        Message::from(Request::new(1.into(), method.to_owned(), parameters))
            .write(self.server.stdin.as_mut().unwrap())
            .unwrap();
        loop {
            if let Message::Response(response) = Message::read(&mut self.replies).unwrap().unwrap()
            {
                return response
                    .response_result
                    .unwrap_or_else(|error| json!({"error": error.code}));
            }
        }
    }

    fn open(&mut self, name: &str, text: &str) {
        self.notify(
            "textDocument/didOpen",
            json!({"textDocument": {"uri": self.uri(name), "text": text}}),
        );
    }

    fn findings(&mut self, name: &str) -> Value {
        loop {
            if let Message::Notification(it) = Message::read(&mut self.replies).unwrap().unwrap()
                && it.params["uri"] == self.uri(name)
            {
                return it.params["diagnostics"].clone();
            }
        }
    }

    /// Asks about the place of `§`, in a file that imports the library in a line of its own.
    fn ask(&mut self, method: &str, marked: &str) -> Value {
        let text = format!("import \"lib\" as lib;\r\n{marked}");
        let before = text.split('§').next().unwrap();
        let position = json!({"line": before.matches('\n').count(), "character": before.rsplit('\n').next().unwrap().encode_utf16().count()});
        self.open("main.rhai", &text.replace('§', ""));
        self.request(
            &format!("textDocument/{method}"),
            json!({"textDocument": {"uri": self.uri("main.rhai")}, "position": position}),
        )
    }
}

fn texts(all: &Value, field: &str) -> Vec<String> {
    all.as_array().unwrap().iter().map(|it| it[field].as_str().unwrap().to_owned()).collect()
}

#[test]
fn findings_follow_the_text_and_that_of_an_unsaved_module() {
    let mut editor = Editor::start();
    editor.open("main.rhai", "import \"lib\" as lib;\r\nputs \"😀é\" + lib::triple(1);");
    let found = editor.findings("main.rhai");
    assert_eq!(
        found[0]["range"],
        json!({"start": {"line": 1, "character": 18}, "end": {"line": 1, "character": 24}})
    );
    assert_eq!((&found[0]["severity"], texts(&found, "message").len()), (&json!(1), 1));
    editor.open("lib.rhai", "fn triple(n) { 3 * n }");
    assert_eq!(editor.findings("main.rhai"), json!([]));
    editor.notify("textDocument/didChange", json!({"textDocument": {"uri": editor.uri("lib.rhai")}, "contentChanges": [{"text": "fn triple(n) { 3 * }"}]}));
    assert!(
        texts(&editor.findings("main.rhai"), "message")[0]
            .starts_with("this module cannot be loaded")
    );
    assert_eq!(editor.request("workspace/unknown", json!({})), json!({"error": -32601}));
    assert_eq!(editor.request("textDocument/hover", json!({})), json!({"error": -32602}));
    editor.request("shutdown", Value::Null);
    editor.notify("exit", Value::Null);
    assert!(editor.server.wait().unwrap().success());
}

#[test]
fn half_typed_code_is_completed() {
    let mut editor = Editor::start();
    for (marked, expected) in [
        ("lib::§", "Point SIZE double"),
        (
            "fn f(guesses) {\n  let guessed = 1;\n  puts(\"😀\", guesse§\n}\nlet guesser = 1;",
            "guessed guesses",
        ),
        ("let p = lib::Point(1);\np.§\nputs 1;", "shift x"),
        ("class A {\n  fn init() { this.n = 1; }\n  fn f() {\n    this.§\n  }\n}", "f n"),
        ("const LIMIT = 1;\nfn f() { LIM§ }", "LIMIT"),
        ("class A {\n  fn init() { this.n = 1; }\n  fn f() {\n    this.§\n}", "f n"),
        ("fn f(point) { point.shif§ }", "shift"),
        ("let word = \"a\";\nword.upc§", "upcase"),
        ("helpe§\nfn helper() { }", "helper"),
        ("// fi§", ""),
    ] {
        assert_eq!(
            texts(&editor.ask("completion", marked)["items"], "label").join(" "),
            expected,
            "{marked}"
        );
    }
    for (marked, label, parameter) in [
        ("fn f(a, b) { }\nf(|x, y| x | y§", "f(a, b)", 0),
        ("lib::double(§", "double(n)", 0),
        ("fn f(a, b) { }\nfn g() { f([1, 2], § }", "f(a, b)", 1),
        ("let p = lib::Point(1); p.shift(§)", "shift(by)", 0),
        ("[1].take(§", "take(items: sequence, count: int)", 1),
    ] {
        let help = editor.ask("signatureHelp", marked);
        assert!(
            texts(&help["signatures"], "label")[0].starts_with(label)
                && help["activeParameter"] == parameter,
            "{marked}: {help}"
        );
    }
}

#[test]
fn a_name_has_its_help_and_its_definition() {
    let mut editor = Editor::start();
    for (marked, help) in [
        ("lib::dou§ble(1)", "Twice `n`."),
        ("f§ib(", "fib(n: int)"),
        ("let a = [1];\nputs §a", "let a = [1];"),
        ("wh§ile", "Repeats"),
    ] {
        let hover = editor.ask("hover", marked);
        assert!(hover["contents"]["value"].as_str().unwrap().contains(help), "{marked}: {hover}");
    }
    for (marked, file, line, character) in [
        ("lib::double§(1)", "lib.rhai", 2, 3),
        ("lib::SI§ZE", "lib.rhai", 0, 13),
        ("l§ib::SIZE", "lib.rhai", 0, 0),
        ("fn f(p) { p.sh§ift(1) }", "lib.rhai", 5, 5),
        ("fn f(p) { p.§x }", "lib.rhai", 4, 20),
        ("let n = 1; fn f(\"\", n) { } fn g(n) { { let n = 2; } §n }", "main.rhai", 1, 32),
        ("fn f() { §K }\nconst K = 1;", "main.rhai", 2, 6),
        ("let f = 1; §f();\nfn f() { }", "main.rhai", 2, 3),
    ] {
        let found = editor.ask("definition", marked);
        let start = json!({"line": line, "character": character});
        assert_eq!(
            (texts(&found, "uri"), &found[0]["range"]["start"]),
            (vec![editor.uri(file)], &start),
            "{marked}"
        );
    }
}

#[test]
fn a_file_has_an_outline_and_colours() {
    let mut editor = Editor::start();
    let outline = editor.ask(
        "documentSymbol",
        "const K = 1;\nfn f() { g( }\nclass A { fn init() { this.n = 1 } }§",
    );
    assert_eq!(
        [texts(&outline, "name"), texts(&outline[2]["children"], "name")],
        [&["K", "f", "A"][..], &["init", "n"]]
    );
    let colours = editor.ask("semanticTokens/full", "/* 😀\n*/ f(1)§");
    let expected = [
        [0, 0, 6, 3, 0],
        [0, 7, 5, 1, 0],
        [0, 6, 2, 3, 0],
        [1, 0, 5, 0, 0],
        [1, 0, 2, 0, 0],
        [0, 3, 1, 4, 0],
        [0, 2, 1, 2, 0],
    ];
    assert_eq!(colours["data"], json!(expected.concat()));
}

#[test]
fn every_request_is_answered_at_every_stage_of_typing() {
    let mut editor = Editor::start();
    let text = "/// é\nclass A extends lib::Point { fn f([a, b]) { `${a}😀` } }\nfor (x, i) in #{k: 'c'} { puts A(x).f(|y| y) }";
    for (end, _) in text.char_indices() {
        for method in [
            "completion",
            "signatureHelp",
            "hover",
            "definition",
            "documentSymbol",
            "semanticTokens/full",
        ] {
            let answer = editor.ask(method, &format!("{}§", &text[..end]));
            assert!(answer.get("error").is_none(), "{method} after {:?}", &text[..end]);
        }
    }
}
