//! Splits a command line into words, as a shell does.

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum BadCommand {
    #[error("the command is empty")]
    Empty,
    #[error("the command has an unclosed quote")]
    Quoting,
    #[error("no shell runs the command, so it cannot use {0}; write sh -c '...' to have one")]
    Shell(String),
}

/// Splits a line into words as a shell would, but refuses what only a shell could do.
pub fn split_command(line: &str) -> Result<Vec<String>, BadCommand> {
    let words = shlex::split(line).ok_or(BadCommand::Quoting)?;
    let is_operator = |word: &&String| {
        matches!(word.as_str(), "|" | "<" | ">" | ">>" | "&&" | "||" | ";" | "2>&1")
            && is_unquoted(word, line)
    };
    match words.iter().find(is_operator) {
        Some(operator) => Err(BadCommand::Shell(operator.clone())),
        None => Ok(words),
    }
}

fn is_unquoted(word: &str, line: &str) -> bool {
    line.match_indices(word).any(|(at, _)| {
        let (before, after) = (&line[..at], &line[at + word.len()..]);
        before.ends_with(' ')
            && (after.is_empty() || after.starts_with(' '))
            && shlex::split(before).is_some()
    })
}
