//! Averages, tables, CSV files and plots.

use crate::common::{Folder, ROOT, check, check_errors};

#[test]
fn averages_take_any_numbers() {
    check(&[
        ("[(1..=4).mean(), [0.5, 1].mean(), [10 ** 30, 10 ** 30].mean()]", "[2.5, 0.75, 1e30]"),
        ("[[2.5, 1, 10 ** 30].median(), [\"a\", \"bcd\"].median(|it| it.len())]", "[2.5, 2.0]"),
    ]);
    check_errors(&[
        ("[].mean()", "no items"),
        ("[].median()", "no items"),
        ("[\"1\"].mean()", "found string"),
        ("[1, nil].median()", "found nil"),
    ]);
}

#[test]
fn a_table_takes_every_kind_of_row() {
    check(&[
        (
            "output_of(|| table([#{b: \"日本\", a: 1.5}, #{a: -10.25, c: true}]))",
            r#""     a  b     c\n  1.50  日本\n-10.25        true\n""#,
        ),
        (
            "output_of(|| table([[\"x\", 1], [\"y\\nz\"]], [\"name\", \"n\"]))",
            r#""name  n\nx     1\ny\\nz\n""#,
        ),
        ("output_of(|| table([\"a\", \"a\"].tally()))", r#""a  2\n""#),
        (
            "class P { fn init() { this.y = 1; this.x = 2 } } output_of(|| table([P()]))",
            r#""y  x\n1  2\n""#,
        ),
        ("output_of(|| table([]))", r#""""#),
    ]);
    check_errors(&[
        ("table([#{name: 1}], [\"nmae\"])", "did you mean \"name\""),
        ("table([[1, 2]], [\"a\"])", "a row has 2 cells"),
        ("table([1])", "as a row"),
    ]);
}

#[test]
fn a_csv_file_reads_the_same_however_it_was_saved() {
    let utf16: Vec<u8> = "\u{feff}name\tn\r\nZoë, \"Z\"\t007\r\n"
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    let files: [&[u8]; 6] = [
        "name,n\n\"Zoë, \"\"Z\"\"\",007".as_bytes(),
        "\u{feff}name;n;;\r\n;;;\r\n\"Zoë, \"\"Z\"\"\";007;;\r\n".as_bytes(),
        "sep=;\r\nname;n\r\n\"Zoë, \"\"Z\"\"\";007\r\n".as_bytes(),
        "name, n\r\"Zoë, \"\"Z\"\"\",007\r\r".as_bytes(),
        "\nname;n\n\"Zoë, \"\"Z\"\"\";007\n".as_bytes(),
        &utf16,
    ];
    for bytes in files {
        let shown =
            Folder::new().with("a.csv", bytes).run(&["-e", "read_csv(\"a.csv\")"], "").output();
        assert_eq!(shown, "[#{\"n\": \"007\", \"name\": \"Zoë, \\\"Z\\\"\"}]\n");
    }
    let folder = Folder::new()
        .with("ansi.csv", b"name\nZo\xeb\n")
        .with("open.csv", "a\n1\n\"2\n3\n")
        .with("twice.csv", "a,a\n1,2")
        .with("long.csv", "a\n1,5");
    folder.run(&["-e", "read_csv(\"ansi.csv\")"], "").shows(1, "name its encoding");
    folder.run(&["-e", "read_csv(\"ansi.csv\", \"windows-1252\")"], "").shows(0, "Zoë");
    folder.run(&["-e", "read_csv(\"twice.csv\")"], "").shows(1, "two columns have the name \"a\"");
    folder
        .run(&["-e", "read_csv(\"open.csv\")"], "")
        .shows(1, "row 3 has a quote that is never closed");
    folder.run(&["-e", "read_csv(\"long.csv\")"], "").shows(1, "row 2 has \"5\" in column 2");
}

#[test]
fn written_text_stays_text_and_reads_back() {
    let folder = Folder::new();
    let code = r#"rows = ["=1+1", "-2+3", "@x", "-5", "a,\"b\"\nc", "'plain"].map(|it| #{text: it}); write_csv("a.csv", rows); read_csv("a.csv") == rows"#;
    assert_eq!(folder.run(&["-e", code], "").output(), "true\n");
    assert_eq!(folder.read("a.csv"), "text\n'=1+1\n'-2+3\n'@x\n-5\n\"a,\"\"b\"\"\nc\"\n'plain\n");
}

#[test]
fn a_name_with_a_semicolon_reads_back() {
    let code = r#"[[#{"a;b": "1"}], [#{"a;b;c": "1;2;3", n: "2"}]].all(|rows| { write_csv("a.csv", rows); read_csv("a.csv") == rows })"#;
    assert_eq!(Folder::new().run(&["-e", code], "").output(), "true\n");
}

#[test]
fn a_plot_puts_its_points_at_their_ticks() {
    let shown = Folder::new()
        .run(&["-e", "plot([[10, 0], [20, 1], [12, 0.6]], #{style: \"points\"})"], "")
        .output();
    let lines: Vec<&str> = shown.lines().collect();
    let marks: Vec<(&str, usize)> =
        lines.iter().filter_map(|line| Some((&line[..3], line.find('*')?))).collect();
    let column_of = |label: &str| lines.last().unwrap().find(label).unwrap() + 1;
    assert_eq!(
        marks,
        [("1.0", column_of("20")), ("0.6", column_of("12")), ("0.0", column_of("10"))],
        "{shown}"
    );
    check_errors(&[
        ("plot([])", "nothing to plot"),
        ("plot([1, 1e308 * 10.0])", "finite"),
        ("plot((1..))", "end"),
        ("plot(#{a: 1})", "histogram"),
        ("plot([1], #{colour: \"red\"})", "no option `colour`"),
        ("plot([1], #{file: \"study.rhai\"})", "must end in .svg"),
    ]);
}

#[test]
fn the_study_writes_its_files_and_captions_stay_text() {
    let folder = Folder::new();
    folder.run(&[&format!("{ROOT}/scripts/examples/study/study.rhai"), "out"], "").output();
    assert!(folder.read("out.csv").starts_with("strategy,mean,median,worst\nfirst candidate,5.76"));
    assert_eq!(folder.read("out.svg").matches("<polyline").count(), 3);
    folder
        .run(&["-e", "plot(#{\"<b>&\": [1]}, #{title: \"</text><script>\", file: \"a.svg\"})"], "")
        .output();
    let svg = folder.read("a.svg");
    assert!(svg.contains(">&lt;b&gt;&amp;<") && !svg.contains("<script"), "{svg}");
}
