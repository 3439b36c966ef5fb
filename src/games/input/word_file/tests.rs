use proptest::prelude::*;

use super::*;
use crate::support::testing::seeded;

const FEW: [&str; 3] = ["crane", "about", "slate"];
const MANY: &str = "crane about slate those hello world piano jumpy vivid quart zebra light mango night ocean \
                    proud queen river sugar tiger uncle voice water young";

fn parse(text: &str) -> Result<WordFile, BadWordFile> {
    WordFile::parse(text, &ListOptions::default())
}

fn words(text: &str) -> Vec<String> {
    parse(text).unwrap_or_else(|error| panic!("{error}\n{text}")).words.words().to_vec()
}

/// Writes `header`, then each word through `row`, whose `#` is its rank.
fn file(header: &str, row: &str, words: &[&str]) -> String {
    let rows = words
        .iter()
        .enumerate()
        .map(|(rank, word)| row.replace('#', &rank.to_string()).replace('@', word));
    [header.to_owned(), rows.collect()].concat()
}

#[test]
fn published_forms_give_the_same_words_as_a_clean_list() {
    let forms = [
        ("", "@\r\n"),
        ("", "@\r"),
        ("\n# words here\n", "  @  \n\n"),
        ("", "@ "),
        ("", "@, "),
        ("", "\"@\",\n"),
        ("", "'@', "),
        ("", "@ 1,23#\n"),
        ("", "@\t#\n"),
        ("", "#. @\n"),
        ("", "- @\n"),
        ("word\n", "@\n"),
        ("Nouns\n-----\n", "@\n"),
        ("Great Words\n", "@\n"),
        ("Five letter words\n", "@\n"),
        ("Five-letter words, 2024 edition\n\n", "@\n"),
        ("Five letter words\n", "@ "),
        ("my words:\n", "@,"),
        ("word count\n", "@ #\n"),
        ("Top 100 words\n", "@ #\n"),
        ("entry,count\n", "@,#\n"),
        ("token;share\n", "@;0,#\n"),
        ("rank,word,class\n", "#,@,noun\n"),
        ("#,word,class\n", "1,@,noun\n"),
        ("word,class\n", "@,noun\n"),
        ("word,meaning\n", "@,\"one thing,\nor other\"\n"),
        ("", "@\tsome other thing\n"),
        ("My list,,\nSaved 2024-01-02,,\n,,\nWord,Count,Day\n", "@,#,\n"),
        ("sep=;\nword;count\n", "@;#\n"),
        ("| word | count |\n|---|---|\n", "| @ | # |\n"),
        ("", "{\"word\": \"@\", \"class\": \"noun\"}\n"),
    ];
    for list in [FEW.to_vec(), MANY.split_whitespace().collect()] {
        let clean = words(&list.join("\n"));
        assert_eq!(clean.len(), list.len());
        assert_eq!(words(&file("Animals\n", "@\n", &list)), clean);
        assert_eq!(words(&file("Words\n", "@\n", &list)), clean);
        for (header, row) in forms {
            let text = file(header, row, &list);
            assert_eq!(words(&text), clean, "{text}");
            assert_eq!(
                words(&text.to_uppercase().replace("WORD\"", "word\"")),
                clean,
                "{}",
                text.to_uppercase()
            );
        }
    }
}

#[test]
fn json_is_read_wherever_its_one_list_is() {
    for text in [
        r#"["crane", "about"]"#,
        "// A remark\n[\"crane\", \"about\"]",
        r#"{"description": "Words", "commonWords": ["about", "CRANE"]}"#,
        r#"{"data": {"list": [["about", 3], ["crane", 1]]}}"#,
        r#"{"tags": ["plain"], "words": [{"word": "about", "class": "adverb"}, {"word": "crane"}]}"#,
        r#"{"about": 3, "crane": 1}"#,
        r#"{"title": "Counts", "words": {"about": 3, "crane": 1}}"#,
    ] {
        assert_eq!(words(text), ["about", "crane"], "{text}");
    }
}

#[test]
fn a_title_is_found_above_words_of_many_lengths() {
    let sorted = "an\nbeetle\ncat\ndromedary\n";
    for title in
        ["words\n", "ANSWERS\n", "Wordle answers\n", "Spelling bee\n\n", "5-letter words\n"]
    {
        assert_eq!(words(&format!("{title}{sorted}")), words(sorted), "{title}");
    }
}

#[test]
fn a_first_word_that_could_be_a_title_is_kept_or_refused() {
    for first in ["words", "lists", "title", "entry", "guess", "jotto"] {
        for row in ["@\n", "@ ", "#,@\n", "@\t#\n", "#. @\n", "@,@\n"] {
            for rest in [vec!["about", "crane", "slate"], MANY.split_whitespace().collect()] {
                let text = file("", row, &[&[first], &rest[..]].concat());
                assert!(
                    parse(&text).ok().is_none_or(|file| file
                        .words
                        .words()
                        .iter()
                        .any(|it| it == first)),
                    "{text}"
                );
            }
        }
    }
}

#[test]
fn first_words_that_are_words_stay() {
    assert_eq!(words("words\nworld\nworth\n"), ["words", "world", "worth"]);
    assert_eq!(words("Crane\nslate\nabout\n"), ["about", "crane", "slate"]);
    assert_eq!(
        words("CRANE slate,  about\n\nthose # note\nhello\n"),
        ["about", "crane", "hello", "slate", "those"]
    );
    assert_eq!(words("cat\nhorse\nmouse\n"), ["cat", "horse", "mouse"]);
    assert_eq!(words("cat, horse\ndog, zebra\n"), ["cat", "dog", "horse", "zebra"]);
    assert_eq!(words("words world\nabout crane\n"), ["about", "crane", "words", "world"]);
}

#[test]
fn letters_of_any_alphabet_count_and_other_entries_are_skipped() {
    let file = parse("SEÑOR\nsen\u{303}or\nслово\ndon't\n*****\nc#\nनमस्ते\n").unwrap();
    assert_eq!(file.words.of_length(5).collect::<Vec<_>>(), ["señor", "слово"]);
    assert_eq!((file.words.words().len(), file.duplicates, file.skipped), (3, 1, 3));

    assert_eq!(words("word,count\nabout,1\ncrane,2\nTotal,3\n"), ["about", "crane"]);
    assert_eq!(words("word,count\nabout,1\ntotal,3\n"), ["about", "total"]);
    let with_footer = format!("{}\nice cream\nTotal: 24 words\n", MANY.replace(' ', "\n"));
    assert_eq!(words(&with_footer).len(), 24);
}

#[test]
fn an_ambiguous_file_names_its_cause() {
    let fault = |text: &str| parse(text).unwrap_err().to_string();
    assert!(
        fault("guess\nslate\nabout\nthose\n").starts_with("line 1, \"guess\", could be a title")
    );
    assert!(fault("about,adverb,1\ncat,noun,2\n").starts_with("columns 1 and 2"));
    assert!(fault(r#"{"answers": ["about"], "guesses": ["aahed"]}"#).contains("answers, guesses"));
    assert!(fault(r#"[{"en": "cat", "de": "katze"}]"#).contains("de, en"));
    assert!(fault("[\"about\",").contains("line 1"));
    assert_eq!(fault("word,count,day\n"), "it has no words");
    assert_eq!(fault("# nothing\n123\n"), "it has no words");
}

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn any_text_gives_only_words_or_an_error(text in r##"(word|Ab|é|[ \n\r,;\t"#:1\[\]{}-]){0,30}"##) {
        if let Ok(file) = parse(&text) {
            prop_assert!(file.words.words().iter().all(|word| is_word(word) && *word == word.to_lowercase()));
        }
    }

    #[test]
    fn a_clean_list_is_read_whole(list in prop::collection::vec("[a-f]{2,6}", 1..40), separator in "\n| |,|, ") {
        let expected: WordList = list.iter().collect();
        prop_assert_eq!(words(&list.join(&separator)), expected.words());
    }
}

#[test]
fn a_first_row_without_its_count_is_no_header() {
    let rows = "berry,95\ncider,40\ndance,12\n";
    for top in [
        "word,count\napple,n/a\n",
        "word,count\napple,unknown\n",
        "word,count\napple,\n",
        "apple,n/a\n",
    ] {
        assert_eq!(words(&format!("{top}{rows}")), ["apple", "berry", "cider", "dance"], "{top}");
    }
}

#[test]
fn the_names_of_fields_in_source_code_are_never_words() {
    for entry in [r#"{ "word": "plant", "index": 1 }"#, "{ word: 'plant', hint: 'green' }"] {
        let code = format!("const days = [\n  {entry},\n  {entry}\n];\n");
        assert_eq!(parse(&code).unwrap_err(), BadWordFile::FieldsInCode);
    }
    assert_eq!(words("const WORDS: string[] = [\n'plant', 'river'\n];"), ["plant", "river"]);
}

#[test]
fn a_mark_after_a_word_is_dropped() {
    assert_eq!(words("aback\nabase+\nabate*\nabbey%\nc++\n"), ["aback", "abase", "abate", "abbey"]);
}
