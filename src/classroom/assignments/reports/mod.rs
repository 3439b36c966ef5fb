//! A class's marks for a terminal, for other programs, and as a folder of pages with a gradebook.

mod data;
mod feedback;
mod out_folder;
mod own_pages;
mod pages;
mod text;
mod written_folder;

pub use feedback::HomeCommand;
pub use out_folder::OutFolder;
pub use written_folder::{WrittenFolder, is_feedback_zip};
