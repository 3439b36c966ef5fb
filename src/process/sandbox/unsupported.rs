//! Stands in for `linux.rs` on other systems, where nothing is enforced.

use std::io;
use std::path::PathBuf;

use super::SandboxGap;

pub fn gap() -> Option<SandboxGap> {
    Some(SandboxGap::Files)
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
