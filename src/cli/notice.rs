//! `guesswork notice`, which prints the licences that must accompany every copy of the binary.

use super::{Context, Outcome};
use crate::games::rules::WORDS_NOTICE;

pub fn run(context: &Context) -> Outcome {
    let parts = [
        ("The built-in word lists", WORDS_NOTICE),
        ("guesswork (MIT or Apache-2.0, at your choice)", include_str!("../../LICENSE-MIT")),
        ("Libraries", include_str!("../../data/crate-licences.txt")),
    ];
    context.print(&parts.map(|(title, text)| format!("# {title}\n\n{text}")).join("\n"))
}
