//! Every product of some cubes and their lists of prefixes, in the order of the table.
//!
//! A group of prefixes gives products with the same twists, and the keys of one class of twists lie
//! in one 130th of the table. Sorting the groups, which are few, thus keeps the look-ups within some
//! megabytes at a time. There they find their pages at once, and cost a third of what they would.

use std::ops::ControlFlow;

use super::double_cosets::{DoubleCosets, Sorted, StandardForm};
use super::prefixes::{GROUP, PrefixList};
use super::view::View;
use crate::Cube;
use crate::runtime::prefetch;
use crate::simd::Lanes;

/// The most forms that are handed on at once.
pub(super) const BATCH: usize = 256;
/// The products that are worth sorting together. More would take more memory and gain little.
const ENOUGH: usize = 1 << 20;
/// How many groups ahead a group's pairs are sent for.
const AHEAD: usize = 4;

/// One group of one cube's list.
#[derive(Clone, Copy, Default)]
struct TwistGroup {
    twists: Sorted,
    operand: u16,
    start: u16,
    end: u16,
}

pub(super) struct Join<'a> {
    cosets: &'a DoubleCosets,
    operands: Vec<(Cube, &'a [Cube])>,
    groups: Vec<TwistGroup>,
    /// The same by the class of their products' twists.
    sorted: Vec<TwistGroup>,
    products: usize,
}

/// From a form's tag: the places of its cube among those that were added, and of its pair in that cube's list.
pub(super) fn origin(tag: u32) -> (usize, usize) {
    (tag as usize >> 16, tag as usize % (1 << 16))
}

impl<'a> Join<'a> {
    pub(super) fn new(cosets: &'a DoubleCosets) -> Self {
        Self {
            cosets,
            operands: Vec::new(),
            groups: Vec::new(),
            sorted: Vec::new(),
            products: 0,
        }
    }

    pub(super) fn is_full(&self) -> bool {
        self.products >= ENOUGH || self.operands.len() >= 1 << 14
    }

    /// Adds a cube, which `view` has yet to hold, with the list for that view.
    #[inline(always)]
    pub(super) fn add<L: Lanes>(
        &mut self,
        lanes: L,
        cube: &Cube,
        view: &View,
        list: &'a PrefixList,
    ) {
        let cube = lanes.mul(&lanes.mul(&view.before, cube), &view.after);
        let operand = self.operands.len() as u16;
        self.operands.push((cube, &list.pairs));
        self.products += list.pairs.len();
        self.groups.reserve(list.groups.len());
        for bounds in list.groups.windows(2) {
            let (start, end) = (bounds[0], bounds[1]);
            let product = lanes.mul(&list.pairs[usize::from(start)], &cube);
            let twists = self.cosets.twists(lanes, &product, view.ends);
            self.groups.push(TwistGroup {
                twists,
                operand,
                start,
                end,
            });
        }
    }

    fn sort(&mut self) {
        let class = |group: &TwistGroup| usize::from(group.twists.class);
        let mut places = [0; DoubleCosets::TWISTS + 1];
        (self.groups.iter()).for_each(|group| places[class(group) + 1] += 1);
        (1..places.len()).for_each(|class| places[class] += places[class - 1]);
        self.sorted.resize(self.groups.len(), TwistGroup::default());
        for group in self.groups.drain(..) {
            self.sorted[places[class(&group)]] = group;
            places[class(&group)] += 1;
        }
    }

    /// Hands on the products' forms in batches until told to stop, and forgets the cubes.
    #[inline(always)]
    pub(super) fn drain<L: Lanes>(
        &mut self,
        lanes: L,
        mut visit: impl FnMut(&[StandardForm]) -> ControlFlow<()>,
    ) {
        if std::mem::take(&mut self.products) == 0 {
            return self.operands.clear();
        }
        self.sort();
        let (cosets, mut forms, mut count) = (self.cosets, [StandardForm::default(); BATCH], 0);
        for (number, group) in self.sorted.iter().enumerate() {
            if let Some(later) = self.sorted.get(number + AHEAD) {
                let pairs = self.operands[usize::from(later.operand)].1;
                (0..4).for_each(|line| prefetch(pairs, usize::from(later.start) + 2 * line));
            }
            let (cube, pairs) = &self.operands[usize::from(group.operand)];
            let cube = cosets.untwisted(lanes, cube, group.twists);
            let pairs = &pairs[group.start.into()..group.end.into()];
            let tags = (u32::from(group.operand) << 16) + u32::from(group.start)..;
            for ((form, pair), tag) in forms[count..].iter_mut().zip(pairs).zip(tags) {
                *form = cosets.form(lanes, lanes.mul(pair, &cube), group.twists, tag);
            }
            count += pairs.len();
            let is_due = count > BATCH - GROUP || number + 1 == self.sorted.len();
            if is_due && visit(&forms[..std::mem::take(&mut count)]).is_break() {
                break;
            }
        }
        self.operands.clear();
    }
}
