//! Tables: memory for them, their files, and a cache so that each is made once.

mod buffer;
mod cache;
mod file;
mod folder;
mod memory;
#[cfg(test)]
mod tests;

pub(crate) use buffer::{Buffer, prefetch};
pub(crate) use cache::Cache;
pub(crate) use folder::Spec;
pub use folder::{TableFile, TableFolder};
pub(crate) use memory::{default_memory, describe_bytes};
