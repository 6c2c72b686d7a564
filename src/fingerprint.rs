//! Short names for values.

use std::hash::{Hash, Hasher};

/// A hash for naming tables. It may differ between platforms, which costs a rebuild and no more.
pub(crate) fn fingerprint(value: &impl Hash) -> u64 {
    let mut hasher = xxhash_rust::xxh3::Xxh3Default::new();
    value.hash(&mut hasher);
    hasher.finish()
}
