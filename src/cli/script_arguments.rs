//! Separates a script's arguments from guesswork's own, when there is no `--` between them.

use std::ffi::{OsStr, OsString};

use clap::{Arg, Command};

const PASS_ALL: &str = "--script";
const ADDED_BY_CLAP: [&str; 4] = ["-h", "--help", "-V", "--version"];
/// The ids of the options that replace a script or say how to read it. After a script's name, they are passed to the
/// script.
const INSTEAD_OF_A_SCRIPT: [&str; 4] = ["code", "program", "passes_all", "ruby"];

/// Returns the command line with all of the script's arguments moved after a `--`.
pub fn separate(arguments: Vec<OsString>, root: &Command) -> Vec<OsString> {
    let (mut command, mut files_before_script) = (root, 0);
    let (mut own, mut rest) = (Vec::new(), arguments.into_iter());
    loop {
        let Some(word) = rest.next() else { return own };
        own.push(word.clone());
        let subcommand = command.find_subcommand(&word);
        if word == "--" || subcommand.is_some_and(|found| found.get_name() != "record") {
            return own.into_iter().chain(rest).collect();
        } else if let Some(record) = subcommand {
            (command, files_before_script) = (record, 1);
        } else if word.as_encoded_bytes().starts_with(b"-") && word != "-" {
            own.extend(rest.by_ref().take(values_after(&word, [command, root])));
        } else if files_before_script > 0 {
            files_before_script -= 1;
        } else {
            break;
        }
    }
    let mut scripts = Vec::new();
    let passes_all = own.iter().any(|word| word == PASS_ALL);
    while !passes_all && let Some(word) = rest.next().filter(|word| word != "--") {
        let is_own = |option: &Arg| !INSTEAD_OF_A_SCRIPT.contains(&option.get_id().as_str());
        if option_named(&word, [command, root]).is_some_and(is_own)
            || ADDED_BY_CLAP.iter().any(|it| word == *it)
        {
            let values = values_after(&word, [command, root]);
            own.extend([word].into_iter().chain(rest.by_ref().take(values)));
        } else {
            scripts.push(word);
        }
    }
    own.into_iter().chain(["--".into()]).chain(scripts).chain(rest).collect()
}

fn option_named<'a>(word: &OsStr, commands: [&'a Command; 2]) -> Option<&'a Arg> {
    let name = word.to_str()?.split('=').next()?;
    commands.into_iter().flat_map(Command::get_arguments).find(|option| {
        option.get_long().is_some_and(|long| name.strip_prefix("--") == Some(long))
            || option.get_short().is_some_and(|short| name == format!("-{short}"))
    })
}

/// Returns how many of the next words are the value of this option.
fn values_after(word: &OsStr, commands: [&Command; 2]) -> usize {
    // Of several short options in one word, as in `-ie`, only the last can take the next word.
    let last_of_several =
        word.to_str().and_then(|word| word.strip_prefix("-i")).map(|rest| format!("-{rest}"));
    let option =
        option_named(word, commands).or_else(|| option_named(last_of_several?.as_ref(), commands));
    let has_value = word.as_encoded_bytes().contains(&b'=');
    usize::from(!has_value && option.is_some_and(|option| option.get_action().takes_values()))
}
