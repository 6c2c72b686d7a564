//! Tables in a place that is no folder, such as a browser's storage.

use xxhash_rust::xxh3::xxh3_64;

use super::{Buffer, Spec, TableFolder};
use crate::Result;

/// Named runs of bytes, which a front end keeps for us. It may lose or fail to write any.
#[derive(Clone, Copy, Debug)]
pub struct Storage {
    /// The length of what has this name.
    pub size: fn(&str) -> Option<usize>,
    /// Fills a slice of that length, and says whether it could.
    pub read: fn(&str, &mut [u8]) -> bool,
    /// Keeps bytes under a name.
    pub write: fn(&str, &[u8]),
}

/// The names of a table and of its checksum.
fn names(spec: &Spec) -> [String; 2] {
    ["bytes", "sum"].map(|part| format!("{}.{}.{part}", spec.name, spec.version))
}

impl Storage {
    /// The "folder" whose tables are kept here.
    pub fn folder(self) -> TableFolder {
        TableFolder::in_storage(self)
    }

    pub(super) fn has(self, spec: &Spec) -> bool {
        names(spec).iter().all(|name| (self.size)(name).is_some())
    }

    pub(super) fn load_or_build(
        self,
        spec: &Spec,
        build: impl FnOnce() -> Result<Buffer>,
    ) -> Result<Buffer> {
        let ([name, sum_name], mut sum) = (names(spec), [0; 8]);
        if let Some(len) = (self.size)(&name).filter(|_| (self.size)(&sum_name) == Some(8)) {
            let mut table = Buffer::zeroed(len)?;
            let is_read = (self.read)(&name, &mut table) && (self.read)(&sum_name, &mut sum);
            if is_read && xxh3_64(&table).to_le_bytes() == sum {
                return Ok(table);
            }
        }
        let table = build()?;
        (self.write)(&name, &table);
        (self.write)(&sum_name, &xxh3_64(&table).to_le_bytes());
        Ok(table)
    }
}
