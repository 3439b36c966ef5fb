//! The assignments that are part of the binary, and their drivers and adapters.

use std::sync::LazyLock;

/// In an assignment, the name of a built-in file starts with this prefix.
pub const BUILT_IN_PREFIX: &str = "builtin:";

macro_rules! files {
    ($($name:literal),* $(,)?) => {
        [$(($name, include_str!(concat!("../../../../scripts/assignments/", $name)))),*]
    };
}

const FILES: [(&str, &str); 20] = files![
    "rhai/bagels.rhai",
    "rhai/hw9.rhai",
    "rhai/jotto1.rhai",
    "rhai/jotto2.rhai",
    "ruby-homework.toml",
    "ruby/bagels.rb",
    "ruby/call.rb",
    "ruby/homework.rb",
    "ruby/jotto1.rb",
    "ruby/jotto2.rb",
    "ruby/seed.rb",
    "java-number-game.toml",
    "java/Adapter.java",
    "java/NaiveSecretKeeper.java",
    "java/SecretFinder.java",
    "java/SecretKeeper.java",
    "java/Seeds.java",
    "java/Similarity.java",
    "java/java.options",
    "java/javac.options",
];

/// Returns the text of a built-in file, given a name such as `builtin:ruby/call.rb`.
pub fn built_in_file(name: &str) -> Option<&'static str> {
    let name = name.strip_prefix(BUILT_IN_PREFIX)?;
    FILES.iter().find(|(known, _)| *known == name).map(|&(_, text)| text)
}

/// The replacements that, applied in order, turn the Ruby homework's assignment into the Rhai homework's. The two have
/// the same parts, messages and points.
const RUBY_TO_RHAI: [(&str, &str); 12] = [
    ("course's homework.", "course's homework, written in Rhai."),
    ("ruby-homework", "rhai-homework"),
    ("Ruby homework", "Rhai homework"),
    ("needs = [\"ruby --version\"]\npackages = [\"ruby\"]\n", ""),
    ("\"homework.rb\" = \"builtin:ruby/homework.rb\"\n", ""),
    ("\"seed.rb\" = \"builtin:ruby/seed.rb\"\n\"call.rb\" = \"builtin:ruby/call.rb\"\n", ""),
    ("ruby --disable-gems call.rb {files}", "guesswork -i hw9.rhai"),
    (" {files}", ""),
    ("ruby --disable-gems", "guesswork"),
    ("builtin:ruby/", "builtin:rhai/"),
    (".rb", ".rhai"),
    ("[\"rb\"]", "[\"rhai\"]"),
];

static RHAI_HOMEWORK: LazyLock<String> = LazyLock::new(|| {
    let ruby = built_in_assignment("ruby-homework").expect("it is built in");
    RUBY_TO_RHAI.iter().fold(ruby.to_owned(), |text, (old, new)| text.replace(old, new))
});

pub fn built_in_assignment(name: &str) -> Option<&'static str> {
    if name == "rhai-homework" {
        return Some(&RHAI_HOMEWORK);
    }
    built_in_file(&format!("{BUILT_IN_PREFIX}{name}.toml"))
}
