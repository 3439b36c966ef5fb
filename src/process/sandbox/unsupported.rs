//! Stands in for `linux.rs` on other systems, which have no sandbox.

use std::io;
use std::path::{Path, PathBuf};
use std::process::{Child, Command};

use super::NoSandbox;

pub fn check_support() -> Result<(), NoSandbox> {
    Err(NoSandbox::Landlock)
}

pub enum Supervision {}

pub fn spawn_supervised(_: Command, _: &Path) -> io::Result<(Child, Supervision)> {
    Err(io::Error::other(NoSandbox::Landlock))
}

pub struct Restriction;

impl Restriction {
    pub fn new(_: &[PathBuf], _: &[PathBuf]) -> io::Result<Self> {
        Ok(Self)
    }

    pub fn enforce(self) -> io::Result<()> {
        Ok(())
    }
}
