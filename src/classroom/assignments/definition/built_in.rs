//! The assignments that are part of the binary, and their drivers and adapters.

/// In an assignment, the name of a built-in file starts with this prefix.
pub const BUILT_IN_PREFIX: &str = "builtin:";

macro_rules! files {
    ($($name:literal),* $(,)?) => {
        [$(($name, include_str!(concat!("../../../../scripts/assignments/", $name)))),*]
    };
}

const FILES: [(&str, &str); 16] = files![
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

pub fn built_in_assignment(name: &str) -> Option<&'static str> {
    built_in_file(&format!("{BUILT_IN_PREFIX}{name}.toml"))
}
