//! Stands in for `child.rs` where there is no Unix: no program can be started.

use super::{Command, Deadline, ProcessError, Received, Wiring};
use crate::support::interrupt::Interrupt;

pub fn end_all() {}

pub fn run_unwatched(
    command: &mut std::process::Command,
) -> std::io::Result<std::process::ExitStatus> {
    command.status()
}

pub enum Child {}

impl Child {
    pub fn start(command: &Command, _: Wiring, _: &Interrupt) -> Result<Self, ProcessError> {
        let cause = "running other programs needs Unix; on Windows, use WSL".to_owned();
        Err(ProcessError::Start { program: command.program(), cause })
    }

    pub fn receive(&mut self, _: Deadline) -> Result<Received<'_>, ProcessError> {
        match *self {}
    }

    pub fn send(&mut self, _: &[u8], _: Deadline) -> Result<(), ProcessError> {
        match *self {}
    }

    pub fn close_input(&mut self) {}

    pub fn has_unread_input(&self) -> Result<bool, ProcessError> {
        match *self {}
    }

    pub fn take_back_input(&mut self) -> Option<usize> {
        match *self {}
    }

    pub fn hold_output(&self) -> Result<(), ProcessError> {
        match *self {}
    }

    pub fn release_output(&self) -> Result<(), ProcessError> {
        match *self {}
    }

    pub fn starved(&self) -> std::time::Duration {
        match *self {}
    }

    pub fn is_reading(&self) -> bool {
        match *self {}
    }

    pub fn edits_lines(&self) -> bool {
        match *self {}
    }

    pub fn is_busy(&self) -> bool {
        match *self {}
    }

    pub fn end(&mut self) {}
}
