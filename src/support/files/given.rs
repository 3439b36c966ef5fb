//! In-memory files: the scripts of the web page, and the modules that are built into the command.

use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use encoding_rs::{Encoding, UTF_8};

use super::{Access, FileError, MAX_TEXT_BYTES};

/// A map from paths to the texts of in-memory files. It is cheap to clone.
#[derive(Debug, Clone, Default)]
pub struct GivenFiles(Arc<BTreeMap<PathBuf, String>>);

impl GivenFiles {
    pub fn new<'a>(texts_by_path: impl IntoIterator<Item = (&'a str, &'a str)>) -> Self {
        let entry = |(path, text): (&str, &str)| (simplified(Path::new(path)), text.to_owned());
        Self(Arc::new(texts_by_path.into_iter().map(entry).collect()))
    }

    /// Returns the text given for `path`, or else reads the real file.
    pub fn read(&self, path: &Path, access: &Access) -> Result<String, FileError> {
        self.read_in_encoding(path, access, UTF_8)
    }

    pub fn read_in_encoding(
        &self,
        path: &Path,
        access: &Access,
        encoding: &'static Encoding,
    ) -> Result<String, FileError> {
        if let Some(text) = self.0.get(&simplified(path)) {
            return Ok(text.clone());
        }
        access.check_reading()?;
        super::read_text_within(path, MAX_TEXT_BYTES, encoding)
    }
}

/// Resolves `.` and `..` without the file system, in which these files do not exist.
pub fn simplified(path: &Path) -> PathBuf {
    let mut simple = PathBuf::new();
    for part in path.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir if simple.file_name().is_some() => drop(simple.pop()),
            _ => simple.push(part),
        }
    }
    simple
}
