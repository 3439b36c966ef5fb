//! The bar that shows how much of a class is done.

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::support::console::Screen;

/// Returns a bar that is gone once dropped, and is never drawn unless the screen can take it.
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
