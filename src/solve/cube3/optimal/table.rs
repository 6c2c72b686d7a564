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
    pub(super) words: Buffer,
}

impl CosetTable {
    pub(crate) fn spec(size: Size) -> Spec {
        Spec {
            name: size.name(),
            version: 3,
        }
    }

    pub(crate) fn load(size: Size, context: Context) -> Result<Arc<Self>> {
        let spec = Self::spec(size);
        context.cached(&spec.name, size.bytes(), || {
            let cosets = context.cached("double cosets", 0, || Ok(DoubleCosets::new()))?;
            let mut filters: Vec<Bloom> = Vec::new();
            for depth in 0..=size.depth {
                let start = filters.last().map_or(0, |before| before.words().end);
                filters.push(Bloom::new(size.shape(depth), start, depth < size.depth));
            }
            let words = context.stored(&spec, || {
                let (bytes, seconds) = (size.bytes(), size.building_seconds());
                let control = &match size.is_shallow() {
                    true => context.control.silent(),
                    false => context.announce(&spec, bytes, seconds, context.build_threads),
                };
                build::build(size, &cosets, &filters, Context { control, ..context })
            })?;
            Ok(Self {
                size,
                cosets,
                filters,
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
        filter.probes(self.cosets.keys(Plain, &form))[0].is_in(self.words.as_slice())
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
            (3, 14_235_072)
        );
    }
}
