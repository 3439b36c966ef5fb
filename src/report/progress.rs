//! The progress bar for long work, such as marking a class.

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::support::console::Screen;

/// Returns a progress bar that is cleared when it is dropped. It is hidden if the screen cannot show one.
pub fn progress_bar(screen: Screen, length: u64, unit: &'static str) -> ProgressBar {
    if !screen.progress {
        return ProgressBar::hidden();
    }
    let style = ProgressStyle::with_template("{wide_bar} {human_pos}/{human_len} {msg}, {elapsed}");
    let bar = ProgressBar::new(length)
        .with_style(style.expect("the template is valid"))
        .with_message(unit)
        .with_finish(ProgressFinish::AndClear);
    bar.enable_steady_tick(std::time::Duration::from_millis(200));
    bar
}
