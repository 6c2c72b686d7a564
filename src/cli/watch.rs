//! Long work as the user sees it: notes, progress bars and Ctrl-C.

use std::collections::HashSet;
use std::io;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{LazyLock, Mutex, MutexGuard};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};

use super::output::is_screen;
use super::report::{INTERRUPTED, note, say};
use crate::runtime::{describe_bytes, lock};
use crate::{Cancel, Control, Progress};

static BAR: Mutex<Option<ProgressBar>> = Mutex::new(None);
static WAITING: AtomicBool = AtomicBool::new(false);
static CAUGHT: AtomicBool = AtomicBool::new(false);

/// The switch that the next Ctrl-C throws, and whether the program carries on afterwards.
static SWITCH: LazyLock<Mutex<(Cancel, bool)>> = LazyLock::new(|| {
    // Without a handler, Ctrl-C ends the process as it usually does.
    let _ = ctrlc::set_handler(|| {
        let (cancel, carries_on) = switch().clone();
        if !carries_on && CAUGHT.swap(true, Ordering::SeqCst) || WAITING.load(Ordering::SeqCst) {
            std::process::exit(INTERRUPTED.into());
        }
        cancel.cancel();
    });
    Mutex::default()
});

fn switch() -> MutexGuard<'static, (Cancel, bool)> {
    lock(&SWITCH)
}

/// The switch that Ctrl-C throws from now on. A second Ctrl-C ends the process at once.
pub(crate) fn interrupt() -> Cancel {
    switch().0.clone()
}

/// For a session that goes on after Ctrl-C: a fresh switch for the next one to throw.
pub(crate) fn rearm() -> Cancel {
    *switch() = (Cancel::new(), true);
    interrupt()
}

/// Whether Ctrl-C has been pressed.
pub(crate) fn is_interrupted() -> bool {
    CAUGHT.load(Ordering::SeqCst)
}

/// Runs `read`, during which Ctrl-C ends the process at once. Flush the results first.
pub(crate) fn waiting<T>(read: impl FnOnce() -> T) -> T {
    WAITING.store(true, Ordering::SeqCst);
    if is_interrupted() {
        std::process::exit(INTERRUPTED.into());
    }
    let value = read();
    WAITING.store(false, Ordering::SeqCst);
    value
}

/// Stops on Ctrl-C, and shows notes and (on a terminal) progress bars.
pub(crate) fn control() -> Control {
    watch(false)
}

/// As [`control`], and a terminal also shows each better solution and bound as it is found.
pub(crate) fn anytime_control() -> Control {
    watch(true)
}

/// Takes any progress bar off the screen, so that a result can be printed.
pub(crate) fn clear() {
    if let Some(bar) = bar().take() {
        bar.finish_and_clear();
    }
}

fn bar() -> MutexGuard<'static, Option<ProgressBar>> {
    lock(&BAR)
}

fn above_bar(write: impl FnOnce()) {
    match &*bar() {
        Some(bar) => bar.suspend(write),
        None => write(),
    }
}

fn watch(anytime: bool) -> Control {
    let screen = is_screen(&io::stderr());
    // A batch may have the same note for every position, and a build corrects its forecast.
    let said = Mutex::new(HashSet::new());
    let is_new = move |text: &str| lock(&said).insert(text.to_owned());
    let listener = move |progress: Progress<'_>| match progress {
        Progress::Note(text) if is_new(text) => above_bar(|| note(text)),
        Progress::Building {
            name,
            bytes,
            estimate,
        } if estimate >= Duration::from_secs(2) => {
            let (size, seconds) = (describe_bytes(bytes), estimate.as_secs());
            let text = match is_new(name) {
                true => format!("building {name} ({size}, about {seconds} s)"),
                false => format!("still building {name} (about {seconds} s in all)"),
            };
            above_bar(|| note(text));
        }
        Progress::Step { task, done, total } if screen => step(task, done, total),
        Progress::Found { alg, length } if screen && anytime => {
            above_bar(|| say(format_args!("found {length}: {alg}")));
        }
        Progress::LowerBound(length) if screen && anytime && length > 12 => {
            above_bar(|| say(format_args!("none shorter than {length}")));
        }
        _ => {}
    };
    Control::new()
        .cancel_with(&interrupt())
        .on_progress(listener)
}

fn step(task: &str, done: u64, total: u64) {
    if done >= total {
        return clear();
    }
    let mut slot = bar();
    if let Some(old) = slot.take_if(|bar| bar.message() != task) {
        old.finish_and_clear();
    }
    let bar = slot.get_or_insert_with(|| {
        let style = ProgressStyle::with_template("{msg} {wide_bar} {percent:>3}% {elapsed}");
        ProgressBar::new(total)
            .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
            .with_message(task.to_owned())
    });
    bar.set_length(total);
    bar.set_position(done);
}
