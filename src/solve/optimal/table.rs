//! The large table: two bits for each coset, counted from a base.
//!
//! Code 0 means at most the base, 1 and 2 mean exactly that much more, and 3 means at least three
//! more. All the parts of one coset of H lie side by side, so positions that differ by a move of H
//! share a cache line.

use std::sync::Arc;
use std::time::Duration;

use super::build;
use super::refinement::{Refinement, Size};
use crate::simd::Lanes;
use crate::solve::Context;
use crate::solve::domino::{Classes, Edges};
use crate::tables::{Buffer, Spec, prefetch};
use crate::{Cube, Metric, Progress, Result, Symmetry};

pub(crate) struct Table {
    classes: Arc<Classes>,
    refinement: Refinement,
    /// The rows, then the base.
    entries: Buffer,
    /// The entries from one class, row and twist to the next.
    strides: [usize; 3],
    pub(super) base: u8,
}

impl Table {
    pub(crate) fn spec(size: Size, metric: Metric) -> Spec {
        Spec {
            name: format!("optimal-{metric}-{}x{}", size.corners, size.orders),
            version: 1,
        }
    }

    pub(crate) fn load(size: Size, metric: Metric, context: Context) -> Result<Arc<Self>> {
        let spec = Self::spec(size, metric);
        context.cached(&spec.name, size.bytes(), || {
            let symmetries: Vec<_> = Symmetry::all().take(16).collect();
            let classes = Classes::shared(Edges::Both, &symmetries, context)?;
            let refinement = Refinement::new(size);
            let entries = context.stored(&spec, || {
                context.control.report(Progress::Building {
                    name: &spec.name,
                    bytes: size.bytes(),
                    estimate: Duration::from_secs_f64(
                        size.building_seconds() / context.build_threads as f64,
                    ),
                });
                build::build(&classes, &refinement, metric, &spec.name, context)
            })?;
            let row = 8 * size.plane_bytes();
            Ok(Self {
                base: entries[entries.len() - 1],
                strides: [row * size.rows(), row, size.width()],
                classes,
                refinement,
                entries,
            })
        })
    }

    pub(crate) fn size(&self) -> Size {
        self.refinement.size
    }

    /// Finds the cube's entry and starts to fetch it.
    #[inline(always)]
    pub(super) fn spot<L: Lanes>(&self, lanes: L, cube: &Cube) -> usize {
        let coset = self.classes.locate(lanes, cube);
        let (row, place) = self.refinement.locate(lanes, cube, coset.symmetry);
        let index = coset.class * self.strides[0]
            + row * self.strides[1]
            + coset.twist * self.strides[2]
            + place;
        prefetch(&self.entries, index / 4);
        index
    }

    #[inline(always)]
    pub(super) fn code(&self, spot: usize) -> u8 {
        self.entries[spot / 4] >> (spot % 4 * 2) & 3
    }

    /// The lower bound that a code stands for.
    #[inline(always)]
    pub(super) fn bound(&self, code: u8) -> u8 {
        if code == 0 { 0 } else { self.base + code }
    }
}
