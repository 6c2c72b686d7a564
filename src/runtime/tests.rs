//! Whatever has happened to the folder the right table comes back, and every byte is counted.

use std::fs;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use super::*;
use crate::ErrorKind;

fn contents() -> Vec<u8> {
    (0..700_000u32).map(|index| (index % 251) as u8).collect()
}

/// What a solver would own.
struct Owner {
    folder: TableFolder,
    cache: Cache,
    control: Control,
    notes: Arc<Mutex<String>>,
}

impl Owner {
    fn new(folder: &TableFolder) -> Self {
        let notes = Arc::new(Mutex::new(String::new()));
        let heard = Arc::clone(&notes);
        let control = Control::new().on_progress(move |progress| {
            if let Progress::Note(note) = progress {
                lock(&heard).push_str(note);
            }
        });
        Self {
            folder: folder.clone(),
            cache: Cache::default(),
            control,
            notes,
        }
    }

    fn context(&self, memory: u64) -> Context<'_> {
        let Self {
            folder,
            cache,
            control,
            ..
        } = self;
        Context {
            threads: 2,
            build_threads: 2,
            memory,
            folder,
            cache,
            control,
            may_pause: true,
        }
    }
}

/// Loads a table, and returns whether it had to be built and the notes.
fn load_named(folder: &TableFolder, name: &str, version: u32) -> (bool, String) {
    let (owner, mut built, name) = (Owner::new(folder), false, name.into());
    let table = owner.context(1 << 20).stored(&Spec { name, version }, || {
        built = true;
        Buffer::copy_of(&contents())
    });
    assert_eq!(*table.unwrap(), *contents());
    (built, lock(&owner.notes).clone())
}

fn load(folder: &TableFolder, version: u32) -> (bool, String) {
    load_named(folder, "test", version)
}

fn files(directory: &tempfile::TempDir) -> Vec<String> {
    let entries = fs::read_dir(directory).unwrap();
    let name = |entry: fs::DirEntry| entry.file_name().into_string().unwrap();
    let mut names: Vec<_> = entries.map(|entry| name(entry.unwrap())).collect();
    names.sort();
    names
}

#[test]
fn a_spoilt_file_is_built_again_with_a_note() {
    let directory = tempfile::tempdir().unwrap();
    let (folder, path) = (
        TableFolder::at(directory.path()),
        directory.path().join("test.table"),
    );
    assert_eq!(load(&folder, 1), (true, String::new()));
    let whole = fs::read(&path).unwrap();
    let flipped = |at: usize| [&whole[..at], &[!whole[at]], &whole[at + 1..]].concat();
    for (bytes, why) in [
        (whole[..1000].to_vec(), "cut short"),
        (Vec::new(), "cut short"),
        ([&whole[..], b"more"].concat(), "too long"),
        (flipped(0), "not a table file"),
        (flipped(8), "another version"),
        (flipped(23), "cut short"),
        (flipped(24), "damaged"),
        (flipped(33), "another table"),
        (flipped(whole.len() - 1), "damaged"),
    ] {
        fs::write(&path, bytes).unwrap();
        assert!(folder.list().unwrap()[0].verify().is_err(), "{why}");
        let (built, notes) = load(&folder, 1);
        assert!(built && notes.contains(why), "{why}: {notes}");
        assert_eq!(load(&folder, 1), (false, String::new()));
    }
    assert!(load(&folder, 2).1.contains("another version"));
}

#[test]
fn a_killed_build_leaves_nothing_behind() {
    let directory = tempfile::tempdir().unwrap();
    fs::write(directory.path().join("test.partial"), "half").unwrap();
    assert!(
        load(&TableFolder::at(directory.path()), 1)
            .1
            .contains("did not finish")
    );
    assert!(!directory.path().join("test.partial").exists());
}

#[test]
fn loading_any_table_clears_the_lock_of_a_killed_build() {
    let directory = tempfile::tempdir().unwrap();
    load(&TableFolder::at(directory.path()), 1);
    let left = ["other-table.lock", "other-table.partial"].map(|it| directory.path().join(it));
    left.iter().for_each(|path| fs::write(path, "").unwrap());
    load(&TableFolder::at(directory.path()), 1);
    assert!(!left.iter().any(|path| path.exists()));
}

#[test]
fn a_folder_that_cannot_be_written_means_working_from_memory() {
    let file = tempfile::NamedTempFile::new().unwrap();
    assert!(
        load(&TableFolder::at(file.path().join("tables")), 1)
            .1
            .contains("working from memory")
    );
}

#[test]
fn builders_at_once_build_once() {
    let directory = tempfile::tempdir().unwrap();
    let builds = AtomicUsize::new(0);
    crate::runtime::parallel::run(3, |_| {
        builds.fetch_add(
            load(&TableFolder::at(directory.path()), 1).0.into(),
            Relaxed,
        )
    });
    assert_eq!(builds.into_inner(), 1);
    assert_eq!(files(&directory), ["test.table"]);
}

#[test]
fn a_lock_has_one_holder_although_its_file_comes_and_goes() {
    let (directory, control) = (tempfile::tempdir().unwrap(), Control::new());
    let (path, holders) = (directory.path().join("a-b.lock"), AtomicUsize::new(0));
    parallel::run(4, |_| {
        for _ in 0..2000 {
            if let Some(_lock) = file_lock::FileLock::try_take(&path).unwrap() {
                assert_eq!(holders.fetch_add(1, Relaxed), 0);
                std::thread::yield_now();
                holders.fetch_sub(1, Relaxed);
            }
        }
    });
    fs::write(&path, "?").unwrap();
    drop(
        file_lock::FileLock::take(&path, "a-b", &control)
            .unwrap()
            .unwrap(),
    );
    assert!(files(&directory).is_empty());
}

#[test]
fn the_folder_keeps_to_its_limit_but_spares_what_the_job_uses() {
    let directory = tempfile::tempdir().unwrap();
    let job = |limit| TableFolder::at(directory.path()).limit(limit);
    let age = |name: &str, hours: u64| {
        let file = fs::File::options()
            .write(true)
            .open(directory.path().join(name));
        let then = std::time::SystemTime::now() - std::time::Duration::from_secs(3600 * hours);
        file.unwrap().set_modified(then).unwrap();
    };
    load_named(&job(2 << 20), "a", 1);
    load_named(&job(2 << 20), "b", 1);
    age("a.table", 2);
    age("b.table", 1);
    assert_eq!(load_named(&job(2 << 20), "a", 1), (false, String::new()));
    assert!(
        load_named(&job(2 << 20), "c", 1)
            .1
            .contains("longest unused")
    );
    assert_eq!(files(&directory), ["a.table", "c.table"]);

    let needs_two = job(0);
    load_named(&needs_two, "a", 1);
    load_named(&needs_two, "d", 1);
    assert_eq!(files(&directory), ["a.table", "d.table"]);

    for name in [
        "x-y.lock",
        "x-y.partial",
        "Cargo.lock",
        "optimal-1.progress",
    ] {
        fs::write(directory.path().join(name), "").unwrap();
    }
    assert_eq!(needs_two.prune(0).unwrap().len(), 2);
    assert_eq!(files(&directory), ["Cargo.lock", "optimal-1.progress"]);
}

#[test]
fn only_idle_values_make_room() {
    let owner = Owner::new(&TableFolder::none());
    let context = owner.context(800);
    let held = context.cached("held", 300, || Ok(1)).unwrap();
    context.cached("idle", 300, || Ok(2)).unwrap();
    assert_eq!(context.room(), 500);
    let mut work = context.reserve("work", 400).unwrap();
    assert!(owner.cache.get::<i32>("idle").is_none() && owner.cache.get::<i32>("held").is_some());
    assert_eq!(
        work.resize("work", 501).unwrap_err().kind(),
        ErrorKind::Memory
    );
    assert_eq!(context.room(), 100);
    drop(held);
    work.resize("work", 800).unwrap();
    drop(work);
    assert_eq!(context.room(), 800);
}

#[test]
fn a_value_counts_while_it_is_made_and_not_if_that_fails() {
    let owner = Owner::new(&TableFolder::none());
    let context = owner.context(800);
    let failed = context.cached::<()>("table", 600, || {
        assert_eq!(context.room(), 200);
        Err(crate::Error::usage("no"))
    });
    assert!(failed.is_err() && context.room() == 800);
    let _held = context
        .cached_sized("table", || Ok(500), |&bytes| bytes)
        .unwrap();
    assert_eq!(context.room(), 300);
}

#[test]
fn a_replaced_table_counts_until_its_last_user_has_done() {
    let owner = Owner::new(&TableFolder::none());
    let (context, slot) = (owner.context(800), Slot::default());
    let grow = |bytes| {
        let memory = context.reserve("table", bytes).unwrap();
        slot.grow(context.control).unwrap().put(bytes, memory)
    };
    let (old, new) = (grow(100), grow(400));
    assert_eq!(context.room(), 300);
    drop(old);
    assert_eq!(context.room(), 400);
    drop(new);
    assert_eq!(slot.get().map(|table| **table), Some(400));
    let _work = context.reserve("work", 500).unwrap();
    assert!(slot.get().is_none());
}

#[test]
fn waiting_for_another_threads_value_can_be_cancelled() {
    let (owner, cancel) = (Owner::new(&TableFolder::none()), Cancel::new());
    let (context, control) = (owner.context(800), &Control::new().cancel_with(&cancel));
    cancel.cancel();
    let waited = context.cached("table", 0, || {
        Ok(Context { control, ..context }
            .cached("table", 0, || Ok(()))
            .unwrap_err())
    });
    assert_eq!(waited.unwrap().kind(), ErrorKind::Cancelled);
}

#[test]
fn a_size_as_described_is_enough() {
    for bytes in [
        0,
        1,
        1023,
        1025,
        8 << 20,
        (23 << 20) + 1,
        1_400_000_000,
        55 << 30,
    ] {
        let read = read_bytes(&describe_bytes(bytes)).unwrap();
        assert!((bytes..=bytes + bytes / 10).contains(&read), "{bytes}");
    }
}

#[test]
fn a_forecast_counts_cores_and_is_corrected_when_overtaken() {
    let estimates = Arc::new(Mutex::new(Vec::new()));
    let heard = Arc::clone(&estimates);
    let control = &Control::new().on_progress(move |progress| {
        if let Progress::Building { estimate, .. } = progress {
            lock(&heard).push(estimate.as_secs());
        }
    });
    let owner = Owner::new(&TableFolder::none());
    let context = Context {
        control,
        ..owner.context(0)
    };
    let spec = Spec {
        name: "table".into(),
        version: 1,
    };
    let seconds = 3600.0 * parallel::cores() as f64;
    context
        .announce(&spec, 1, seconds, usize::MAX)
        .step("table", 1, 2);
    assert_eq!(*lock(&estimates), [3600]);
    let build = context.announce(&spec, 1, 0.0, 1);
    std::thread::sleep(std::time::Duration::from_millis(1));
    build.step("table", 0, 2);
    assert_eq!(lock(&estimates).len(), 3);
}
