//! The prompt, and the logs that it records and replays.

mod piped;
mod saving;
mod terminal;
mod transcripts;
