//! The progress bar of a search.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use indicatif::{HumanDuration, ProgressBar, ProgressStyle};

use crate::games::solver::{Progress, SearchStatus, Stage};
use crate::support::console::Screen;

const STEPS: u64 = 1000;
/// The time left is estimated only once this much of a stage is done.
const MIN_FRACTION_FOR_ESTIMATE: f64 = 0.02;
const REDRAW: Duration = Duration::from_millis(150);

/// Runs `work` with a progress bar, if the screen can show one. The bar is cleared afterwards.
pub fn with_bar<T>(screen: Screen, progress: &Progress, work: impl FnOnce() -> T) -> T {
    if !screen.progress {
        return work();
    }
    thread::scope(|scope| {
        let (_working, ended) = mpsc::channel::<()>();
        scope.spawn(move || {
            let style =
                ProgressStyle::with_template("{bar:10} {percent:>3}% {elapsed:>3}  {wide_msg}");
            let bar = ProgressBar::new(STEPS).with_style(style.expect("the template is valid"));
            let (mut stage, mut started) = (Stage::FirstStrategy, Instant::now());
            while ended.recv_timeout(REDRAW) == Err(RecvTimeoutError::Timeout) {
                let (status, done) = (progress.status(), progress.fraction());
                if status.stage != stage {
                    (stage, started) = (status.stage, Instant::now());
                }
                let left = if done >= MIN_FRACTION_FOR_ESTIMATE {
                    Some(started.elapsed().mul_f64((1.0 - done) / done))
                } else {
                    None
                };
                bar.set_position((done * STEPS as f64) as u64);
                bar.set_message(message(status, left));
            }
            bar.finish_and_clear();
        });
        work()
    })
}

/// Returns the text beside the bar. `left` is the time left in the current stage.
fn message(status: SearchStatus, left: Option<Duration>) -> String {
    let stage = match status.stage {
        Stage::FirstStrategy => "building a strategy".to_owned(),
        Stage::Within(guesses) => format!("trying for {guesses} guesses"),
        Stage::Widening(width) => format!("trying the best {width} guesses"),
        Stage::Bounding => "raising the bound".to_owned(),
        Stage::Proving => "proving".to_owned(),
    };
    let SearchStatus { total, worst, lower_bound, .. } = status;
    let best = total.map(|total| format!("total {total}, worst {worst}, bound {lower_bound}; "));
    let left = left.map(|left| format!(", about {:#} left", HumanDuration(left)));
    format!("{}{stage}{}", best.unwrap_or_default(), left.unwrap_or_default())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_message_has_the_best_total_the_bound_and_the_time_left() {
        let status =
            SearchStatus { stage: Stage::Proving, total: Some(7920), worst: 6, lower_bound: 6797 };
        let shown = message(status, Some(Duration::from_secs(30)));
        assert_eq!(shown, "total 7920, worst 6, bound 6797; proving, about 30s left");
    }
}
