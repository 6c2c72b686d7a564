//! Tables: memory for them, their files, and a cache so that each is made once.

mod buffer;
mod cache;
mod file;
mod folder;
mod memory;
#[cfg(test)]
mod tests;

use std::hash::{Hash, Hasher};

pub(crate) use buffer::{Buffer, prefetch};
pub(crate) use cache::Cache;
pub(crate) use folder::Spec;
pub use folder::{TableFile, TableFolder};
pub(crate) use memory::{default_memory, describe_bytes};

/// A hash for naming tables. It may differ between platforms, which costs a rebuild and no more.
pub(crate) fn fingerprint(value: &impl Hash) -> u64 {
    let mut hasher = xxhash_rust::xxh3::Xxh3Default::new();
    value.hash(&mut hasher);
    hasher.finish()
}
