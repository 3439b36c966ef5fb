//! Where a user's own history, init file and daily results are kept.

use std::path::PathBuf;

const FOLDER: &str = "guesswork";

#[derive(Debug, Clone)]
pub struct Profile {
    data: PathBuf,
    config: PathBuf,
}

impl Profile {
    /// Finds the user's folders, or returns `None` for a user with no home folder.
    #[cfg(feature = "cli")]
    pub fn find() -> Option<Self> {
        use etcetera::BaseStrategy;

        let folders = etcetera::choose_base_strategy().ok()?;
        Some(Self {
            data: folders.data_dir().join(FOLDER),
            config: folders.config_dir().join(FOLDER),
        })
    }

    pub fn history(&self) -> PathBuf {
        self.data.join("history")
    }

    pub fn daily_results(&self) -> PathBuf {
        self.data.join("daily.json")
    }

    /// Returns the file with the secret from which a teacher's seeds are made.
    pub fn class_key(&self) -> PathBuf {
        self.data.join("class.key")
    }

    pub fn init_file(&self) -> PathBuf {
        self.config.join("init.rhai")
    }
}
