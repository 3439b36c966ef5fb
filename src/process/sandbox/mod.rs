//! Keeping a program to a folder of its own.

#[cfg(target_os = "linux")]
mod calls;
#[cfg(target_os = "linux")]
mod linux;
#[cfg(not(target_os = "linux"))]
#[path = "unsupported.rs"]
mod linux;
#[cfg(target_os = "linux")]
mod supervisor;
mod usage;

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use linux::{Restriction, Supervision, spawn_supervised};
pub use usage::{LimitExceeded, MAX_FILE_BYTES, Usage};

/// The folders in which systems keep programs, libraries and their settings. Most of `/proc` is left out, since it
/// shows other processes.
const SYSTEM_FOLDERS: [&str; 20] = [
    "/bin",
    "/etc",
    "/lib",
    "/lib32",
    "/lib64",
    "/nix",
    "/opt",
    "/proc/cgroups",
    "/proc/cpuinfo",
    "/proc/filesystems",
    "/proc/loadavg",
    "/proc/meminfo",
    "/proc/stat",
    "/proc/sys",
    "/run/current-system",
    "/sbin",
    "/snap",
    "/sys",
    "/usr",
    "/var/lib/gems",
];
/// The folders in the user's home that hold private data and keys as well as a `bin`. The empty
/// name is the home itself.
const MIXED_FOLDERS: [&str; 3] = ["", ".local", ".cargo"];

/// What a sandboxed program may read besides its own folder.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Sandbox {
    pub(super) readable: Arc<[PathBuf]>,
}

/// What this system lacks for a sandbox.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum NoSandbox {
    #[error("the sandbox needs Linux 5.13 or later, with Landlock")]
    Landlock,
    #[error("the sandbox needs seccomp filters with a listener, which this system refuses")]
    Seccomp,
}

impl Sandbox {
    /// Makes a sandbox in which programs can read the system's folders, `extra`, and the installation of each of
    /// `programs`. The paths in `private` stay unreadable even if they lie inside one of those.
    pub fn new(
        programs: &[PathBuf],
        extra: &[PathBuf],
        private: &[PathBuf],
    ) -> Result<Self, NoSandbox> {
        linux::check_support()?;
        let own = [std::env::current_dir().ok(), Some(std::env::temp_dir()), std::env::home_dir()];
        let private = resolved(private.iter().cloned().chain(own.into_iter().flatten()));
        let roots = (SYSTEM_FOLDERS.iter().map(PathBuf::from))
            .chain(std::env::current_exe())
            .chain(std::env::var_os("JAVA_HOME").map(PathBuf::from))
            .chain(programs.iter().flat_map(|program| installation(program, &private)))
            .chain(extra.iter().cloned());
        let readable = resolved(roots).into_iter().flat_map(|root| without(root, &private));
        Ok(Self { readable: readable.collect() })
    }
}

/// Checks whether a sandboxed program inherits this variable. The others may hold the user's keys,
/// and would make a mark depend on who grades.
pub(super) fn is_inherited(variable: &OsStr) -> bool {
    let is_for_a_runtime = |name: &str| {
        ["GEM_", "RBENV_", "PYENV_", "ASDF_"].iter().any(|start| name.starts_with(start))
            && !name.ends_with("_KEY")
    };
    variable.to_str().is_some_and(|name| {
        matches!(name, "PATH" | "JAVA_HOME" | "LD_LIBRARY_PATH") || is_for_a_runtime(name)
    })
}

fn resolved(paths: impl Iterator<Item = PathBuf>) -> Vec<PathBuf> {
    let mut paths: Vec<PathBuf> = paths.filter_map(|path| path.canonicalize().ok()).collect();
    paths.sort();
    paths.dedup();
    paths
}

/// Returns what must be readable to run a program. That is the folder above its `bin`, where its
/// libraries are, or only the program if that folder may hold private data.
fn installation(program: &Path, private: &[PathBuf]) -> Vec<PathBuf> {
    let is_mixed = |prefix: &Path| {
        let home = std::env::home_dir().unwrap_or_default();
        private.iter().any(|path| path == prefix)
            || home.starts_with(prefix)
            || MIXED_FOLDERS.iter().any(|name| home.join(name) == prefix)
    };
    let widen = |file: PathBuf| {
        let folder = file.parent().filter(|it| it.ends_with("bin") || it.ends_with("shims"));
        let prefix = folder.and_then(Path::parent).filter(|prefix| !is_mixed(prefix));
        prefix.map(Path::to_owned).unwrap_or(file)
    };
    [program.to_owned()].into_iter().chain(program.canonicalize()).map(widen).collect()
}

/// Returns paths that cover `root` except for `private`. Landlock can only allow, so a folder with
/// a private path in it is replaced by its other entries.
fn without(root: PathBuf, private: &[PathBuf]) -> Vec<PathBuf> {
    if !private.iter().any(|path| path.starts_with(&root) && *path != root) {
        return vec![root];
    }
    let entries = root.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
    let open = entries.filter(|entry| !entry.is_symlink() && !private.contains(entry));
    open.flat_map(|entry| without(entry, private)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_private_folder_is_cut_out_of_a_readable_one() {
        let root = tempfile::tempdir().unwrap();
        let path = |name| root.path().join(name);
        for folder in ["ruby", "course/class/ada", "course/tools"] {
            std::fs::create_dir_all(path(folder)).unwrap();
        }
        let mut open = without(root.path().to_owned(), &[path("course/class")]);
        open.sort();
        assert_eq!(open, [path("course/tools"), path("ruby")]);
    }

    #[test]
    fn a_program_brings_its_installation_but_never_a_private_folder() {
        let (java, jdk) = (Path::new("/absent/jdk/bin/java"), Path::new("/absent/jdk"));
        assert_eq!(installation(java, &[]), [jdk]);
        assert_eq!(installation(java, &[jdk.to_owned()]), [java]);
        let in_home = std::env::home_dir().unwrap().join("bin/absent");
        assert_eq!(installation(&in_home, &[]), [in_home]);
    }
}
