//! The library's only way to the clock, threads, files and table memory.

mod buffer;
mod cache;
mod checkpoint;
mod context;
mod control;
mod counts;
mod deadline;
mod file_lock;
mod folder;
mod in_order;
mod memory;
pub(crate) mod parallel;
mod slot;
mod storage;
mod sync;
pub(crate) mod system;
mod table_file;
#[cfg(test)]
mod tests;
mod units;

pub(crate) use buffer::{BURST, Buffer, prefetch};
pub(crate) use cache::{Cache, Reservation};
pub(crate) use checkpoint::{Checkpoint, Saved};
pub(crate) use context::Context;
pub use control::{Cancel, Control, Progress};
pub(crate) use counts::Count;
pub(crate) use deadline::{Deadline, Stopwatch, since_epoch};
pub(crate) use folder::Spec;
pub use folder::{TableFile, TableFolder};
pub(crate) use in_order::{Outlet, in_order};
pub(crate) use memory::default_memory;
pub(crate) use slot::{Counted, Slot};
pub use storage::Storage;
#[cfg(feature = "cli")]
pub(crate) use sync::wait_while;
pub(crate) use sync::{into_inner, lock};
pub(crate) use units::{describe_bytes, read_bytes, read_duration};
