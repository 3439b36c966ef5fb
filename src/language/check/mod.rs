//! Finds what is certain to fail in a script and in its modules, without running any of them.
//!
//! Each file goes through the prompt's own parser, after [`repair`] has blanked what does not parse. A session then
//! [declares](Session::declare) the file, so that it knows the file's names as it would after a run. The [`survey`] of
//! all files tells what a value of unknown type could be, and the [`inspector`] goes over each use of a name.

mod file;
mod inspector;
mod repair;
mod survey;

use std::collections::HashSet;
use std::path::Path;

use super::imports::identity_of;
use super::{Session, Source};
pub use file::CheckedFile;
use survey::Survey;

/// The result of checking a script and all the modules that it imports, directly or not.
pub struct Check {
    /// The checked files, of which the first is the script.
    pub files: Vec<CheckedFile>,
}

impl Check {
    /// Checks a script and its modules. `start_session` must give each session a host of its own,
    /// through which modules are read.
    pub fn of(script: &Source, start_session: &dyn Fn() -> Session) -> Self {
        let mut files = vec![CheckedFile::load(script, start_session())];
        let mut seen = HashSet::from([identity_of(Path::new(script.name()))]);
        let mut next = 0;
        while let Some(importer) = files.get(next) {
            let host = importer.session.host().clone();
            let paths: Vec<_> =
                importer.imports.iter().filter_map(|import| import.file.clone()).collect();
            for path in paths.iter().filter(|path| seen.insert(identity_of(path))) {
                // A module that cannot be read is reported at its `import`.
                files.extend(
                    host.read_source(path)
                        .map(|module| CheckedFile::load(&module, start_session())),
                );
            }
            next += 1;
        }
        let survey = Survey::of(&mut files);
        for (index, file) in files.iter_mut().enumerate() {
            inspector::inspect(file, index == 0, &survey);
        }
        Self { files }
    }

    pub fn script(&self) -> &CheckedFile {
        &self.files[0]
    }

    pub fn file_at(&self, path: &Path) -> Option<&CheckedFile> {
        let identity = identity_of(path);
        self.files.iter().find(|file| identity_of(Path::new(file.source.name())) == identity)
    }
}
