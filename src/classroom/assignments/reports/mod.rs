//! A class's marks for a terminal, for other programs, and as a folder of pages with a gradebook.

mod data;
mod out_folder;
mod own_pages;
mod pages;
mod text;

use super::marks::{MarkedCheck, MarkedPart};
pub use out_folder::OutFolder;

/// Groups neighbouring checks that fail with the same evidence, as all do after a failed build, so that
/// the evidence is shown once, under the first.
fn with_one_cause(part: &MarkedPart) -> impl Iterator<Item = &[MarkedCheck]> {
    part.checks.chunk_by(|one, next| !one.check.has_passed && one.check.output == next.check.output)
}

/// This is shown in place of the evidence under the later checks of such a group.
const SAME_CAUSE: &str = "For the same reason.";
