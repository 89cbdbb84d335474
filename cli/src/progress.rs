//! One progress bar at a time on standard error, shown only on a terminal and only for a long step.

use std::io::{self, IsTerminal, Write};
use std::{thread, time::Duration};

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use parking_lot::Mutex;
use warpblas::Progress;

const DELAY: Duration = Duration::from_millis(500);
const TICK: Duration = Duration::from_millis(100);

static CURRENT: Mutex<Option<ProgressBar>> = Mutex::new(None);

/// Runs `step` under a spinner that says `what` is going on.
pub fn during<R>(what: &str, step: impl FnOnce() -> R) -> R {
    if io::stderr().is_terminal() {
        let bar = ProgressBar::hidden().with_prefix(what.to_owned());
        bar.set_style(style("{spinner} {prefix} {elapsed} {msg}"));
        *CURRENT.lock() = Some(bar.clone());
        // With no thread to spare, the bar stays hidden.
        let _ = thread::Builder::new().spawn(move || {
            thread::sleep(DELAY);
            let _current = CURRENT.lock();
            if !bar.is_finished() {
                bar.set_draw_target(ProgressDrawTarget::stderr());
                bar.enable_steady_tick(TICK);
            }
        });
    }
    let result = step();
    clear();
    result
}

/// Shows how much of an input has been read.
pub fn show_bytes(done: u64, total: Option<u64>) {
    if let Some(bar) = &*CURRENT.lock() {
        bar.set_style(style(match total {
            Some(_) => "{prefix} {wide_bar} {bytes} of {total_bytes}, {eta} left",
            None => "{spinner} {prefix} {bytes}",
        }));
        bar.set_length(total.unwrap_or(done));
        bar.set_position(done);
    }
}

/// Shows how far an algorithm has come.
pub fn show(Progress { unit, done, total, k, .. }: Progress) {
    if let Some(bar) = &*CURRENT.lock() {
        bar.set_style(style(match total {
            Some(_) => "{prefix} {wide_bar} {human_pos} of {human_len} {msg}, {eta} left",
            None => "{spinner} {prefix} {elapsed} {human_pos} {msg}",
        }));
        bar.set_length(total.unwrap_or(done));
        bar.set_position(done);
        bar.set_message(k.map_or(unit.to_owned(), |k| format!("{unit} for k = {k}")));
    }
}

pub fn clear() {
    if let Some(bar) = &CURRENT.lock().take() {
        bar.finish_and_clear();
    }
}

/// Writes to standard error without tearing the bar.
pub fn print_above(text: &[u8]) {
    // There is nowhere left to report a failure to.
    let print = || drop(io::stderr().write_all(text));
    match &*CURRENT.lock() {
        Some(bar) => bar.suspend(print),
        None => print(),
    }
}

fn style(template: &str) -> ProgressStyle {
    ProgressStyle::with_template(template).expect("the templates are constants")
}
