//! The progress of a long search, kept on disk so that it can go on after Ctrl-C or a crash.

use std::fs;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::Duration;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{Context, Control, Stopwatch, lock};

/// A JSON file in the table folder. Without a folder nothing is saved.
pub(crate) struct Checkpoint<'a> {
    path: Option<PathBuf>,
    /// The least time between saves, and so the longest search that leaves no file.
    interval: Duration,
    control: &'a Control,
    state: Mutex<WriteState>,
}

struct WriteState {
    since_saved: Stopwatch,
    exists: bool,
    failed: bool,
}

/// What an earlier run left.
pub(crate) enum Saved<T> {
    Nothing,
    /// A file that is not a `T`, or that its reader rejected.
    Damaged,
    Sound(T),
}

impl<'a> Checkpoint<'a> {
    /// The file at `name` within the table folder.
    pub(crate) fn new(context: Context<'a>, name: impl AsRef<Path>, interval: Duration) -> Self {
        Self {
            path: context.folder.path().map(|folder| folder.join(name)),
            interval,
            control: context.control,
            state: Mutex::new(WriteState {
                since_saved: Stopwatch::start(),
                exists: false,
                failed: false,
            }),
        }
    }

    /// Where the file is, for messages.
    pub(crate) fn place(&self) -> String {
        (self.path.as_ref()).map_or_else(String::new, |path| path.display().to_string())
    }

    pub(crate) fn read<T: DeserializeOwned>(&self, is_sound: impl FnOnce(&T) -> bool) -> Saved<T> {
        /// More than any search saves.
        const MAX_BYTES: u64 = 1 << 30;
        // Opening a named pipe would wait for ever.
        let path = self.path.as_ref().filter(|path| path.is_file());
        let Some(file) = path.and_then(|path| fs::File::open(path).ok()) else {
            return Saved::Nothing;
        };
        lock(&self.state).exists = true;
        let value = serde_json::from_reader(io::BufReader::new(file.take(MAX_BYTES)));
        (value.ok().filter(is_sound)).map_or(Saved::Damaged, Saved::Sound)
    }

    /// Whether a file has been read or written.
    pub(crate) fn is_on_disk(&self) -> bool {
        lock(&self.state).exists
    }

    /// Whether the interval has passed since the start or the last save.
    pub(crate) fn is_due(&self) -> bool {
        self.path.is_some() && lock(&self.state).since_saved.elapsed() >= self.interval
    }

    /// Replaces the file. The first failure earns a note, and ends the saving.
    pub(crate) fn save(&self, value: &impl Serialize) {
        let mut state = lock(&self.state);
        if let Some(path) = self.path.as_ref().filter(|_| !state.failed) {
            match write_whole(path, value) {
                Ok(()) => state.exists = true,
                Err(error) => {
                    state.failed = true;
                    let note = format!("progress cannot be saved in {}: {error}", path.display());
                    self.control.note(&note);
                }
            }
        }
        state.since_saved = Stopwatch::start();
    }

    /// Deletes the file that was read or written, once the search is over.
    pub(crate) fn remove(&self) {
        if let Some(path) = self.path.as_ref().filter(|_| self.is_on_disk()) {
            // Another process on the same search may have been first.
            let _ = fs::remove_file(path);
        }
    }
}

/// The file has its name only once it is whole.
fn write_whole(path: &Path, value: &impl Serialize) -> io::Result<()> {
    let folder = path.parent().unwrap_or(path);
    fs::create_dir_all(folder)?;
    let mut file = tempfile::NamedTempFile::new_in(folder)?;
    file.write_all(&serde_json::to_vec(value)?)?;
    file.as_file().sync_data()?;
    file.persist(path)?;
    Ok(())
}
