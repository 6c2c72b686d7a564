//! The best insertions in a skeleton: a beam for each weight of what is left, from the heaviest down.
//!
//! What an insertion must do is fixed by its place and by what it is to leave, so each is one look-up.

use std::collections::HashMap;
use std::rc::Rc;
use std::sync::LazyLock;

use super::algs::{Algs, Packed, is_few};
use super::attempt::Attempt;
use super::cancel::{End, SkeletonSide};
use super::leaves::{KINDS, Leaves, weight, wrong_counts, wrong_slots};
use super::slices::{insert_slices, with_one_slice};
use super::turns::{axis, extend};
use crate::cube::Turn;
use crate::runtime::Context;
use crate::sort::CompactSort;
use crate::{Alg, Cube, Error, ErrorKind, Face, Move, Result};

const MAX_PIECES: u32 = 12;
const MAX_LENGTH: usize = 80;
/// A beam keeps so many skeletons, at most so much longer than its best.
const WIDTH: usize = 3_000;
const SLACK: usize = 3;
/// It stops once its skeletons have had so many aims between them, and tries slices in so many.
const AIMS: usize = 20_000;
const SLICED: usize = 60;

/// One or more insertions in one skeleton.
pub(crate) struct InsertionStage {
    pub(crate) skeleton: Vec<Turn>,
    /// Each with how many turns come before it.
    pub(crate) inserted: Vec<(usize, Alg)>,
    /// Their face turns, before any cancel.
    pub(crate) added: usize,
    pub(crate) result: Vec<Turn>,
    pub(crate) leaves: Leaves,
}

enum Insertion {
    /// If `is_swapped`, the two turns beside it change places first.
    Alg {
        at: usize,
        is_swapped: bool,
        alg: Packed,
    },
    Slices(Vec<(usize, Move)>),
}

struct Skeleton {
    turns: Vec<Turn>,
    left: Cube,
    origin: Option<(Rc<Skeleton>, Insertion)>,
}

impl Skeleton {
    fn stages(&self) -> Vec<InsertionStage> {
        let Some((parent, insertion)) = &self.origin else {
            return Vec::new();
        };
        let (mut stages, mut skeleton) = (parent.stages(), parent.turns.clone());
        let added = match insertion {
            Insertion::Slices(slices) => 2 * slices.len(),
            Insertion::Alg { alg, .. } => alg.len(),
        };
        let inserted = match *insertion {
            Insertion::Slices(ref slices) => slices
                .iter()
                .map(|(at, slice)| (*at, slice.clone().into()))
                .collect(),
            Insertion::Alg {
                at,
                is_swapped,
                alg,
            } => {
                if is_swapped {
                    skeleton.swap(at - 1, at);
                }
                vec![(at, alg.turns().map(Move::from).collect())]
            }
        };
        stages.push(InsertionStage {
            skeleton,
            inserted,
            added,
            result: self.turns.clone(),
            leaves: Leaves(self.left),
        });
        stages
    }
}

struct InsertionBeam {
    skeletons: Vec<Skeleton>,
    /// Only shorter ones are taken.
    bound: usize,
}

impl InsertionBeam {
    fn offer(&mut self, skeleton: Skeleton) {
        let slack = if skeleton.left.is_solved() {
            0
        } else {
            SLACK + 1
        };
        self.bound = self.bound.min(skeleton.turns.len() + slack);
        self.skeletons.push(skeleton);
        if self.skeletons.len() == 2 * WIDTH {
            self.trim();
        }
    }

    fn trim(&mut self) {
        self.skeletons
            .compact_sort_by(|a, b| (a.turns.len(), &a.turns).cmp(&(b.turns.len(), &b.turns)));
        self.skeletons.dedup_by(|a, b| a.turns == b.turns);
        let shortest = self.skeletons.first().map_or(0, |it| it.turns.len());
        self.skeletons.truncate(
            self.skeletons
                .partition_point(|it| it.turns.len() <= shortest + SLACK)
                .min(WIDTH),
        );
        self.bound = self
            .skeletons
            .get(WIDTH - 1)
            .map_or(self.bound, |it| it.turns.len());
    }
}

/// Every cycle of `length` pieces of one kind whose twists add up, with its slots.
fn all_cycles(kind: usize, length: u32) -> Vec<(Cube, u32)> {
    let (first, count, ways) = KINDS[kind];
    let digits = |number: usize, base: usize| {
        Vec::from_iter((0..length).map(|it| number / base.pow(it) % base))
    };
    let is_cycle = |slots: &Vec<usize>| {
        slots[1..].iter().all(|&it| it > slots[0]) && slots.windows(2).all(|it| it[0] != it[1])
    };
    let mut cycles = Vec::new();
    for slots in (0..count.pow(length))
        .map(|it| digits(it, count))
        .filter(is_cycle)
    {
        for twists in (0..ways.pow(length))
            .map(|it| digits(it, ways))
            .filter(|it| it.iter().sum::<usize>() % ways == 0)
        {
            let mut cube = Cube::SOLVED;
            for (place, twist) in twists.into_iter().enumerate() {
                cube.set_edge(
                    first + slots[place],
                    slots[(place + 1) % slots.len()],
                    twist,
                );
            }
            cycles.push((cube, wrong_slots(&cube)));
        }
    }
    cycles
}

/// What is left after each 3-cycle, or swap of two corners and two edges, if it weighs less than `bound`.
fn lighter(left: &Cube, bound: usize) -> Vec<Cube> {
    static CYCLES: LazyLock<[Vec<(Cube, u32)>; 4]> =
        LazyLock::new(|| [(0, 3), (1, 3), (0, 2), (1, 2)].map(|it| all_cycles(it.0, it.1)));
    let wrong = wrong_slots(left);
    // Those that disturb at most one solved piece.
    let near = |list: usize| {
        CYCLES[list]
            .iter()
            .filter(move |it| it.1 & !wrong & (it.1 & !wrong).wrapping_sub(1) == 0)
            .map(|it| it.0)
    };
    let mut all = Vec::from_iter(near(0).chain(near(1)).map(|it| *left * it));
    if left.corners_are_odd() {
        let own = weight(left);
        let gains =
            |list: usize| Vec::from_iter(near(list).filter(|&it| weight(&(*left * it)) <= own));
        let edges = gains(3);
        all.extend(
            gains(2)
                .into_iter()
                .flat_map(|corners| edges.iter().map(move |&it| *left * corners * it)),
        );
    }
    all.retain(|it| weight(it) < bound);
    all
}

struct InsertionSearch<'a> {
    scramble: Cube,
    algs: &'a Algs,
    /// By the weight of what is left.
    beams: Vec<InsertionBeam>,
    lighter: HashMap<Cube, Rc<[Cube]>>,
    aims: HashMap<Cube, Rc<[(Cube, usize)]>>,
}

impl InsertionSearch<'_> {
    /// What one alg may leave in place of `left`, with its weight: the work of one cycle or two, or of all.
    /// In the skeleton that was given, the first of two cycles need gain nothing: two swaps may leave a
    /// 3-cycle of a 5-cycle.
    fn aims(&mut self, left: &Cube, is_given: bool) -> Rc<[(Cube, usize)]> {
        let Self {
            aims,
            lighter: known,
            ..
        } = self;
        let level = is_given.then(|| lighter(left, weight(left) + 1).into());
        let mut lighter = |cube: &Cube| {
            known
                .entry(*cube)
                .or_insert_with(|| lighter(cube, weight(cube)).into())
                .clone()
        };
        let make = || {
            let (once, back) = (level.unwrap_or_else(|| lighter(left)), left.inverse());
            let mut all = vec![Cube::SOLVED];
            for next in once.iter() {
                all.extend(lighter(next).iter().chain([next]));
            }
            all.sort_unstable_by_key(|it| [0, 1, 2].map(|word| it.word(word)));
            all.dedup();
            all.retain(|&it| is_few(wrong_counts(&(back * it))));
            let (heaviest, weighed) = (weight(left), all.into_iter().map(|it| (it, weight(&it))));
            weighed.filter(|it| it.1 < heaviest).collect()
        };
        aims.entry(*left).or_insert_with(make).clone()
    }

    fn insert_algs(&mut self, parent: &Rc<Skeleton>, aims: &[(Cube, usize)]) {
        let (own, mut result, mut finishing) = (&parent.turns, Vec::new(), None);
        let commute =
            |at: usize| (1..own.len()).contains(&at) && axis(own[at - 1]) == axis(own[at]);
        let places = (0..=own.len())
            .flat_map(|at| [(at, false), (at, true)])
            .filter(|it| !it.1 || commute(it.0));
        for (at, is_swapped) in places {
            let mut turns = own.clone();
            if is_swapped {
                turns.swap(at - 1, at);
            }
            let (before, after) = turns.split_at(at);
            let back = self.scramble.after(before.iter().copied()).inverse();
            let rest = (back * parent.left).inverse();
            let left_side = SkeletonSide::new(End::of(before.iter().rev().copied()));
            let right_side = SkeletonSide::new(End::of(after.iter().copied()));
            for (aim, class) in self.algs.doing(aims.iter().map(|aim| back * aim.0 * rest)) {
                let (left, weight) = aims[aim];
                for entry in class.entries {
                    let length = entry.length as usize;
                    // Of two algs that finish one skeleton equally well, the shorter is the one to write.
                    let is_plainer = weight == 0 && finishing.is_some_and(|it| length < it);
                    let bound = self.beams[weight].bound.min(self.beams[0].bound + 1)
                        + usize::from(is_plainer);
                    let cancelled = left_side.most_cancelled(class.symmetry, entry.ends[0])
                        + right_side.most_cancelled(class.symmetry, entry.ends[1]);
                    if turns.len() + length >= bound + cancelled {
                        continue;
                    }
                    let alg = class.alg(entry);
                    result.clear();
                    result.extend_from_slice(before);
                    extend(&mut result, alg.turns().chain(after.iter().copied()));
                    if result.len() < bound {
                        finishing = (weight == 0).then(|| alg.len()).or(finishing);
                        let origin = Some((
                            Rc::clone(parent),
                            Insertion::Alg {
                                at,
                                is_swapped,
                                alg,
                            },
                        ));
                        self.beams[weight].offer(Skeleton {
                            turns: result.clone(),
                            left,
                            origin,
                        });
                    }
                }
            }
        }
    }

    /// Offers `parent` with each face turn or slice at each place. If `twice`, a second slice may follow
    /// a first, as six centres need.
    fn insert_moves(&mut self, parent: &Rc<Skeleton>, twice: bool) {
        let mut halfway = Vec::new();
        for at in 0..=parent.turns.len() {
            let faces = Turn::all().map(|turn| {
                let mut turns = parent.turns[..at].to_vec();
                extend(
                    &mut turns,
                    [turn].into_iter().chain(parent.turns[at..].iter().copied()),
                );
                (
                    Insertion::Alg {
                        at,
                        is_swapped: false,
                        alg: Packed::new(&[turn]),
                    },
                    turns,
                )
            });
            let slices = with_one_slice(&parent.turns, at)
                .map(|(slice, turns)| (Insertion::Slices(vec![(at, slice)]), turns));
            for (insertion, turns) in faces.chain(slices) {
                let (left, is_slice) = (
                    self.scramble.after(turns.iter().copied()),
                    matches!(insertion, Insertion::Slices(_)),
                );
                let origin = Some((Rc::clone(parent), insertion));
                let (skeleton, lighter) = (
                    Skeleton {
                        turns,
                        left,
                        origin,
                    },
                    weight(&left),
                );
                if !is_workable(&left) && twice && is_slice {
                    halfway.push(skeleton);
                } else if is_workable(&left)
                    && lighter + 1 < self.beams.len()
                    && skeleton.turns.len() < self.beams[lighter].bound
                {
                    self.beams[lighter].offer(skeleton);
                }
            }
        }
        // Last, so that one slice is preferred to two that are no better.
        halfway
            .into_iter()
            .for_each(|it| self.insert_moves(&Rc::new(it), false));
    }

    fn insert_slices(&mut self, parent: &Rc<Skeleton>) {
        for way in Face::ALL[..3]
            .iter()
            .flat_map(|&face| insert_slices(self.scramble, &parent.turns, face))
        {
            let lighter = Some(weight(&way.cube)).filter(|&it| it < weight(&parent.left));
            if let Some(beam) = lighter
                .map(|it| &mut self.beams[it])
                .filter(|it| way.turns.len() < it.bound)
            {
                let origin = Some((Rc::clone(parent), Insertion::Slices(way.slices)));
                beam.offer(Skeleton {
                    turns: way.turns,
                    left: way.cube,
                    origin,
                });
            }
        }
    }
}

/// Whether few enough pieces are left for algs.
fn is_workable(left: &Cube) -> bool {
    wrong_slots(left).count_ones() <= MAX_PIECES
}

/// The stages that take the attempt's skeleton to a solution: none, if it is one.
pub(crate) fn insertions(attempt: &Attempt, context: Context) -> Result<Vec<InsertionStage>> {
    let (turns, left) = (attempt.skeleton(), attempt.left());
    let pieces: u32 = Leaves(left).counts().iter().sum();
    if left.is_solved() {
        return Ok(Vec::new());
    }
    if pieces > MAX_PIECES || turns.len() > MAX_LENGTH {
        let message = format!(
            "this skeleton has {} moves and leaves {pieces} pieces ({}); insertions take at most {MAX_LENGTH} moves and {MAX_PIECES} pieces",
            turns.len(),
            Leaves(left)
        );
        return Err(Error::new(ErrorKind::Limit, message));
    }
    let (algs, heaviest) = (Algs::get(context)?, weight(&left));
    let beams = (0..=heaviest)
        .map(|_| InsertionBeam {
            skeletons: Vec::new(),
            bound: 2 * MAX_LENGTH,
        })
        .collect();
    let mut search = InsertionSearch {
        scramble: attempt.scramble,
        algs: &algs,
        beams,
        lighter: HashMap::new(),
        aims: HashMap::new(),
    };
    let given = || Skeleton {
        turns: turns.clone(),
        left,
        origin: None,
    };
    search.insert_moves(&Rc::new(given()), !is_workable(&left));
    if is_workable(&left) {
        search.beams[heaviest].offer(given());
    }
    for weight in (1..=heaviest).rev() {
        search.beams[weight].trim();
        let mut tried = 0;
        for (rank, skeleton) in std::mem::take(&mut search.beams[weight].skeletons)
            .into_iter()
            .enumerate()
        {
            context.control.check()?;
            if tried > AIMS || skeleton.turns.len() > search.beams[0].bound {
                break;
            }
            let (aims, skeleton) = (
                search.aims(&skeleton.left, skeleton.origin.is_none()),
                Rc::new(skeleton),
            );
            search.insert_algs(&skeleton, &aims);
            if rank < SLICED {
                search.insert_slices(&skeleton);
            }
            tried += aims.len();
        }
    }
    let best = search.beams[0].skeletons.last().ok_or_else(|| {
        let message = format!(
            "no insertions of algs of at most {} moves were found for {}",
            algs.longest,
            Leaves(left)
        );
        Error::new(ErrorKind::NoSolution, message)
    })?;
    if !attempt
        .scramble
        .after(best.turns.iter().copied())
        .is_solved()
    {
        return Err(Error::new(
            ErrorKind::Internal,
            "the insertions do not solve the scramble",
        ));
    }
    Ok(best.stages())
}
