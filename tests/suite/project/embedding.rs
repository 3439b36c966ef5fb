//! The public API, as another crate uses it.

use std::cell::RefCell;
use std::io;
use std::rc::Rc;

use guesswork::{
    BigInt, Console, Error, Game, GuessRule, Preset, Session, SolveOptions, Strategy, Value, solve,
};

#[derive(Clone, Default)]
struct Log {
    shown: Rc<RefCell<String>>,
    input: Vec<&'static str>,
}

impl Console for Log {
    fn write(&mut self, text: &str) -> io::Result<()> {
        self.shown.borrow_mut().push_str(text);
        Ok(())
    }

    fn read_line(&mut self, prompt: &str) -> io::Result<Option<String>> {
        self.write(prompt)?;
        Ok(self.input.pop().map(str::to_owned))
    }
}

fn int(value: i64) -> Value {
    Value::Int(value.into())
}

#[test]
fn a_session_keeps_its_variables_and_talks_over_the_callers_console() {
    let log = Log { input: vec!["6"], ..Log::default() };
    let mut session = Session::builder(log.clone()).build();
    session.evaluate(r#"n = prompt("n? ", "no", |s| true).to_i(); puts n * 7"#).unwrap();
    assert_eq!(*log.shown.borrow(), "n? 42\n");
    assert_eq!(session.evaluate("n ** 30"), Ok(Value::Int(BigInt::from(6).pow(30))));
    assert_eq!(
        session.evaluate("(1..2).map { |x| x * n }"),
        Ok(Value::Array(vec![int(6), int(12)]))
    );
    assert_eq!(session.evaluate("Set([1])"), Ok(Value::Other("Set[1]".into())));
    assert_eq!(session.evaluate("exit(3)"), Err(Error::Exit(3)));
    assert_eq!(session.evaluate("Bagels().play()"), Err(Error::Console("end of input".into())));
}

#[test]
fn the_callers_functions_get_copies_and_can_throw() {
    let mut session = Session::builder(Log::default())
        .function("same", |[value]| Ok(value))
        .function("refuse", |[]| Err("not today".to_owned()))
        .build();
    let code = r#"v = [nil, true, 2 ** 70, 0.5, "é", #{ a: [1] }]; same(v) == v && v.same() == v"#;
    assert_eq!(session.evaluate(code), Ok(Value::Bool(true)));
    let caught = session.inspect("said = 0; try { refuse() } catch (error) { said = error } said");
    assert_eq!(caught.unwrap(), r#""not today""#);
}

#[test]
fn runaway_entries_end_and_keep_the_session() {
    let mut session = Session::builder(Log::default()).build();
    let error = session.evaluate("n = 1; fn f(x) { f(x + 1) } f(0)").unwrap_err();
    assert!(error.to_string().contains("nested too deeply"), "{error}");
    session.evaluate("deep = []; for i in 0..3000 { deep = [take(deep)]; } deep").unwrap();
    let interrupt = session.interrupt();
    std::thread::spawn(move || interrupt.raise());
    assert_eq!(session.evaluate("loop {}"), Err(Error::Interrupted));
    assert_eq!(session.evaluate("n"), Ok(int(1)));
}

#[test]
fn a_session_starts_no_process_and_repeats_with_a_seed() {
    let seeded = || Session::builder(Log::default()).seed(7).build();
    assert_eq!(seeded().evaluate("rand(10 ** 12)"), seeded().evaluate("rand(10 ** 12)"));
    assert!(matches!(seeded().evaluate(r#"spawn("true")"#), Err(Error::Script(_))));
}

#[test]
fn a_strategy_is_solved_stored_and_verified() {
    let game = Game::builder(Preset::Bulls).length(2).build().unwrap();
    let solution = solve(&game, &SolveOptions::default()).unwrap();
    assert_eq!((solution.total, solution.lower_bound, solution.is_optimal), (451, 451, true));
    let strategy = Strategy::from_json(&solution.strategy.to_json().unwrap()).unwrap();
    assert_eq!(strategy.game(), game);
    assert_eq!(strategy.verify().unwrap().iter().sum::<u64>(), 90);
    assert_eq!(strategy.guess_after(&["2,0"]), None);
    assert!(matches!(game.score("11", "12"), Err(Error::Code(_))));
}

#[test]
fn higher_or_lower_is_solved_by_halving() {
    let secrets = ["1", "2", "3", "4", "5", "6", "7"];
    let compare = |guess: &str, secret: &str| format!("{:?}", secret.cmp(guess));
    let game = Game::custom(&secrets, &[], GuessRule::Any, compare).unwrap();
    let solution = solve(&game, &SolveOptions::default()).unwrap();
    assert_eq!(solution.strategy.verify().unwrap(), [1, 2, 4]);
    assert_eq!(solution.strategy.guess_after(&["Greater"]).unwrap(), "6");
}

#[test]
fn a_panic_in_a_native_function_is_an_error() {
    let builder = Session::builder(Log::default()).function("fail", |[]| panic!("on purpose"));
    let mut session = builder.build();
    let error = session.evaluate("x = 2; [1].map(|n| fail())").unwrap_err().to_string();
    assert!(error.contains("a built-in operation failed: on purpose"), "{error}");
    assert_eq!(session.evaluate("x + 1"), Ok(int(3)));
}

#[test]
fn an_entry_reaches_files_and_the_environment_only_if_its_host_allows_that() {
    let folder = crate::common::Folder::new().with("a.rhai", "1");
    let path = folder.path("a.rhai");
    let entries = [
        format!("read_file({path:?})"),
        format!("read_lines({path:?})"),
        format!("File.read {path:?}"),
        format!("import {path:?} as a;"),
        format!("append_file({path:?}, ``)"),
        format!("write_file({path:?}, `2`)"),
        "env(`PATH`)".to_owned(),
    ];
    for entry in &entries {
        let error = Session::builder(Log::default()).build().evaluate(entry).unwrap_err();
        assert!(error.to_string().contains("allow_files"), "{entry}: {error}");
    }
    assert_eq!(folder.read("a.rhai"), "1");
    for entry in &entries {
        Session::builder(Log::default()).allow_files().build().evaluate(entry).unwrap();
    }
}
