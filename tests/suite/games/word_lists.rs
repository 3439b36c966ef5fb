//! Word lists in other alphabets, and in the forms in which they are published.

use crate::common::{Folder, Ran, guesswork};

fn with_list(list: &str, line: &str, input: &str) -> Ran {
    let file = format!("tests/fixtures/lists/{list}");
    guesswork(&[line.split(' ').collect(), vec!["--words", &file]].concat(), input)
}

#[test]
fn a_letter_is_the_same_in_every_case_and_form() {
    for (list, secret, guess, shown) in [
        ("greek.txt", "ΚΗΠΟΣ", "ΣΟΦΙΑ", " Σ  Ο  Φ  Ι  Α  YY..."),
        ("greek.txt", "σοφια", "κηπος", " Κ  Η  Π  Ο  Σ  ...YY"),
        ("turkish-upper.txt", "SINIR", "SİNİR", " S  İ  N  İ  R  G.G.G"),
        ("turkish-lower.txt", "SINIR", "sinir", " S  İ  N  İ  R  G.G.G"),
        ("turkish-lower.txt", "sinir", "SINIR", " S  I  N  I  R  G.G.G"),
        ("german.txt", "GRÜẞE", "gro\u{308}ße", " G  R  Ö  ẞ  E  GG.GG"),
        ("korean-jamo.txt", "하늘", "사람", " .G..."),
    ] {
        with_list(list, &format!("play wordle --picks {secret}"), &format!("{guess}\n{secret}\n"))
            .shows(0, shown)
            .shows(0, "in 2 guesses");
    }
    assert_eq!(with_list("greek.txt", "words", "").output(), "κηπος\nσοφια\n");
    assert_eq!(with_list("turkish-upper.txt", "words", "").output(), "balık\nsinir\nsınır\n");
}

#[test]
fn the_courses_jotto_shows_and_reads_the_same_letters() {
    with_list("turkish-upper.txt", "play jotto --picks sinir", "SINIR\nSİNİR\n")
        .shows(0, "3 jot(s)")
        .shows(0, "in 2 guess(es)");
    with_list("german.txt", "-e Jotto().play2() --picks größe", "y\n").shows(0, "I guess GRÖẞE");
}

#[test]
fn published_forms_are_read_whole() {
    for (list, line, words) in [
        ("one-line.txt", "words", "apple berry crane lemon list mango word"),
        ("hunspell.dic", "words", "lemon ohio river swarm"),
        ("marked.dat", "words", "banjo cider dwell ember"),
        ("source.ts", "words", "abide crane slate"),
        ("latin1.txt", "words --encoding latin1", "kärra smör ångra"),
        ("first-word.txt", "words --skip 0", "about crane slate those words"),
        ("first-word.txt", "words --skip 1", "about crane slate those"),
    ] {
        assert_eq!(with_list(list, line, "").output(), words.replace(' ', "\n") + "\n", "{list}");
    }
}

#[test]
fn a_refusal_names_the_option_that_settles_it() {
    with_list("first-word.txt", "solve wordle", "")
        .shows(1, "--skip 1 leaves it out, and --skip 0 keeps it");
    with_list("latin1.txt", "solve wordle", "").shows(1, "--encoding latin1");
    for (text, column) in [
        ("about,adverb,1\ncrane,noun,2\n", "1"),
        ("Saved today\nde;EN\nKran;crane\netwa;about\n", "en"),
        (r#"{"answers": ["about", "crane"], "guesses": ["aahed"]}"#, "answers"),
        (r#"[{"en": "crane", "de": "Kran"}, {"en": "about", "de": "etwa"}]"#, "en"),
    ] {
        let folder = Folder::new().with("list", text);
        assert_eq!(
            folder.run(&["words", "list", "--column", column], "").output(),
            "about\ncrane\n"
        );
        folder.run(&["words", "list", "--column", "fr"], "").shows(1, "no column \"fr\"");
    }
}

#[test]
fn every_command_says_when_much_of_a_list_is_left_out() {
    let folder = Folder::new()
        .with("odd", "crane\nab0ut\nslate\n")
        .with("plain", "word,n\ncrane,1\nslate,2\n");
    for line in [&["assist", "wordle"][..], &["solve", "jotto"], &["-e", "1"]] {
        folder
            .run(&[line, &["--words", "odd"]].concat(), "")
            .shows(0, "left out: 1 not made of letters");
        assert_eq!(folder.run(&[line, &["--words", "plain"]].concat(), "").stderr, "");
    }
}

#[test]
fn accents_may_be_left_off_where_one_word_fits_or_be_ignored() {
    let folder = Folder::new().with("es.txt", "árbol\nabeja\naroma\ncalló\ncállo\nseñor\nsenos\n");
    let run = |words: &str, input: &str| {
        let words = format!("{words} --words es.txt");
        folder.run(&words.split(' ').collect::<Vec<_>>(), input)
    };
    run("play wordle --picks árbol", "callo\narbol\n")
        .shows(0, "it could be calló or cállo")
        .shows(0, "You found it in 1 guess.");
    run("assist wordle arbol=GG.Y.", "").shows(1, "--ignore-accents");
    run("assist wordle --ignore-accents árbol=GG.Y.", "").shows(0, "1 secret remains: aroma");
    run("assist wordle --ignore-accents senos=GG.G.", "").shows(0, "1 secret remains: señor");
}

#[test]
fn clipped_words_are_known_and_unlikely_ones_are_doubted() {
    let assist = |moves: &[&str]| Folder::new().run(&[&["assist", "wordle"], moves].concat(), "");
    for (word, rotated) in
        [("admin", "dmina"), ("cyber", "yberc"), ("intro", "ntroi"), ("morph", "orphm")]
    {
        let nearly = format!("{}q=GGGG.", &word[..4]);
        let advice = assist(&[&format!("{rotated}=YYYYY"), &nearly]).output();
        assert!(advice.starts_with(&format!("1 secret remains: {word}\nBest")), "{advice}");
    }
    assist(&["mohrq=GGGG."]).shows(0, "remains: mohrs\nOnly very unlikely words remain");
}
