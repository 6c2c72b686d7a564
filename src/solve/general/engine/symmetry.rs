//! Finds the symmetries of a problem from its steps and goals alone.
//!
//! A state is a colouring of stickers. A symmetry moves the stickers and renames the colours in such
//! a way that steps become steps of the same cost and goals become goals, so it keeps every
//! distance. Rotations, mirrors and the four ways to end with a free `U` all turn up this way, on a
//! puzzle whose file mentions none of them.

use std::collections::{HashMap, HashSet};

use super::keys::MAX_SYMMETRIES;
use super::layout::StateLayout;
use super::steps::Steps;
use super::stickers::orbits;
use crate::random::mix;

/// Problems larger than these go without symmetry, as looking for it would cost too much.
const MAX_GOALS: usize = 256;
const MAX_POINTS: usize = 1024;
/// How many images of a step are tried before settling for the symmetries found so far.
const EFFORT: usize = 200_000;

type Images = Vec<usize>;

/// Sticker `p` goes to `points[p]`, and colour `c` becomes `colours[c]`.
#[derive(Clone)]
pub(super) struct StateSymmetry {
    pub(super) points: Images,
    pub(super) colours: Images,
    /// What becomes of each step and then each goal. Symmetries that agree here are the same.
    effect: Images,
}

/// The stickers of a layout. Each orbit of them has colours of its own.
pub(super) struct Colouring<'a> {
    layout: &'a StateLayout,
    /// Each lane's first sticker, and one past the last.
    first: Vec<usize>,
    /// Each sticker's orbit's first colour.
    palette: Vec<usize>,
    colours: usize,
    /// The stickers of each orbit.
    orbits: Vec<Vec<usize>>,
    /// After a step, sticker `p` has the colour that `perm[p]` had.
    perms: Vec<Images>,
}

impl<'a> Colouring<'a> {
    pub(super) fn new(layout: &'a StateLayout, steps: &Steps) -> Self {
        let mut first = vec![0];
        for lane in 0..layout.lanes() {
            first.push(first[lane] + layout.sub_orbit(lane).orientations);
        }
        let permutation = |step: u8| {
            let lanes = layout
                .shuffles
                .sources(step)
                .take(layout.lanes())
                .enumerate();
            let points = lanes.flat_map(|(lane, (from, added))| {
                let sub_orbit = layout.sub_orbit(lane);
                let (count, twist) = (sub_orbit.orientations, added / sub_orbit.moduli.len());
                let from = first[from];
                (0..count).map(move |side| from + (side + twist) % count)
            });
            points.collect()
        };
        let perms: Vec<Images> = steps.indices().map(permutation).collect();
        let lowest = orbits(first[layout.lanes()], &perms);
        let (mut palette, mut colours, mut orbits) = (Vec::new(), 0, Vec::new());
        for lane in 0..layout.lanes() {
            for point in first[lane]..first[lane + 1] {
                if lowest[point] == point {
                    palette.push(colours);
                    colours += layout.sub_orbit(lane).codes();
                    orbits.push(
                        (point..lowest.len())
                            .filter(|&p| lowest[p] == point)
                            .collect(),
                    );
                } else {
                    palette.push(palette[lowest[point]]);
                }
            }
        }
        Self {
            layout,
            first,
            palette,
            colours,
            orbits,
            perms,
        }
    }

    /// The stickers of `lane`, and the colours they have when it holds `code`.
    pub(super) fn paint(&self, lane: usize, code: usize) -> impl Iterator<Item = (usize, usize)> {
        let sub_orbit = self.layout.sub_orbit(lane);
        let points = (self.first[lane]..self.first[lane + 1]).enumerate();
        points.map(move |(side, point)| (point, self.palette[point] + sub_orbit.look(code, side)))
    }

    /// A group of at most [`MAX_SYMMETRIES`] symmetries, the identity first.
    pub(super) fn symmetries(&self, steps: &Steps, goals: &[Vec<u8>]) -> Vec<StateSymmetry> {
        let identity = |effect| StateSymmetry {
            points: (0..self.palette.len()).collect(),
            colours: (0..self.colours).collect(),
            effect,
        };
        if goals.len() > MAX_GOALS || self.palette.len() > MAX_POINTS {
            return vec![identity(Vec::new())];
        }
        let painted = |goal: &Vec<u8>| {
            let lanes = 0..self.layout.lanes();
            let points = lanes.flat_map(|lane| self.paint(lane, goal[lane].into()));
            points.map(|(_, colour)| colour).collect()
        };
        // Steps that differ only in what the goal ignores are one step here.
        let mut seen = HashSet::new();
        let (mut moves, mut families, mut generators) = (Vec::new(), HashSet::new(), Vec::new());
        for (perm, step) in self.perms.iter().zip(steps.turns()) {
            if seen.insert((perm, step.cost)) {
                if families.insert(step.family) {
                    generators.push(moves.len());
                }
                moves.push((perm.clone(), step.cost));
            }
        }
        let mut finder = SymmetryFinder {
            colouring: self,
            group: vec![identity((0..moves.len() + goals.len()).collect())],
            moves,
            generators,
            goals: goals.iter().map(painted).collect(),
            shapes: HashMap::new(),
            found: Vec::new(),
            effort: EFFORT,
        };
        finder.extend(&mut Vec::new());
        finder.group
    }
}

struct SymmetryFinder<'a> {
    colouring: &'a Colouring<'a>,
    moves: Vec<(Images, u32)>,
    /// One move of each family. Their images decide a symmetry.
    generators: Vec<usize>,
    goals: Vec<Images>,
    shapes: HashMap<(usize, usize), u64>,
    /// Symmetries that generate `group`.
    found: Vec<StateSymmetry>,
    group: Vec<StateSymmetry>,
    effort: usize,
}

impl SymmetryFinder<'_> {
    /// A hash of the cycle lengths of one move after another, which a symmetry keeps.
    fn shape(&mut self, a: usize, b: usize) -> u64 {
        let (first, second) = (&self.moves[a].0, &self.moves[b].0);
        *self.shapes.entry((a, b)).or_insert_with(|| {
            let mut seen = vec![false; first.len()];
            let cycles = (0..first.len()).map(|mut point| {
                let mut length = 0;
                while !std::mem::replace(&mut seen[point], true) {
                    (point, length) = (first[second[point]], length + 1);
                }
                mix(length)
            });
            cycles.fold(0, u64::wrapping_add)
        })
    }

    /// Tries every way to choose images for the generators that `images` leaves open.
    fn extend(&mut self, images: &mut Vec<usize>) {
        let Some(&generator) = self.generators.get(images.len()) else {
            return (0..self.goals.len()).for_each(|goal| self.adopt(images, goal));
        };
        for image in 0..self.moves.len() {
            if self.effort == 0 || self.group.len() * 2 > MAX_SYMMETRIES {
                return;
            }
            self.effort -= 1;
            if self.moves[image].1 != self.moves[generator].1 || images.contains(&image) {
                continue;
            }
            images.push(image);
            let agrees = (images.iter().enumerate()).all(|(index, &other)| {
                self.shape(self.generators[index], generator) == self.shape(other, image)
            });
            if agrees {
                self.extend(images);
            }
            images.pop();
        }
    }

    /// Adds the symmetry with these images that takes the first goal to `goal`, if there is one.
    fn adopt(&mut self, images: &[usize], goal: usize) {
        let first_goal = self.moves.len();
        let known = |symmetry: &StateSymmetry| {
            symmetry.effect[first_goal] == first_goal + goal
                && (self.generators.iter().zip(images)).all(|(&g, &to)| symmetry.effect[g] == to)
        };
        if self.effort == 0 || self.group.iter().any(known) {
            return;
        }
        self.effort = self.effort.saturating_sub(EFFORT / 2000);
        let Some(symmetry) = self.realise(images, goal) else {
            return;
        };
        self.found.push(symmetry);
        if let Some(group) = self.closure() {
            self.group = group;
        } else {
            self.found.pop();
            self.effort = self.effort.saturating_sub(EFFORT / 50);
        }
    }

    fn realise(&self, images: &[usize], goal: usize) -> Option<StateSymmetry> {
        let Colouring {
            orbits, colours, ..
        } = self.colouring;
        let mut points = vec![0; self.goals[0].len()];
        let mut renamed: Images = (0..*colours).collect();
        let mut unused: Vec<&Vec<usize>> = orbits.iter().collect();
        for orbit in orbits {
            let mut tries = (unused.iter().enumerate())
                .filter(|(_, other)| other.len() == orbit.len())
                .flat_map(|(index, other)| other.iter().map(move |&point| (index, point)));
            let (index, pairs) = tries.find_map(|(index, point)| {
                Some((index, self.spread(images, goal, (orbit[0], point))?))
            })?;
            unused.remove(index);
            for (from, to) in pairs {
                points[from] = to;
                renamed[self.goals[0][from]] = self.goals[goal][to];
            }
        }
        // The choices above were guesses about generators and one goal; this is the proof for all.
        let carried = |values: &Images, through: &Images| {
            let mut out = vec![0; points.len()];
            for (&to, &value) in points.iter().zip(values) {
                out[to] = through[value];
            }
            out
        };
        let moves = self.moves.iter().map(|(perm, cost)| {
            let image = (carried(perm, &points), *cost);
            self.moves.iter().position(|other| *other == image)
        });
        let goals = self.goals.iter().map(|painted| {
            let image = carried(painted, &renamed);
            Some(self.moves.len() + self.goals.iter().position(|other| *other == image)?)
        });
        let effect = moves.chain(goals).collect::<Option<_>>()?;
        Some(StateSymmetry {
            points,
            colours: renamed,
            effect,
        })
    }

    /// Where each sticker of an orbit must go once one does, if that suits the moves and colours.
    fn spread(
        &self,
        images: &[usize],
        goal: usize,
        seed: (usize, usize),
    ) -> Option<Vec<(usize, usize)>> {
        const UNSET: usize = usize::MAX;
        /// Records `from` and `to` as partners. `None` if either has another.
        fn pair(partners: &mut [[usize; 2]], from: usize, to: usize) -> Option<bool> {
            let new = partners[from][0] == UNSET && partners[to][1] == UNSET;
            if new {
                (partners[from][0], partners[to][1]) = (to, from);
            }
            (partners[from][0] == to).then_some(new)
        }
        let mut points = vec![[UNSET; 2]; self.goals[0].len()];
        let mut colours = vec![[UNSET; 2]; self.colouring.colours];
        pair(&mut points, seed.0, seed.1)?;
        let (mut pairs, mut done) = (vec![seed], 0);
        while let Some(&(from, to)) = pairs.get(done) {
            pair(&mut colours, self.goals[0][from], self.goals[goal][to])?;
            for (&generator, &image) in self.generators.iter().zip(images) {
                let next = (self.moves[generator].0[from], self.moves[image].0[to]);
                if pair(&mut points, next.0, next.1)? {
                    pairs.push(next);
                }
            }
            done += 1;
        }
        let whole = |orbit: &Vec<usize>| orbit[0] == seed.0 && orbit.len() == pairs.len();
        self.colouring.orbits.iter().any(whole).then_some(pairs)
    }

    /// The group that the symmetries found generate, unless it is too large.
    fn closure(&self) -> Option<Vec<StateSymmetry>> {
        let then =
            |first: &Images, second: &Images| first.iter().map(|&x| second[x]).collect::<Images>();
        let mut group = vec![self.group[0].clone()];
        let mut done = 0;
        while done < group.len() {
            for next in &self.found {
                let effect = then(&group[done].effect, &next.effect);
                if group.iter().all(|known| known.effect != effect) {
                    group.push(StateSymmetry {
                        points: then(&group[done].points, &next.points),
                        colours: then(&group[done].colours, &next.colours),
                        effect,
                    });
                }
            }
            if group.len() > MAX_SYMMETRIES {
                return None;
            }
            done += 1;
        }
        Some(group)
    }
}
