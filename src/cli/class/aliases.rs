//! Reads the file of `--aliases`, which has a name and its alias on each line.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use crate::cli::Failure;
use crate::support::files;
use crate::support::table::read_rows;

pub struct Aliases {
    path: PathBuf,
    by_name: HashMap<String, String>,
}

impl Aliases {
    pub fn read(path: &Path) -> Result<Self, Failure> {
        let (rows, _) = read_rows(&files::read_text(path)?);
        let mut by_name = HashMap::new();
        for row in rows {
            if let [name, alias, ..] = &row[..]
                && !alias.trim().is_empty()
            {
                by_name.insert(name.trim().to_owned(), alias.trim().to_owned());
            }
        }
        Ok(Self { path: path.to_owned(), by_name })
    }

    /// Returns the alias for `name`. A missing alias is an error, since the file is meant to keep real names hidden.
    pub fn of(&self, name: &str) -> Result<String, Failure> {
        self.by_name.get(name).cloned().ok_or_else(|| {
            Failure::new(format!(
                "{} has no alias for {name}; each line is a name, a comma and an alias",
                self.path.display()
            ))
        })
    }
}
