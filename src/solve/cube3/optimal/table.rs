//! The large table: for each depth, a filter of the cubes that are a run, then a *middle* of at
//! most that depth, then another run.

use std::sync::Arc;

use super::bloom::Bloom;
use super::double_cosets::DoubleCosets;
use super::{Size, build};
use crate::Result;
use crate::runtime::{Buffer, Context, Spec};

pub(crate) struct CosetTable {
    pub(crate) size: Size,
    pub(super) cosets: Arc<DoubleCosets>,
    /// By depth.
    pub(super) filters: Vec<Bloom>,
    /// It has the same keys as the deepest, and is far cheaper to ask.
    pub(super) prefilter: Bloom,
    pub(super) words: Buffer,
}

impl CosetTable {
    pub(crate) fn spec(size: Size) -> Spec {
        Spec {
            name: size.name(),
            version: 4,
        }
    }

    pub(super) fn deepest(&self) -> &Bloom {
        &self.filters[usize::from(self.size.depth)]
    }

    pub(crate) fn load(size: Size, context: Context) -> Result<Arc<Self>> {
        let spec = Self::spec(size);
        context.cached(&spec.name, size.bytes(), || {
            let cosets = context.cached("double cosets", 0, || Ok(DoubleCosets::new()))?;
            let filters = size.filters();
            let prefilter = filters[filters.len() - 1];
            let words = context.stored(&spec, || {
                let (bytes, seconds) = (size.bytes(), size.building_seconds());
                let control = &match size.is_shallow() {
                    true => context.control.silent(),
                    false => context.announce(&spec, bytes, seconds, context.build_threads),
                };
                build::build(size, &cosets, Context { control, ..context })
            })?;
            Ok(Self {
                size,
                cosets,
                filters,
                prefilter,
                words,
            })
        })
    }
}

#[cfg(test)]
impl CosetTable {
    /// Whether the filter of `depth` lets `cube` through, for runs on the axes `first` and `last`.
    pub(crate) fn admits(&self, cube: &crate::Cube, first: u8, last: u8, depth: u8) -> bool {
        use super::view::{View, labelled};
        use crate::simd::Plain;
        let (view, filter) = (View::new(first, last), &self.filters[usize::from(depth)]);
        let held = labelled([view.before * *cube * view.after; 2]);
        let form = self.cosets.form_of(Plain, &held, view.ends, 0);
        let has =
            |it: &Bloom| it.probes(self.cosets.keys(Plain, &form))[0].is_in(self.words.as_slice());
        has(filter) && (depth < self.size.depth || has(&self.prefilter))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Metric;

    /// A stored table that is read by another layout would miss solutions.
    #[test]
    fn the_layout_changes_only_with_the_version() {
        let size = Size::shallow(Metric::Htm);
        assert_eq!(
            (CosetTable::spec(size).version, size.bytes()),
            (4, 14_750_976)
        );
    }
}
