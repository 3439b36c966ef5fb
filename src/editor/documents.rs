//! The files that an editor has open, and the check of each.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

use crate::language::check::Check;
use crate::language::{Session, Source};
use crate::support::files::{GivenFiles, simplified};

const ESCAPED_IN_PATHS: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'-').remove(b'.').remove(b'_').remove(b'~');

/// The name that an editor has for a file.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, serde::Deserialize)]
pub struct Uri(String);

impl Uri {
    /// Returns the path of the file. A URI that does not start with `file://` is kept whole, so such a document imports
    /// from the current folder.
    fn path(&self) -> String {
        let path = self.0.strip_prefix("file://").unwrap_or(&self.0);
        let path = percent_decode_str(path).decode_utf8_lossy();
        if cfg!(windows) { path.trim_start_matches('/').to_owned() } else { path.into_owned() }
    }
}

struct Document {
    text: String,
    /// The check is `None` until it is needed, and again after a change.
    check: Option<Rc<Check>>,
    is_published: bool,
}

pub struct Documents<'a> {
    start_session: &'a dyn Fn() -> Session,
    open: BTreeMap<Uri, Document>,
}

impl<'a> Documents<'a> {
    pub fn new(start_session: &'a dyn Fn() -> Session) -> Self {
        Self { start_session, open: BTreeMap::new() }
    }

    /// Opens or changes a document, or closes it if there is no `text`.
    pub fn set(&mut self, uri: &Uri, text: Option<String>) {
        if self.open.get(uri).map(|document| &document.text) == text.as_ref() {
            return;
        }
        match text {
            Some(text) => {
                self.open.insert(uri.clone(), Document { text, check: None, is_published: false })
            }
            None => self.open.remove(uri),
        };
        self.discard_checks_of_importers();
    }

    /// Discards the check of each document that has an import, since the imported file may have
    /// changed or been created.
    pub fn discard_checks_of_importers(&mut self) {
        for document in self.open.values_mut() {
            if document.check.as_ref().is_some_and(|check| !check.script().imports.is_empty()) {
                (document.check, document.is_published) = (None, false);
            }
        }
    }

    /// Returns the check of a document, or `None` if the document is not open. An imported module that is open is read
    /// from the editor's text, which may be unsaved.
    pub fn check(&mut self, uri: &Uri) -> Option<Rc<Check>> {
        let document = self.open.get(uri)?;
        if document.check.is_none() {
            let paths: Vec<String> = self.open.keys().map(Uri::path).collect();
            let texts = self.open.values().map(|document| document.text.as_str());
            let unsaved = GivenFiles::new(paths.iter().map(String::as_str).zip(texts));
            let start_session = || {
                let session = (self.start_session)();
                session.host().given_files.replace(unsaved.clone());
                session
            };
            let check = Check::of(&Source::new(&uri.path(), &document.text), &start_session);
            self.open.get_mut(uri)?.check = Some(check.into());
        }
        self.open[uri].check.clone()
    }

    /// Returns a document whose findings the editor does not have yet, and counts them as published.
    pub fn next_to_publish(&mut self) -> Option<Uri> {
        let (uri, document) = self.open.iter_mut().find(|(_, document)| !document.is_published)?;
        document.is_published = true;
        Some(uri.clone())
    }

    /// Returns the URI of a source. For an open file it is the URI that the editor sent, since editors differ in which
    /// characters they escape.
    pub fn uri_of(&self, source: &Source) -> Uri {
        let path: PathBuf = simplified(Path::new(source.name()));
        if let Some(open) = self.open.keys().find(|uri| simplified(Path::new(&uri.path())) == path)
        {
            return open.clone();
        }
        let path = std::path::absolute(&path)
            .unwrap_or(path)
            .to_string_lossy()
            .replace(std::path::MAIN_SEPARATOR, "/");
        Uri(format!(
            "file:///{}",
            utf8_percent_encode(path.trim_start_matches('/'), ESCAPED_IN_PATHS)
        ))
    }
}
