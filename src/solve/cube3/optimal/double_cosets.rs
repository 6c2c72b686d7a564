//! A key for a cube that neither its first run nor its last changes, nor a symmetry.
//!
//! A first run only renames pieces, which [`labelled`](super::view::labelled) cubes do not show.
//! The last run and the symmetries that keep both axes make a group of 256 or 128, which is used up
//! in bringing three things to a standard form:
//!
//! 1. the twists;
//! 2. which slots of the last run's two layers hold slice edges;
//! 3. the layer between those, which the group can turn alone.
//!
//! Each has a table of a few kilobytes, where one for the whole coset would miss the cache. Until the
//! end only slots are moved. What the symmetries do to labels and flips is then done once.

use std::array::from_fn;

use super::view::{Ends, colour};
use crate::simd::{Lanes, Plain, ones};
use crate::solve::cube3::domino::{Step, TWISTS, boxed, with_edges, with_twist};
use crate::{Cube, Symmetry};

/// The ways to flip the outer layers' edges, given the middle layer's.
const OUTER_FLIPS: u32 = 128;

/// The bytes of a cube that are slots.
const SLOTS: u32 = 0x00ff_0fff;

/// The bits of a *renaming*, which is what symmetries have done to labels. They compose by XOR.
const LAYERS_EXCHANGED: u8 = 1;
const DIAGONALS_EXCHANGED: u8 = 2;
/// R has taken the place of F, which flips the slice edges and the middle layer's slots.
const SIDES_EXCHANGED: u8 = 4;
/// No renaming, but carried with them: the ends are [`Ends::Crossed`].
const CROSSED: u8 = 8;

/// A last run and then a symmetry.
#[derive(Clone, Copy, Default)]
struct Element {
    /// With the last run's axis upright: 16 times the symmetry, plus the run.
    slots: u8,
    renaming: u8,
}

impl Element {
    fn new(run: Step, symmetry: Symmetry, ends: Ends) -> Self {
        let (upright, edges) = (ends.upright(), &symmetry.relocation().edges);
        let turned = upright.inverse().then(symmetry).then(upright);
        Self {
            slots: (16 * turned.index() + run.transformed(upright).index()) as u8,
            renaming: colour(edges[0].0) * LAYERS_EXCHANGED
                + colour(edges[8].0) * DIAGONALS_EXCHANGED
                + edges[8].1 as u8 * SIDES_EXCHANGED,
        }
    }
}

/// One member of the group, as the tables are worked out from it.
#[derive(Clone, Copy)]
struct GroupMember {
    run: Step,
    symmetry: Symmetry,
    element: Element,
    inverse: Element,
}

/// The class of one part of a cube, and what takes that part to the class's first member.
#[derive(Clone, Copy, Default)]
#[repr(C, align(4))]
pub(super) struct Sorted {
    pub(super) class: u16,
    by: Element,
}

/// A labelled cube whose twists are in their standard form.
#[derive(Clone, Copy, Default)]
pub(super) struct StandardForm {
    cube: Cube,
    outer: Sorted,
    renaming: u8,
    /// For its maker to know it by.
    pub(super) tag: u32,
}

/// The keys of the two cubes of a labelled one.
#[derive(Clone, Copy)]
pub(super) struct Keys {
    /// What they share: the number of their coset of H, in its standard form.
    pub(super) cell: u32,
    /// A bit for each slot.
    pub(super) colours: [u32; 2],
}

pub(super) struct DoubleCosets {
    /// What the corners of a mask, twisted once, add to the twists' number.
    digits: [u16; 256],
    /// By [`Ends`] and twists.
    twists: Box<[Sorted; 2 * 4096]>,
    /// By the class of the twists, and the mask of slice edges in the outer layers.
    outers: Box<[Sorted; 256 * 256]>,
    /// By [`middle_place`]. Classes are numbered among those with as many slice edges.
    middles: [Sorted; 1024],
    /// By the class of twists and outer layers: its first cell.
    cells: Box<[u32; 1 << 14]>,
    /// By an element's `slots`, and by a renaming.
    slots: [Cube; 256],
    renamings: [Cube; 16],
    /// By [`middle_place`]: every turn that takes it to its class's first member.
    middle_turns: Vec<Vec<Element>>,
    /// By the class of twists and outer layers: the elements that keep its first member, but for
    /// those that differ from an earlier one by a turn of the middle layer.
    stabilisers: Vec<Vec<Element>>,
    /// By each of those two: whether it has several.
    symmetric_middles: [bool; 1024],
    symmetric_outers: Vec<bool>,
}

fn group(ends: Ends) -> Vec<GroupMember> {
    let symmetries = Symmetry::all().take(if ends == Ends::Parallel { 16 } else { 8 });
    let runs = (0..16).map(|run| Step::from_index(16 * ends as usize + run));
    let actions = symmetries.flat_map(|symmetry| {
        let back = symmetry.inverse();
        runs.clone().map(move |run| GroupMember {
            run,
            symmetry,
            element: Element::new(run, symmetry, ends),
            inverse: Element::new(run.inverse().transformed(symmetry), back, ends),
        })
    });
    actions.collect()
}

/// What to put before a labelled cube to rename its pieces.
fn renamer(renaming: u8) -> Cube {
    let when = |bit: u8, change: u8| if renaming & bit == 0 { 0 } else { change };
    let mut cube = Cube::SOLVED;
    for colours in 0..4 {
        cube.bytes[colours] ^= when(LAYERS_EXCHANGED, 3);
        cube.bytes[8 + colours] ^= when(DIAGONALS_EXCHANGED, 3) | when(SIDES_EXCHANGED, 0x10);
        cube.bytes[16 + colours] ^= when(LAYERS_EXCHANGED, 3);
    }
    cube
}

#[inline(always)]
fn outer_slice<L: Lanes>(lanes: L, cube: &Cube) -> usize {
    lanes.plane::<3>(cube) as usize % 256
}

/// The middle layer's slice edges and its flips, at four bits each.
#[inline(always)]
fn middle_layer<L: Lanes>(lanes: L, cube: &Cube) -> usize {
    (lanes.plane::<3>(cube) >> 4 & 0xf0 | lanes.plane::<4>(cube) >> 8 & 0x0f) as usize
}

#[inline(always)]
fn middle_place<L: Lanes>(lanes: L, (cube, renaming): &(Cube, u8)) -> usize {
    usize::from(renaming / SIDES_EXCHANGED % 4) * 256 + middle_layer(lanes, cube)
}

impl DoubleCosets {
    /// The classes of twists, and the cells. Symmetric cosets make more than the groups' orders would.
    pub(super) const TWISTS: usize = 130;
    pub(super) const CELLS: usize = 31_975_936;

    pub(super) fn new() -> Self {
        let digit = |slot: usize| 3u16.pow(slot as u32) % TWISTS as u16;
        let symmetries: Vec<Cube> =
            (Symmetry::all().take(16).map(|s| s.conjugators()[1])).collect();
        let slots = |index: usize| (Step::cubes()[index % 16] * symmetries[index / 16]).pieces();
        let mut this = Self {
            digits: from_fn(|corners| ones(corners as u64).map(digit).sum()),
            twists: boxed(Sorted::default()),
            outers: boxed(Sorted::default()),
            middles: [Sorted::default(); 1024],
            cells: boxed(0),
            slots: from_fn(slots),
            renamings: from_fn(|renaming| renamer(renaming as u8)),
            middle_turns: vec![Vec::new(); 1024],
            symmetric_middles: [false; 1024],
            symmetric_outers: Vec::new(),
            stabilisers: Vec::new(),
        };
        let mut twists = 0;
        for ends in [Ends::Parallel, Ends::Crossed] {
            let keeps_outer_layers = |&element: &Element| {
                this.outer_slots(element) == this.outer_slots(Element::default())
            };
            let group = group(ends);
            let elements = group.iter().map(|action| action.element);
            let turns: Vec<Element> = elements.filter(keeps_outer_layers).collect();
            let middles = this.sort_middles(ends, &turns);
            for stabiliser in this.sort_twists(ends, &group, twists) {
                this.sort_outers(twists, &stabiliser, middles);
                twists += 1;
            }
        }
        this
    }

    /// How an element moves the edges and the corners of the outer layers.
    fn outer_slots(&self, element: Element) -> [u64; 2] {
        [0, 2].map(|word| self.slots[usize::from(element.slots)].word(word))
    }

    /// Sorts the middle layers under their `turns`, and counts the classes by their slice edges.
    fn sort_middles(&mut self, ends: Ends, turns: &[Element]) -> [u32; 5] {
        let (mut counts, mut classes) = ([0; 5], [0; 256]);
        for (is_exchanged, layer) in (0..512).map(|place| (place >= 256, place % 256)) {
            let mut cube = Cube::SOLVED;
            (0..4)
                .for_each(|at| cube.set_edge(8 + at, (layer >> 4 >> at & 1) * 8, layer >> at & 1));
            let form = (
                cube,
                ends as u8 * CROSSED + u8::from(is_exchanged) * SIDES_EXCHANGED,
            );
            let image = |&by: &Element| {
                let (cube, renaming) = self.moved(Plain, &form, by);
                let slots_flips = if renaming & SIDES_EXCHANGED == 0 {
                    0
                } else {
                    0xf
                };
                middle_layer(Plain, &(renamer(renaming) * cube)) ^ slots_flips
            };
            let images: Vec<usize> = turns.iter().map(image).collect();
            // Of equals the first is taken, and the identity comes first.
            let (&least, &by) =
                (images.iter().zip(turns).min_by_key(|it| it.0)).expect("the identity is a turn");
            if !is_exchanged && least == layer {
                let count = &mut counts[(layer >> 4).count_ones() as usize];
                (classes[layer], *count) = (*count as u16, *count + 1);
            }
            let (place, class) = (middle_place(Plain, &form), classes[least]);
            self.middles[place] = Sorted { class, by };
            let leading = turns.iter().zip(images).filter(|it| it.1 == least);
            self.middle_turns[place] = leading.map(|it| *it.0).collect();
            self.symmetric_middles[place] = self.middle_turns[place].len() > 1;
        }
        counts
    }

    /// Numbers the classes of twists from `first`, and returns what keeps each one's first member.
    fn sort_twists(
        &mut self,
        ends: Ends,
        group: &[GroupMember],
        first: u16,
    ) -> Vec<Vec<GroupMember>> {
        let [back, upright] = ends.upright().conjugators();
        let (mut seen, mut stabilisers) = ([false; TWISTS], Vec::new());
        while let Some(twists) = seen.iter().position(|seen| !seen) {
            let cube = with_twist(twists) * back;
            let (class, mut stabiliser) = (first + stabilisers.len() as u16, Vec::new());
            for action in group {
                let image = (cube * Step::cubes()[action.run.index()]).transformed(action.symmetry);
                let (image, mut by) = (self.twists_of(Plain, &(image * upright)), action.inverse);
                by.renaming += ends as u8 * CROSSED;
                seen[image] = true;
                self.twists[4096 * ends as usize + image] = Sorted { class, by };
                stabiliser.extend((image == twists).then_some(*action));
            }
            stabilisers.push(stabiliser);
        }
        stabilisers
    }

    /// Sorts the outer layers that go with one class of twists, under the `group` that keeps those.
    fn sort_outers(&mut self, twists: u16, group: &[GroupMember], middles: [u32; 5]) {
        let mut seen = [false; 256];
        for mask in (0..256usize).filter(|mask| mask.count_ones() <= 4) {
            if seen[mask] {
                continue;
            }
            let in_middle = 4 - mask.count_ones() as usize;
            let form = (with_edges(mask | ((1 << in_middle) - 1) << 8, 0), 0);
            let (class, mut stabiliser) = (self.stabilisers.len(), Vec::new());
            for action in group {
                let image = outer_slice(Plain, &self.moved(Plain, &form, action.element).0);
                seen[image] = true;
                self.outers[256 * usize::from(twists) + image] = Sorted {
                    class: class as u16,
                    by: action.inverse,
                };
                let is_like =
                    |&it: &Element| self.outer_slots(it) == self.outer_slots(action.element);
                if image == mask && !stabiliser.iter().any(is_like) {
                    stabiliser.push(action.element);
                }
            }
            self.cells[class + 1] = self.cells[class] + middles[in_middle] * OUTER_FLIPS;
            self.symmetric_outers.push(stabiliser.len() > 1);
            self.stabilisers.push(stabiliser);
        }
    }

    #[inline(always)]
    fn twists_of<L: Lanes>(&self, lanes: L, cube: &Cube) -> usize {
        let number = |plane: u32| usize::from(self.digits[plane as usize >> 16 & 0xff]);
        number(lanes.plane::<4>(cube)) + 2 * number(lanes.plane::<5>(cube))
    }

    /// The class of the twists of a cube as a view with these `ends` shows it. The cells of one class
    /// lie together.
    #[inline(always)]
    pub(super) fn twists<L: Lanes>(&self, lanes: L, cube: &Cube, ends: Ends) -> Sorted {
        // Here and below, the remainders change nothing and spare the bounds checks.
        self.twists[(4096 * ends as usize + self.twists_of(lanes, cube)) % (2 * 4096)]
    }

    /// `cube` with its slots moved as these `twists` call for.
    #[inline(always)]
    pub(super) fn untwisted<L: Lanes>(&self, lanes: L, cube: &Cube, twists: Sorted) -> Cube {
        lanes.permute(cube, &self.slots[usize::from(twists.by.slots)])
    }

    /// The form of a labelled cube that has been [`untwisted`](Self::untwisted).
    #[inline(always)]
    pub(super) fn form<L: Lanes>(
        &self,
        lanes: L,
        cube: Cube,
        twists: Sorted,
        tag: u32,
    ) -> StandardForm {
        StandardForm {
            cube,
            outer: self.outers[usize::from(twists.class) % 256 * 256 + outer_slice(lanes, &cube)],
            renaming: twists.by.renaming,
            tag,
        }
    }

    /// The form of a labelled cube as a view with these `ends` shows it.
    #[cfg(test)]
    pub(super) fn form_of<L: Lanes>(
        &self,
        lanes: L,
        cube: &Cube,
        ends: Ends,
        tag: u32,
    ) -> StandardForm {
        let twists = self.twists(lanes, cube, ends);
        self.form(lanes, self.untwisted(lanes, cube, twists), twists, tag)
    }

    #[inline(always)]
    fn moved<L: Lanes>(&self, lanes: L, (cube, renaming): &(Cube, u8), by: Element) -> (Cube, u8) {
        let slots = &self.slots[usize::from(by.slots)];
        (lanes.permute(cube, slots), renaming ^ by.renaming)
    }

    #[inline(always)]
    pub(super) fn keys<L: Lanes>(&self, lanes: L, form: &StandardForm) -> Keys {
        let sorted = self.moved(lanes, &(form.cube, form.renaming), form.outer.by);
        let middle = self.middles[middle_place(lanes, &sorted)];
        let standard = self.moved(lanes, &sorted, middle.by);
        self.read(lanes, &standard, form.outer.class, middle.class)
    }

    #[inline(always)]
    fn read<L: Lanes>(&self, lanes: L, standard: &(Cube, u8), outer: u16, middle: u16) -> Keys {
        let cube = lanes.mul(&self.renamings[usize::from(standard.1 % 16)], &standard.0);
        let flips = u32::from(middle) * OUTER_FLIPS + lanes.plane::<4>(&cube) % OUTER_FLIPS;
        Keys {
            cell: self.cells[usize::from(outer) % (1 << 14)] + flips,
            colours: [
                lanes.plane::<0>(&cube) & SLOTS,
                lanes.plane::<1>(&cube) & SLOTS,
            ],
        }
    }

    /// Whether a part of the cube is symmetric. It then has several standard forms, and which one
    /// it gets depends on where it starts.
    #[inline(always)]
    pub(super) fn has_twins<L: Lanes>(&self, lanes: L, form: &StandardForm) -> bool {
        let sorted = self.moved(lanes, &(form.cube, form.renaming), form.outer.by);
        self.symmetric_outers[usize::from(form.outer.class)]
            | self.symmetric_middles[middle_place(lanes, &sorted)]
    }

    /// Visits the keys of every standard form of a cube, first those that [`keys`](Self::keys) gives.
    #[inline(always)]
    pub(super) fn each_twin<L: Lanes>(
        &self,
        lanes: L,
        form: &StandardForm,
        mut visit: impl FnMut(Keys),
    ) {
        let sorted = self.moved(lanes, &(form.cube, form.renaming), form.outer.by);
        for &by in &self.stabilisers[usize::from(form.outer.class)] {
            let twin = self.moved(lanes, &sorted, by);
            let place = middle_place(lanes, &twin);
            for &turn in &self.middle_turns[place] {
                let standard = self.moved(lanes, &twin, turn);
                visit(self.read(
                    lanes,
                    &standard,
                    form.outer.class,
                    self.middles[place].class,
                ));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::super::view::{View, labelled};
    use super::*;
    use crate::Random;

    #[test]
    fn the_cells_are_hardly_more_than_the_groups_orders_allow() {
        let cosets = DoubleCosets::new();
        let twists = cosets.twists.iter().map(|it| usize::from(it.class) + 1);
        assert_eq!(twists.max(), Some(DoubleCosets::TWISTS));
        let cells = cosets.cells[cosets.stabilisers.len()] as usize;
        assert_eq!(cells, DoubleCosets::CELLS);
        let least = 2_217_093_120 / 256 + 2_217_093_120 / 128;
        assert!((least..least * 5 / 4).contains(&cells));
    }

    #[test]
    fn a_key_is_the_same_after_a_first_run_a_last_run_and_a_symmetry() {
        let (cosets, mut random) = (DoubleCosets::new(), Random::seeded(5));
        let mut distinct = HashSet::new();
        for ends in [Ends::Parallel, Ends::Crossed] {
            let (group, view) = (group(ends), View::new(0, ends as u8));
            let form = |cube: Cube| {
                let held = labelled([view.before * cube * view.after; 2]);
                cosets.form_of(Plain, &held, ends, 0)
            };
            let key = |keys: Keys| (keys.cell, keys.colours);
            for _ in 0..2000 {
                let (cube, mut twins) = (Cube::random(&mut random), Vec::new());
                cosets.each_twin(Plain, &form(cube), |keys| twins.push(key(keys)));
                assert_eq!(twins[0], key(cosets.keys(Plain, &form(cube))));
                assert!(twins.len() == 1 || cosets.has_twins(Plain, &form(cube)));
                let (first, action) = (random.below(16), group[random.below(group.len())]);
                let other = (Step::cubes()[first] * cube).after(action.run.turns());
                let other = cosets.keys(Plain, &form(other.transformed(action.symmetry)));
                assert!(twins.contains(&key(other)), "{cube:?}");
                assert_eq!(other.colours[0], other.colours[1]);
                assert!(distinct.insert(twins[0]));
            }
        }
    }
}
