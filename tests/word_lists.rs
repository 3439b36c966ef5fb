//! Word lists in other alphabets, and in the forms in which they are published.

mod common;

use common::{Ran, guesswork};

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
