//! A student's code, as their page shows it, and as it is compared with a classmate's.

use std::path::Path;
use std::sync::LazyLock;

use regex_lite::Regex;
use serde::{Deserialize, Serialize};

use crate::support::digest::digest;
use crate::support::files::has_extension;

/// A submission's code is kept up to this size, which is about 6,000 lines.
const MAX_BYTES: usize = 200_000;
/// Shorter programs are often the same by chance.
const MIN_TOKENS: usize = 30;

/// In languages with these extensions a comment starts with `#`. In all others it starts with `//` or `/*`.
const HASH_COMMENT_EXTENSIONS: [&str; 6] = ["py", "rb", "sh", "pl", "r", "jl"];

/// These keywords are common to most languages. When code is compared, every other word counts as a name.
const KEYWORDS: [&str; 19] = [
    "and", "break", "case", "class", "continue", "def", "elif", "else", "elsif", "fn", "for", "if",
    "in", "not", "or", "return", "unless", "until", "while",
];

static HASH_TOKENS: LazyLock<Regex> = LazyLock::new(|| {
    tokens_with(r#"#.*|(?ms:^=begin.*?(?:^=end|\z))|(?s:""".*?(?:"""|\z)|'''.*?(?:'''|\z))"#)
});
static SLASH_TOKENS: LazyLock<Regex> = LazyLock::new(|| tokens_with(r"//.*|(?s:/\*.*?(?:\*/|\z))"));
static INTERPOLATION: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\{[^{}]*\}").expect("the pattern is valid"));

/// Makes a pattern that matches a comment, a string, a word or any other character. An unclosed string or comment ends
/// with its line or file, which keeps the matching time linear.
fn tokens_with(comment: &str) -> Regex {
    let string = r#""(?:[^"\\\n]|\\.)*"?|'(?:[^'\\\n]|\\.)*'?|`[^`\n]*`?"#;
    let pattern = format!(r"({comment})|({string})|([\w\x80-\x{{10FFFF}}]+)|[^\s;]");
    Regex::new(&pattern).expect("the pattern is valid")
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct SourceFile {
    pub name: String,
    pub text: String,
    /// Whether the file is longer than `text`, which was cut at the size limit.
    pub is_cut: bool,
    /// A digest that ignores comments, spacing and names, for finding copies. It is `None` for a very short file, and
    /// for one that the assignment does not name.
    pub shape: Option<u64>,
}

/// Collects the code of one submission, within the limit.
#[derive(Debug, Default)]
pub struct Sources {
    pub files: Vec<SourceFile>,
    bytes: usize,
}

impl Sources {
    /// Adds a file, unless it is binary or the size limit has been reached. `is_expected` says
    /// whether the assignment names the file.
    pub fn add(&mut self, name: &Path, text: impl FnOnce() -> String, is_expected: bool) {
        if self.bytes >= MAX_BYTES {
            return;
        }
        let whole = text().replace("\r\n", "\n");
        if whole.contains('\0') {
            return;
        }
        let text = whole[..whole.floor_char_boundary(MAX_BYTES - self.bytes)].to_owned();
        let shape = if is_expected { shape_of(name, &text) } else { None };
        self.bytes += whole.len();
        let is_cut = text.len() < whole.len();
        self.files.push(SourceFile { name: name.display().to_string(), text, is_cut, shape });
    }
}

fn shape_of(name: &Path, text: &str) -> Option<u64> {
    let has_hash_comments = HASH_COMMENT_EXTENSIONS.iter().any(|it| has_extension(name, it));
    let pattern = if has_hash_comments { &HASH_TOKENS } else { &SLASH_TOKENS };
    let mut tokens: Vec<String> = Vec::new();
    for found in pattern.captures_iter(text) {
        let token = &found[0];
        let [is_comment, is_string, is_word] = [1, 2, 3].map(|group| found.get(group).is_some());
        let is_number = token.starts_with(|first: char| first.is_ascii_digit());
        if is_string {
            // A name may be inside a string too, as in f"{guess}".
            let plain = INTERPOLATION.replace_all(token.trim_matches(['"', '\'', '`']), "");
            tokens.push(plain.split_whitespace().collect());
        } else if is_word && !is_number && !KEYWORDS.contains(&token) {
            tokens.push("name".to_owned());
        } else if !is_comment {
            tokens.push(token.to_owned());
        }
    }
    if tokens.len() < MIN_TOKENS { None } else { Some(digest(&[tokens.join("\n").as_bytes()])) }
}

#[cfg(test)]
mod tests {
    use super::*;

    const PYTHON: &str = "def show(word, tried):\n    return ' '.join(c if c in tried else '_' for c in word)\n\
                          print(f'{show(w, t)} # {lives // 2}', 6)\n";
    const JAVA: &str =
        "int fib(int n) { int a = 0, b = 1; while (n-- > 0) { b += a; a = b - a; } return a; }";

    #[test]
    fn comments_spacing_and_names_leave_the_shape_as_it_is() {
        for (name, code, old, new, is_same) in [
            ("a.py", PYTHON, "show", "göster", true),
            ("a.py", PYTHON, "'", "\"", true),
            ("a.py", PYTHON, ":\n", " :  # It's mine.\n\n    '''Shows\n it.'''\n", true),
            ("a.py", PYTHON, "c in tried", "c not in tried", false),
            ("a.py", PYTHON, "'_'", "'-'", false),
            ("a.py", PYTHON, "6", "7", false),
            ("a.rb", PYTHON, "print", "=begin\nx = 1\n=end\nprint", true),
            ("A.java", JAVA, "{", "\n/* a \" b\n */ { // c\n", true),
            ("A.java", JAVA, "while", "if", false),
            ("A.java", JAVA, "b - a", "b + a", false),
        ] {
            let [one, other] =
                [code, &code.replace(old, new)].map(|it| shape_of(name.as_ref(), it).unwrap());
            assert_eq!(one == other, is_same, "{new}");
        }
        assert_eq!(shape_of("a.py".as_ref(), "print(42)"), None);
    }

    #[test]
    fn code_is_kept_up_to_the_limit() {
        let mut sources = Sources::default();
        sources.add("a.jar".as_ref(), || "PK\0".to_owned(), true);
        sources.add("a.c".as_ref(), || "/* é".repeat(MAX_BYTES), true);
        sources.add("b.c".as_ref(), || unreachable!("it is past the limit"), false);
        assert!(
            matches!(&sources.files[..], [only] if only.is_cut && only.text.len() <= MAX_BYTES)
        );
    }
}
