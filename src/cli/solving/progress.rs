//! The bar that shows a search at work.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};

use crate::console::Screen;
use crate::solver::{Progress, Stage};

const STEPS: u64 = 1000;
const REDRAW: Duration = Duration::from_millis(150);

/// Runs `work` under a bar that is gone when it ends, if the screen can take one.
pub fn showing<T>(screen: Screen, work: impl FnOnce(&Progress) -> T) -> T {
    let progress = &Progress::default();
    if !screen.progress {
        return work(progress);
    }
    thread::scope(|scope| {
        let (_working, ended) = mpsc::channel::<()>();
        scope.spawn(move || {
            let style =
                ProgressStyle::with_template("{bar:20} {percent:>3}% {elapsed:>3}  {wide_msg}");
            let bar = ProgressBar::new(STEPS).with_style(style.expect("the template is valid"));
            while ended.recv_timeout(REDRAW) == Err(RecvTimeoutError::Timeout) {
                bar.set_position((progress.fraction() * STEPS as f64) as u64);
                bar.set_message(message(progress));
            }
            bar.finish_and_clear();
        });
        work(progress)
    })
}

fn message(progress: &Progress) -> String {
    let standing = progress.standing();
    let stage = match standing.stage {
        Stage::FirstStrategy => "building a strategy".to_owned(),
        Stage::Within(guesses) => format!("trying for {guesses} guesses"),
        Stage::Widening(width) => format!("trying the best {width} guesses"),
        Stage::Proving => "proving".to_owned(),
    };
    match standing.best {
        Some((total, worst)) => format!("{stage}; from total {total}, worst {worst}"),
        None => stage,
    }
}
