//! The options that all subcommands share.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use encoding_rs::Encoding;

#[derive(Debug, Clone, Default, clap::Args)]
#[command(next_help_heading = "Chance, words and memory")]
pub struct Settings {
    /// Make the same random choices on every run
    #[arg(long, global = true, value_name = "N")]
    pub seed: Option<u64>,
    /// Fix the games' next random choices: a secret, or the computer's guess
    #[arg(long, global = true, value_name = "A,B,...", value_delimiter = ',')]
    pub picks: Vec<String>,
    /// Play with these words instead of the built-in lists
    #[arg(long, global = true, value_name = "FILE")]
    pub words: Option<PathBuf>,
    /// In a word list, read this column or JSON field: its name, or its number from 1
    #[arg(long, global = true, value_name = "NAME")]
    pub column: Option<String>,
    /// In a word list, leave out the first N lines, and take no other for a title
    #[arg(long, global = true, value_name = "N")]
    pub skip: Option<usize>,
    /// Read a word list in this encoding, such as latin1 or windows-1251 [default: UTF-8]
    #[arg(long, global = true, value_name = "NAME", value_parser = parse_encoding)]
    pub encoding: Option<&'static Encoding>,
    /// Stop a script or an entry that takes more than MIB mebibytes [default: 2048]
    #[arg(long, global = true, value_name = "MIB")]
    pub max_memory: Option<NonZeroUsize>,
    /// Run scripts in Rhai's own evaluator alone, which is much slower and means the same
    #[arg(long, global = true)]
    pub no_fast_path: bool,
}

impl Settings {
    /// Returns the options for reading a word list, as words of a command line.
    pub fn list_options(&self) -> Vec<String> {
        let options = [
            ("--column", self.column.clone()),
            ("--skip", self.skip.map(|lines| lines.to_string())),
            ("--encoding", self.encoding.map(|encoding| encoding.name().to_owned())),
        ];
        options
            .into_iter()
            .filter_map(|(name, value)| Some([name.to_owned(), value?]))
            .flatten()
            .collect()
    }
}

fn parse_encoding(name: &str) -> Result<&'static Encoding, &'static str> {
    let found = Encoding::for_label_no_replacement(name.as_bytes());
    found.ok_or("expected the name of an encoding, such as latin1, iso-8859-2 or windows-1251")
}
