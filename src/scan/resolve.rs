//! From the colours seen on six faces to the likeliest cube, and how sure that is.
//!
//! A palette prices the cubes, and a cube teaches a better palette, until the two agree. A palette
//! favours the cube that taught it, so each runner-up is given its own before they are compared.

use std::rc::Rc;

use super::assemble::{Assembler, Assemblies, Assembly};
use super::clusters::{Clustering, guesses, likeliest, shares};
use super::face::Sample;
use super::palette::{Observation, Palette, PerColour, Vector, distance, observe};
use super::placement::{Placement, Scheme, difference, difference_in_any_hold};
use crate::Face;
use crate::notation::likeliest::Laws;
use crate::sort::CompactSort;

/// A cube is sure if every other costs this much more: odds of about 400 to 1.
const MARGIN: f32 = 6.0;
/// How much dearer than the best a placement, a runner-up or a first palette may be, and still be
/// looked into.
const PLACEMENTS_WITHIN: f32 = 11.0;
const RIVALS_WITHIN: f32 = 20.0;
const PALETTES_WITHIN: f32 = 15.0;
/// The most cubes of one round that get a palette of their own.
const MAX_TAUGHT: usize = 24;
const MAX_ROUNDS: usize = 4;
/// The distance within which two colours are one to the eye.
const ALIKE: f32 = 0.04;
/// How much likelier another colour must look for a sticker to count as overruled by the pieces.
const OVERRULED: f32 = 5.0;
/// Among cubes that fit equally, these are put first: photos in the net's order, and the usual
/// colour scheme. They never make a cube sure.
const FOR_NET_ORDER: f32 = 4.0;
const FOR_USUAL_SCHEME: f32 = 2.0;

/// A colour for each sticker of the photos, with the palette that it teaches and the cost of both.
struct Colouring {
    colours: Vec<u8>,
    palette: Palette,
    cost: f32,
}

#[derive(Clone)]
struct CubeCandidate {
    placement: Placement,
    scheme: Scheme,
    colouring: Rc<Colouring>,
    /// The faulty cubes that fit as well, in the palette that found it.
    faulty: Rc<[Assembly]>,
}

/// A cube's stickers in the net's order, as colours of its scheme.
pub(super) struct Coloured {
    pub(super) colours: Vec<u8>,
    pub(super) scheme: Scheme,
}

/// The likeliest cube. Stickers are numbered in the net.
pub(super) struct Resolution {
    pub(super) cube: Coloured,
    pub(super) cost: f32,
    pub(super) placement: Placement,
    pub(super) means: [Vector; 6],
    /// The other cubes that may be the one, the likeliest first.
    pub(super) rivals: Vec<Coloured>,
    /// Where a rival has the photos placed alike, and another colour.
    pub(super) unclear: Vec<usize>,
    /// Where a rival differs that has them placed otherwise.
    pub(super) unplaced: Vec<usize>,
    /// Where a cube differs that has them placed otherwise, and cannot be solved.
    pub(super) faulty: Vec<usize>,
    /// The stickers that look like another colour than the pieces allow, and those that look like none.
    pub(super) overruled: Vec<usize>,
    pub(super) strays: Vec<usize>,
    /// Whether no placement that was left untried could change the verdict.
    pub(super) is_whole: bool,
}

struct Resolver {
    laws: &'static Laws,
    size: usize,
    given: Option<Placement>,
    stickers: Vec<Observation>,
    colourings: Vec<Rc<Colouring>>,
    candidates: Vec<CubeCandidate>,
}

/// `samples` are the photos' stickers, face after face. The photos are placed as `given`, if at all.
pub(super) fn resolve(
    laws: &'static Laws,
    size: usize,
    samples: &[Sample],
    given: Option<Placement>,
) -> Resolution {
    let mut resolver = Resolver {
        laws,
        size,
        given,
        stickers: observe(samples, size),
        colourings: Vec::new(),
        candidates: Vec::new(),
    };
    let [guess, others @ ..] = guesses(&resolver.stickers, size);
    let first = Clustering::new(&resolver.stickers, size, guess);
    let (mut least, mut is_whole) = (f32::INFINITY, false);
    // Stickers that are sorted wrongly do not make a scrambled cube by chance, unless it is a 2x2x2
    // whose photos may be placed in any way.
    let may_do = match size {
        2 => first.unclear == 0 && given.is_some(),
        _ => first.unclear <= samples.len() / 12,
    };
    let mut tried = Vec::new();
    if may_do && orderliness(size, &first.colours) < 1.0 {
        (least, is_whole) = resolver.settle(first.palette.clone());
        let is_first = |it: &Rc<Colouring>| it.cost == least && it.colours == first.colours;
        if resolver.colourings.iter().any(is_first) {
            return resolver.conclude(is_whole);
        }
        tried.push(first.colours.clone());
    }
    let mut all = Vec::from(others.map(|it| Clustering::new(&resolver.stickers, size, it)));
    all.push(first);
    all.compact_sort_by(|a, b| a.cost.total_cmp(&b.cost));
    // Where two colours look the same, nearly every placement fits and none is worth pricing.
    if tried.is_empty() && all.iter().all(|it| are_twins(&it.palette.means(), ALIKE)) {
        resolver.given = given.or(Some(Placement::upright(Face::ALL)));
        let shares = shares(&all[0].palette, &resolver.stickers, size);
        resolver.round(&all[0].palette, &shares, 0.0);
        return resolver.conclude(false);
    }
    // Nor does it explain a faulty cube that two of its colours could be taken for one.
    let has_six = |it: &Clustering| !are_twins(&it.palette.means(), ALIKE);
    if (all.iter()).any(|it| has_six(it) && it.cost < all[0].cost + PALETTES_WITHIN) {
        all.retain(has_six);
    }
    for clustering in all {
        let has_hope = is_whole || tried.len() < 2;
        if has_hope
            && clustering.cost < least + PALETTES_WITHIN
            && !tried.contains(&clustering.colours)
        {
            let (cost, whole) = resolver.settle(clustering.palette);
            if cost < least {
                (least, is_whole) = (cost, whole);
            }
            tried.push(clustering.colours);
        }
    }
    resolver.conclude(is_whole)
}

impl Resolver {
    /// Goes round from `palette` until it agrees with its cube. Gives that cube's cost, and whether
    /// every placement was tried.
    fn settle(&mut self, mut palette: Palette) -> (f32, bool) {
        let (mut outcome, mut teacher) = ((f32::INFINITY, false), None);
        for _ in 0..MAX_ROUNDS {
            let shares = shares(&palette, &self.stickers, self.size);
            let before = teacher.unwrap_or_else(|| shares.iter().map(likeliest).collect());
            let (best, is_whole) = self.round(&palette, &shares, 1.0);
            outcome = (best.cost, is_whole);
            if best.colours == before || !is_whole {
                break;
            }
            (palette, teacher) = (best.palette.clone(), Some(best.colours.clone()));
        }
        outcome
    }

    /// Adds the cubes that `palette` finds likely to the candidates, and gives the best one's colours.
    /// `reach` is the share of the usual runners-up that are wanted.
    fn round(
        &mut self,
        palette: &Palette,
        shares: &[PerColour],
        reach: f32,
    ) -> (Rc<Colouring>, bool) {
        let costs = |shares: &PerColour| {
            let most = shares[usize::from(likeliest(shares))];
            shares.map(|share| (most / share).ln())
        };
        let costs: Vec<PerColour> = shares.iter().map(costs).collect();
        let assembler = Assembler {
            laws: self.laws,
            size: self.size,
            costs: &costs,
        };
        let Assemblies {
            legal: mut cubes,
            faulty,
            is_whole,
        } = assembler.assemble(self.given, reach * PLACEMENTS_WITHIN);
        let faulty: Rc<[Assembly]> = faulty.into();
        let (placement, scheme, least) = (cubes[0].placement, cubes[0].scheme, cubes[0].fit.cost);
        let within = if is_whole && reach > 0.0 {
            RIVALS_WITHIN
        } else {
            -1.0
        };
        let rivals = (assembler.search(placement, scheme)).rivals(&cubes[0].fit, within);
        cubes.extend(rivals.into_iter().map(|fit| Assembly {
            placement,
            scheme,
            fit,
        }));
        cubes.compact_sort_by(|a, b| a.fit.cost.total_cmp(&b.fit.cost));

        let (first, known) = (self.candidates.len(), self.colourings.len());
        for cube in cubes {
            let mut colours = vec![0; costs.len()];
            let stickers = cube.placement.stickers(self.size);
            for (sticker, &face) in stickers.into_iter().zip(&cube.fit.colours) {
                colours[sticker] = cube.scheme[usize::from(face)];
            }
            let same = self.colourings[known..]
                .iter()
                .find(|it| it.colours == colours);
            let colouring = match same.cloned() {
                Some(colouring) => colouring,
                None if self.colourings.len() < known + MAX_TAUGHT => self.teach(palette, colours),
                None if cube.fit.cost < least + MARGIN => {
                    let best = &self.colourings[known];
                    Rc::new(Colouring {
                        colours,
                        palette: best.palette.clone(),
                        cost: best.cost + cube.fit.cost - least,
                    })
                }
                None => break,
            };
            self.candidates.push(CubeCandidate {
                placement: cube.placement,
                scheme: cube.scheme,
                colouring,
                faulty: Rc::clone(&faulty),
            });
        }
        let colourings = self.candidates[first..].iter().map(|it| &it.colouring);
        let best = colourings.min_by(|a, b| a.cost.total_cmp(&b.cost));
        (
            Rc::clone(best.expect("some cube is the cheapest")),
            is_whole,
        )
    }

    fn teach(&mut self, palette: &Palette, colours: Vec<u8>) -> Rc<Colouring> {
        const ROUNDS: usize = 3;
        let certain = |&colour: &u8| [0, 1, 2, 3, 4, 5].map(|it| f32::from(it == colour));
        let shares: Vec<PerColour> = colours.iter().map(certain).collect();
        let mut palette = palette.clone();
        for _ in 0..ROUNDS {
            palette.learn(&self.stickers, &shares);
        }
        let colouring = Rc::new(Colouring {
            cost: palette.cost(&self.stickers, &colours) - orderliness(self.size, &colours),
            colours,
            palette,
        });
        self.colourings.push(Rc::clone(&colouring));
        colouring
    }

    fn conclude(mut self, is_whole: bool) -> Resolution {
        let (size, net_order) = (self.size, Placement::upright(Face::ALL));
        let rank = |it: &CubeCandidate| {
            it.colouring.cost
                - FOR_NET_ORDER * f32::from(it.placement == net_order)
                - FOR_USUAL_SCHEME * f32::from(it.scheme.is_sorted())
        };
        self.candidates
            .compact_sort_by(|a, b| rank(a).total_cmp(&rank(b)));
        let coloured = |it: &CubeCandidate| Coloured {
            colours: (it.placement.stickers(size).iter())
                .map(|&sticker| it.colouring.colours[sticker])
                .collect(),
            scheme: it.scheme,
        };
        let (best, cube) = (&self.candidates[0], coloured(&self.candidates[0]));
        let palette = &best.colouring.palette;
        let (mut unclear, mut unplaced) = (Vec::new(), Vec::new());
        let mut rivals: Vec<Coloured> = Vec::new();
        let is_near = |it: &&CubeCandidate| it.colouring.cost < best.colouring.cost + MARGIN;
        for candidate in self.candidates[1..].iter().filter(is_near) {
            let rival = coloured(candidate);
            let (list, apart) = match candidate.placement == best.placement {
                true => (&mut unclear, difference(&cube.colours, &rival.colours)),
                false => {
                    let apart = difference_in_any_hold(size, &cube.colours, &rival.colours);
                    (&mut unplaced, apart)
                }
            };
            let is_new = |it: &Coloured| !difference(&it.colours, &rival.colours).is_empty();
            if !apart.is_empty() && rivals.len() < MAX_TAUGHT && rivals.iter().all(is_new) {
                rivals.push(rival);
            }
            list.extend(apart);
        }
        // Photos hardly fit in the net's order by chance, and an odd scheme is as rare as a fault.
        let is_likely = |it: &&Assembly| {
            best.placement != net_order
                && it.placement != best.placement
                && (it.scheme.is_sorted() || !best.scheme.is_sorted())
        };
        let apart = |it: &Assembly| difference_in_any_hold(size, &cube.colours, &it.fit.colours);
        let mut faulty = Vec::from_iter(
            best.faulty
                .iter()
                .filter(is_likely)
                .take(MAX_TAUGHT)
                .flat_map(apart),
        );
        for list in [&mut unclear, &mut unplaced, &mut faulty] {
            list.sort_unstable();
            list.dedup();
        }

        let (mut overruled, mut strays) = (Vec::new(), Vec::new());
        let densities = palette.densities(&self.stickers);
        for (at, sticker) in best.placement.stickers(size).into_iter().enumerate() {
            let (seen, densities) = (&self.stickers[sticker], densities[sticker]);
            let density = |colour: u8| densities[usize::from(colour)];
            if (density(likeliest(&densities)) / density(cube.colours[at])).ln() > OVERRULED {
                overruled.push(at);
            } else if seen.is_stray(&densities) {
                strays.push(at);
            }
        }
        // Five fixed centres tell the sixth, so one that looks wrong has a logo.
        let is_centre = |at: &usize| size % 2 == 1 && at % (size * size) == size * size / 2;
        if overruled.iter().filter(|it| is_centre(it)).count() == 1 {
            overruled.retain(|it| !is_centre(it));
        }
        Resolution {
            cost: best.colouring.cost,
            cube,
            placement: best.placement,
            means: palette.means(),
            rivals,
            unclear,
            unplaced,
            faulty,
            overruled,
            strays,
            is_whole,
        }
    }
}

/// How much likelier these colours are on a partly solved cube than on a scrambled one, if at all. It
/// is played down, so that it tells one plain face from a jumble and does not settle single stickers.
fn orderliness(size: usize, colours: &[u8]) -> f32 {
    const TRUST: f32 = 0.1;
    let across = (0..colours.len())
        .filter(|it| it % size > 0)
        .map(|it| (it, it - 1));
    let down = (0..colours.len())
        .filter(|it| !(it / size).is_multiple_of(size))
        .map(|it| (it, it - size));
    let alike = across
        .chain(down)
        .filter(|&(a, b)| colours[a] == colours[b]);
    let pairs = (12 * size * (size - 1)) as f32;
    let share = (alike.count() as f32 / pairs).clamp(1.0 / 6.0, 0.999);
    TRUST * pairs * (share * (6.0 * share).ln() + (1.0 - share) * (1.2 * (1.0 - share)).ln())
}

impl Resolution {
    /// Whether two of the colours are one to the eye.
    pub(super) fn has_twin_colours(&self) -> bool {
        are_twins(&self.means, ALIKE)
    }
}

fn are_twins(means: &[Vector; 6], within: f32) -> bool {
    (0..6).any(|a| (0..a).any(|b| distance(means[a], means[b]) < within * within))
}
