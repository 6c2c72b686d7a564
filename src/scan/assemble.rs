//! Fits six photos together: 122,880 placements, in each of 30 colour schemes.
//!
//! Branch and bound over the faces sieves them, by what each edge and corner costs as the piece
//! that suits it best, and then by what each piece costs in the slot that suits it best. The search for
//! the likeliest legal position prices the few that pass.

use super::palette::PerColour;
use super::placement::{
    PlacedPhoto, Placement, Scheme, difference_in_any_hold, side_towards, turned,
};
use crate::Face;
use crate::notation::likeliest::{Fit, Laws, Search};
use crate::sort::CompactSort;

/// The order in which faces get their photos, so that corners are closed early.
const ORDER: [Face; 6] = [Face::U, Face::R, Face::F, Face::L, Face::B, Face::D];
/// The most placements that one sieving may pass, and that are priced in all.
const MAX_PASSED: usize = 30_000;
const MAX_PRICED: usize = 2_000;
/// The cost from which no cube fits at all well, and how many are then priced.
const HOPELESS: f32 = 80.0;
const MAX_HOPELESS: usize = 12;
/// The cost within which a faulty cube fits as well as a legal one. Faults are rare, so it is small.
const AS_WELL: f32 = 2.0;
/// The cost within which no other cube can fit much better.
const PERFECT: f32 = 1.0;

/// A cube that the photos make.
pub(super) struct Assembly {
    pub(super) placement: Placement,
    pub(super) scheme: Scheme,
    pub(super) fit: Fit,
}

pub(super) struct Assemblies {
    /// The cheapest first.
    pub(super) legal: Vec<Assembly>,
    /// Those of other placements than the cheapest's that fit as well but for a law, as a cube with a
    /// twisted corner does.
    pub(super) faulty: Vec<Assembly>,
    /// Whether every placement that might fit was tried, or else several cubes fit perfectly.
    pub(super) is_whole: bool,
}

pub(super) struct Assembler<'a> {
    pub(super) laws: &'static Laws,
    pub(super) size: usize,
    /// For each sticker of the photos, the cost of each colour. The least is 0.
    pub(super) costs: &'a [PerColour],
}

impl Assembler<'_> {
    pub(super) fn search(&self, placement: Placement, scheme: Scheme) -> Search<'static> {
        let stickers = placement.stickers(self.size);
        (self.laws).search(|sticker, face| self.costs[stickers[sticker]][usize::from(scheme[face])])
    }

    /// The cheapest cube and those of other placements and schemes `within` its cost. The
    /// first photo is the top, unless `given` says.
    pub(super) fn assemble(&self, given: Option<Placement>, within: f32) -> Assemblies {
        let choices = match given {
            Some(placement) => placement.0.map(|side| vec![side]),
            None => self.free_choices(),
        };
        let holds = Placement::holds();
        let sieve = |scheme| Sieve::new(self, scheme, &holds, &choices);
        let mut sieves: Vec<Sieve> = self.laws.schemes().iter().copied().map(sieve).collect();
        let (mut found, mut faulty, mut limit) = (Vec::new(), Vec::new(), f32::INFINITY);
        let (mut range, mut priced) = (f32::NEG_INFINITY..within + 2.0, 0);
        let is_whole = loop {
            let mut passed = Vec::new();
            for sieve in &mut sieves {
                sieve.place(0, Placement::default(), 0.0, &range, &mut passed);
            }
            let mut is_whole = passed.len() < MAX_PASSED;
            passed.compact_sort_by(|a, b| a.0.total_cmp(&b.0));
            for (bound, placement, scheme) in passed {
                let most = if limit > HOPELESS && !found.is_empty() {
                    MAX_HOPELESS
                } else {
                    MAX_PRICED
                };
                is_whole &= bound > limit || priced < most;
                if bound > limit || priced >= most {
                    break;
                }
                priced += 1;
                let mut search = self.search(placement, scheme);
                let assembly = |fit| Assembly {
                    placement,
                    scheme,
                    fit,
                };
                let (lawless, legal) = (search.bound(), search.best(limit));
                if lawless < limit && legal.as_ref().is_none_or(|it| it.cost > lawless + AS_WELL) {
                    faulty.push(assembly(search.lawless()));
                }
                if let Some(fit) = legal {
                    limit = limit.min(fit.cost + within);
                    found.push(assembly(fit));
                }
            }
            if limit < range.end || !is_whole && !found.is_empty() {
                break is_whole;
            }
            range = range.end..(limit + 0.01).min(1.4 * range.end);
        };
        found.retain(|it| it.fit.cost <= limit);
        found.compact_sort_by(|a, b| a.fit.cost.total_cmp(&b.fit.cost));
        faulty.retain(|it| {
            it.placement != found[0].placement && it.fit.cost < found[0].fit.cost + AS_WELL
        });
        let differs = |it: &Assembly| {
            !difference_in_any_hold(self.size, &found[0].fit.colours, &it.fit.colours).is_empty()
        };
        let mut perfect = found.iter().take_while(|it| it.fit.cost < PERFECT);
        Assemblies {
            is_whole: is_whole || perfect.any(differs),
            legal: found,
            faulty,
        }
    }

    /// The sides that each face may take. A photo that looks the same when turned is tried one way.
    fn free_choices(&self) -> [Vec<PlacedPhoto>; 6] {
        let each = self.size * self.size;
        let sides = |photo: usize| {
            let costs = &self.costs[photo * each..][..each];
            let is_same = |turns: &usize| {
                (0..each).all(|place| {
                    let mut pairs = costs[place]
                        .iter()
                        .zip(costs[turned(self.size, place, *turns)]);
                    pairs.all(|(a, b)| (a.min(6.0) - b.min(6.0)).abs() < 3.0)
                })
            };
            (0..[1, 2].into_iter().find(is_same).unwrap_or(4))
                .map(move |turns| PlacedPhoto { photo, turns })
        };
        let others: Vec<PlacedPhoto> = (1..6).flat_map(sides).collect();
        Face::ALL.map(|face| match face {
            Face::U => vec![PlacedPhoto::default()],
            _ => others.clone(),
        })
    }
}

/// Lower bounds on the cost of placements in one scheme. The 24 sides of the photos are numbered,
/// and each names the corner at which it starts, going clockwise.
struct Sieve<'a> {
    assembler: &'a Assembler<'a>,
    scheme: Scheme,
    choices: &'a [Vec<PlacedPhoto>; 6],
    /// The colours of each corner in each twist. The first two of each are an edge's.
    pieces: [[usize; 3]; 24],
    /// Costs that are known, by their sides' numbers. Empty where none is asked for twice.
    edges: Vec<f32>,
    corners: Vec<f32>,
}

impl<'a> Sieve<'a> {
    fn new(
        assembler: &'a Assembler<'a>,
        scheme: Scheme,
        holds: &[Placement; 24],
        choices: &'a [Vec<PlacedPhoto>; 6],
    ) -> Self {
        let colours = |hold: Placement| [0, 1, 2].map(|it| usize::from(hold.held(scheme)[it]));
        let sides = if choices[1].len() > 1 { 24 } else { 0 };
        Self {
            assembler,
            scheme,
            choices,
            pieces: holds.map(colours),
            edges: vec![f32::NAN; sides * sides],
            corners: vec![f32::NAN; sides * sides * sides],
        }
    }

    /// Gives the faces from `ORDER[depth]` on their photos in every way whose bound is in `range`.
    fn place(
        &mut self,
        depth: usize,
        mut placement: Placement,
        bound: f32,
        range: &std::ops::Range<f32>,
        passed: &mut Vec<(f32, Placement, Scheme)>,
    ) {
        let Some(&face) = ORDER.get(depth) else {
            let centres = self.centres(placement);
            if bound + centres < range.end {
                let bound = bound.max(self.by_pieces(placement)) + centres;
                passed.extend(
                    range
                        .contains(&bound)
                        .then_some((bound, placement, self.scheme)),
                );
            }
            return;
        };
        let placed = &ORDER[..depth];
        let used = (placed.iter()).fold(0, |used, &it| used | 1 << placement.0[it as usize].photo);
        let number = |side: PlacedPhoto, turns: usize| 4 * side.photo + (side.turns + turns) % 4;
        let facing = face.neighbours().map(|other| {
            let side = placement.0[other as usize];
            (placed.contains(&other)).then(|| number(side, side_towards(other, face)))
        });
        let choices = self.choices;
        for &side in choices[face as usize]
            .iter()
            .filter(|it| used >> it.photo & 1 == 0)
        {
            let mut bound = bound;
            for turns in 0..4 {
                let (own, Some(other)) = (number(side, turns), facing[turns]) else {
                    continue;
                };
                bound += self.edge(own, other);
                if let Some(before) = facing[(turns + 3) % 4] {
                    bound += self.corner([own, before, other / 4 * 4 + (other + 1) % 4]);
                }
            }
            if bound < range.end && passed.len() < MAX_PASSED {
                placement.0[face as usize] = side;
                self.place(depth + 1, placement, bound, range, passed);
            }
        }
    }

    /// The costs of the sticker that is `along` a side.
    fn costs(&self, side: usize, along: usize) -> &'a PerColour {
        let Assembler { size, costs, .. } = *self.assembler;
        &costs[side / 4 * size * size + turned(size, along, side % 4)]
    }

    fn edge(&mut self, own: usize, other: usize) -> f32 {
        let key = 24 * own + other;
        if let Some(&known) = self.edges.get(key).filter(|it| !it.is_nan()) {
            return known;
        }
        let last = self.assembler.size - 1;
        let piece = |along: usize| {
            let (a, b) = (self.costs(own, along), self.costs(other, last - along));
            least(self.pieces.iter().map(|it| a[it[0]] + b[it[1]]))
        };
        let cost = (1..last).map(piece).sum();
        if let Some(known) = self.edges.get_mut(key) {
            *known = cost;
        }
        cost
    }

    /// `sides` start at the corner, and go clockwise round it.
    fn corner(&mut self, mut sides: [usize; 3]) -> f32 {
        while sides[0] > sides[1].min(sides[2]) {
            sides = [sides[1], sides[2], sides[0]];
        }
        let key = 24 * (24 * sides[0] + sides[1]) + sides[2];
        if let Some(&known) = self.corners.get(key).filter(|it| !it.is_nan()) {
            return known;
        }
        let [a, b, c] = sides.map(|side| self.costs(side, 0));
        let cost = least(self.pieces.iter().map(|it| a[it[0]] + b[it[1]] + c[it[2]]));
        if let Some(known) = self.corners.get_mut(key) {
            *known = cost;
        }
        cost
    }

    /// What the edges and corners cost if each is wherever it fits best. On a cube that is nearly
    /// solved, most placements show only real pieces, but some twice and others not at all.
    fn by_pieces(&self, placement: Placement) -> f32 {
        let last = self.assembler.size - 1;
        let number = |face: Face, turns: usize| {
            let side = placement.0[face as usize];
            4 * side.photo + (side.turns + turns) % 4
        };
        // Each side of each face, the one that starts at the same corner, and the one that it meets.
        let sides: [[usize; 3]; 24] = std::array::from_fn(|at| {
            let (face, turns) = (Face::ALL[at / 4], at % 4);
            let facing = |other: Face| number(other, side_towards(other, face));
            let [before, other] = [(turns + 3) % 4, turns].map(|it| face.neighbours()[it]);
            [number(face, turns), facing(before), facing(other)]
        });
        let cheapest = |stickers: [[&PerColour; 3]; 24], count: usize| {
            let cost = |piece: &[usize; 3]| {
                least(
                    stickers
                        .iter()
                        .map(|it| (0..count).map(|at| it[at][piece[at]]).sum()),
                )
            };
            self.pieces.iter().map(cost).sum::<f32>() / count as f32
        };
        let corners = sides.map(|[own, before, other]| {
            [own, before, other / 4 * 4 + (other + 1) % 4].map(|side| self.costs(side, 0))
        });
        let edges = |along: usize| {
            sides.map(|[own, _, other]| {
                let beside = self.costs(other, last - along);
                [self.costs(own, along), beside, beside]
            })
        };
        cheapest(corners, 3)
            + (1..last)
                .map(|along| cheapest(edges(along), 2))
                .sum::<f32>()
    }

    /// An odd cube's fixed centres, in the hold that suits them best.
    fn centres(&self, placement: Placement) -> f32 {
        let Assembler { size, costs, .. } = *self.assembler;
        if size % 2 == 0 {
            return 0.0;
        }
        let centres = placement
            .0
            .map(|it| &costs[it.photo * size * size + size * size / 2]);
        let mut opposite = [0; 6];
        for face in Face::ALL {
            let [own, other] = [face, face.opposite()].map(|it| self.scheme[it as usize]);
            opposite[usize::from(own)] = usize::from(other);
        }
        let axis = |face: usize, colour: usize| {
            centres[face][colour] + centres[face + 3][opposite[colour]]
        };
        least((self.pieces.iter()).map(|it| axis(0, it[0]) + axis(1, it[1]) + axis(2, it[2])))
    }
}

fn least(costs: impl Iterator<Item = f32>) -> f32 {
    costs.fold(
        f32::INFINITY,
        |least, it| if it < least { it } else { least },
    )
}
