//! The folder of table files, which any number of processes may share.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::SystemTime;

use etcetera::BaseStrategy;

use super::file_lock::FileLock;
use super::table_file::{self as file, Fault};
use super::{Buffer, Context, Storage, describe_bytes, lock, memory, read_bytes, system};
use crate::sort::CompactSort;
use crate::{Error, ErrorKind, Result};

const LIMIT_VARIABLE: &str = "TURNWISE_TABLES_LIMIT";

/// Which table is meant.
#[derive(Clone, Debug)]
pub(crate) struct Spec {
    /// A file name of letters, digits and hyphens that states every parameter of the table.
    pub(crate) name: String,
    /// Raise it whenever the same name comes to mean other bytes.
    pub(crate) version: u32,
}

/// Where tables are kept between runs. They are a cache: anything missing or damaged is built again.
///
/// When a new table takes the folder past its [`limit`](Self::limit), those longest unused are removed.
#[derive(Clone, Debug)]
pub struct TableFolder {
    path: Option<PathBuf>,
    /// In place of a path.
    storage: Option<Storage>,
    limit: Option<u64>,
    /// Whether a table that cannot be stored is an error.
    must_store: bool,
    /// The tables that have been loaded or stored through this value and its clones.
    used: Arc<Mutex<HashSet<String>>>,
}

/// A table on disk.
#[derive(Clone, Debug)]
pub struct TableFile {
    name: String,
    path: PathBuf,
    bytes: u64,
    /// The file's time of modification, which is set at each use.
    last_use: Option<SystemTime>,
}

fn io_error(doing: &str, path: &Path, error: &io::Error) -> Error {
    Error::new(
        ErrorKind::Io,
        format!("cannot {doing} {}: {error}", path.display()),
    )
}

impl TableFolder {
    /// The folder named by `TURNWISE_TABLES`, or else `turnwise` in the platform's cache folder.
    pub fn standard() -> Self {
        let chosen = std::env::var_os("TURNWISE_TABLES").filter(|path| !path.is_empty());
        let cache = || {
            Some(
                etcetera::base_strategy::choose_native_strategy()
                    .ok()?
                    .cache_dir()
                    .join("turnwise"),
            )
        };
        (chosen.map(PathBuf::from).or_else(cache)).map_or_else(Self::none, Self::at)
    }

    /// The folder at `path`, which is created when the first table is stored.
    pub fn at(path: impl Into<PathBuf>) -> Self {
        Self {
            path: Some(path.into()),
            ..Self::none()
        }
    }

    /// No folder: tables are built in memory and never stored.
    pub fn none() -> Self {
        Self {
            path: None,
            storage: None,
            limit: None,
            must_store: false,
            used: Arc::default(),
        }
    }

    pub(super) fn in_storage(storage: Storage) -> Self {
        Self {
            storage: Some(storage),
            ..Self::none()
        }
    }

    /// Keeps at most this many bytes of tables, or else those that the work in hand needs.
    ///
    /// The default is the size in `TURNWISE_TABLES_LIMIT`, or else twice the machine's memory and
    /// at least 8 GiB.
    #[must_use]
    pub fn limit(mut self, bytes: u64) -> Self {
        self.limit = Some(bytes);
        self
    }

    pub(crate) fn get_limit(&self) -> Result<u64> {
        match (self.limit, system::variable(LIMIT_VARIABLE)) {
            (Some(limit), _) => Ok(limit),
            (None, None) => Ok(memory::total().saturating_mul(2).max(8 << 30)),
            (None, Some(text)) => read_bytes(&text).ok_or_else(|| {
                Error::usage(format!(
                    "{LIMIT_VARIABLE} must be a size such as `20G`, not {text:?}"
                ))
            }),
        }
    }

    /// The same folder, for work whose purpose is to store tables.
    pub(crate) fn insisting(&self) -> Self {
        Self {
            must_store: true,
            ..self.clone()
        }
    }

    /// Where the folder is.
    pub fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    /// The tables in it, by name.
    ///
    /// # Errors
    ///
    /// If the folder exists and cannot be read.
    pub fn list(&self) -> Result<Vec<TableFile>> {
        let table = |(name, path): (String, PathBuf)| {
            let metadata = path.metadata().ok()?;
            let (bytes, last_use) = (metadata.len(), metadata.modified().ok());
            Some(TableFile {
                name,
                path,
                bytes,
                last_use,
            })
        };
        Ok(self.files("table")?.into_iter().filter_map(table).collect())
    }

    /// The files with this extension, and their names without it, in order.
    fn files(&self, extension: &str) -> Result<Vec<(String, PathBuf)>> {
        let Some(folder) = self.path().filter(|folder| folder.exists()) else {
            return Ok(Vec::new());
        };
        let paths: io::Result<Vec<_>> = fs::read_dir(folder)
            .and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
        let mut files: Vec<_> = (paths.map_err(|error| io_error("read", folder, &error))?)
            .into_iter()
            .filter(|path| path.extension().is_some_and(|it| it == extension))
            .filter_map(|path| Some((path.file_stem()?.to_str()?.to_owned(), path)))
            .collect();
        files.compact_sort();
        Ok(files)
    }

    /// Removes the tables longest unused until the rest take at most `keep` bytes, and returns
    /// those removed. It also removes what killed builds have left, and never saved progress.
    ///
    /// # Errors
    ///
    /// If the folder cannot be read, or the system refuses to remove a table.
    pub fn prune(&self, keep: u64) -> Result<Vec<TableFile>> {
        self.prune_sparing(keep, 0)
    }

    /// Spares the latest tables used through this value, up to `spare` bytes of them.
    fn prune_sparing(&self, keep: u64, mut spare: u64) -> Result<Vec<TableFile>> {
        self.remove_leftovers()?;
        let mut tables = self.list()?;
        let mut total: u64 = tables.iter().map(TableFile::bytes).sum();
        tables.compact_sort_by_key(|table| std::cmp::Reverse(table.last_use));
        let used = lock(&self.used).clone();
        tables.retain(|table| {
            let is_spared = spare > 0 && used.contains(&table.name);
            spare = spare.saturating_sub(if is_spared { table.bytes } else { 0 });
            !is_spared
        });
        let mut removed = Vec::new();
        while let Some(table) = tables.pop().filter(|_| total > keep) {
            total -= table.bytes;
            table.clone().remove()?;
            removed.push(table);
        }
        Ok(removed)
    }

    /// Removes the locks that nobody holds, and the half-written tables that go with them.
    pub(crate) fn remove_leftovers(&self) -> Result<()> {
        for (name, path) in self.files("lock")? {
            // The folder may be one that other programs keep their own files in.
            let is_ours = name.contains('-') && path.metadata().is_ok_and(|it| it.len() == 0);
            if is_ours && let Ok(Some(_lock)) = FileLock::try_take(&path) {
                let _ = fs::remove_file(path.with_extension("partial"));
            }
        }
        Ok(())
    }

    fn file(&self, spec: &Spec) -> Option<PathBuf> {
        Some(self.path()?.join(format!("{}.table", spec.name)))
    }

    /// Whether the table seems to be there. Loading it may still find it damaged.
    pub(crate) fn has(&self, spec: &Spec) -> bool {
        self.storage.is_some_and(|storage| storage.has(spec))
            || (self.file(spec)).is_some_and(|path| file::looks_whole(&path, spec))
    }

    /// The table, with its checksum verified, or else from `build` and stored for next time.
    pub(super) fn load_or_build(
        &self,
        spec: &Spec,
        context: Context,
        build: impl FnOnce() -> Result<Buffer>,
    ) -> Result<Buffer> {
        let (threads, control) = (context.build_threads, context.control);
        if let Some(storage) = self.storage {
            return storage.load_or_build(spec, build);
        }
        let Some(path) = self.file(spec) else {
            return build();
        };
        let is_new = lock(&self.used).insert(spec.name.clone());
        let read =
            || Ok::<_, Error>(file::read(&path, spec, threads)?.inspect(|_| mark_used(&path)));
        if let Ok(table) = read()? {
            // Storing a table tidies the folder too. One that cannot be tidied can still be used.
            if is_new {
                let _ = self.remove_leftovers();
            }
            return Ok(table);
        }
        let held = FileLock::take(&path.with_extension("lock"), &spec.name, control)?;
        match read()? {
            Ok(table) => return Ok(table),
            Err(Fault::Missing) => {}
            Err(Fault::Unusable(why)) => {
                control.note(&format!("{} {why}; building it again", path.display()))
            }
        }
        match &held {
            Ok(_) if fs::remove_file(path.with_extension("partial")).is_ok() => {
                let name = &spec.name;
                control.note(&format!(
                    "an earlier build of {name} did not finish; building it again"
                ));
            }
            Err(error) if self.must_store => return Err(io_error("store", &path, error)),
            _ => {}
        }
        let table = build()?;
        let stored = held.and_then(|_held| store(&path, spec, &table, threads));
        match stored.map_err(|error| io_error("store", &path, &error)) {
            Ok(()) => self.keep_to_limit(context),
            Err(error) if self.must_store => return Err(error),
            Err(error) => control.note(&format!("{error}; working from memory")),
        }
        Ok(table)
    }

    fn keep_to_limit(&self, context: Context) {
        // A job's tables fit in memory, and so do the smaller ones that it began with.
        let needed = context.memory.saturating_mul(2);
        let pruned = (self.get_limit()).and_then(|it| Ok((it, self.prune_sparing(it, needed)?)));
        match pruned {
            Ok((_, removed)) if removed.is_empty() => {}
            Ok((limit, removed)) => context.control.note(&format!(
                "removed {} of the tables longest unused, as their folder's limit is {}",
                describe_bytes(removed.iter().map(TableFile::bytes).sum()),
                describe_bytes(limit)
            )),
            Err(error) => {
                (context.control).note(&format!("old tables stay where they are: {error}"))
            }
        }
    }
}

/// The file has its name only once it is whole.
fn store(path: &Path, spec: &Spec, table: &[u8], threads: usize) -> io::Result<()> {
    let partial = path.with_extension("partial");
    let written = File::create(&partial).and_then(|file| file::write(file, spec, table, threads));
    (written.and_then(|()| fs::rename(&partial, path))).inspect_err(|_| {
        let _ = fs::remove_file(&partial);
    })
}

/// A folder that cannot be written is never pruned either, so failure does not matter.
fn mark_used(path: &Path) {
    let file = File::options().write(true).open(path);
    let _ = file.and_then(|file| file.set_modified(SystemTime::now()));
}

impl Default for TableFolder {
    fn default() -> Self {
        Self::standard()
    }
}

impl TableFile {
    /// Its name, which states its parameters.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The size of the file.
    pub fn bytes(&self) -> u64 {
        self.bytes
    }

    /// Reads the whole file and compares it with its checksum.
    ///
    /// # Errors
    ///
    /// If it is short, damaged or of another format.
    pub fn verify(&self) -> Result<()> {
        file::verify(&self.path).map_err(|fault| {
            let why = match &fault {
                Fault::Missing => "is gone",
                Fault::Unusable(why) => why,
            };
            Error::new(ErrorKind::BadFile, format!("{} {why}", self.name))
        })
    }

    /// Deletes it.
    ///
    /// # Errors
    ///
    /// If the system refuses.
    pub fn remove(self) -> Result<()> {
        match fs::remove_file(&self.path) {
            // Another process may be pruning too.
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
            other => other.map_err(|error| io_error("remove", &self.path, &error)),
        }
    }
}
