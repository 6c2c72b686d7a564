//! Sorts the stickers into six colours, before it is known how the photos fit together.
//!
//! One law holds whatever the photos' order: the places that turning a face takes to each other
//! have, over all six faces, each colour equally often.

use std::array::from_fn;

use super::palette::{Light, Observation, Palette, PerColour, Vector, distance};
use super::placement::turned;
use crate::notation::likeliest::permutations;

/// The usual colours of `URFDLB` as cameras see them. They are a first guess and give the names.
const USUAL: [Vector; 6] = [
    [0.82, 0.84, 0.86],
    [0.68, 0.09, 0.11],
    [0.12, 0.62, 0.28],
    [0.80, 0.80, 0.18],
    [0.90, 0.36, 0.10],
    [0.08, 0.28, 0.70],
];
/// The scatters of the first rounds, as multiples of the expected. Later ones learn their own.
const BLURS: [f32; 5] = [6.0, 4.0, 2.5, 1.5, 1.0];
const LATER_ROUNDS: usize = 3;

/// Each sticker's chance of each colour, scaled by Sinkhorn's method until the colours are equally
/// common. Every legal cube's likelihood is scaled alike, so they keep their order and ratios.
pub(super) fn shares(palette: &Palette, stickers: &[Observation], size: usize) -> Vec<PerColour> {
    const ROUNDS: usize = 12;
    let mut shares = palette.densities(stickers);
    let normalise = |shares: &mut PerColour| {
        let scale = shares.iter().sum::<f32>().recip();
        shares
            .iter_mut()
            .for_each(|it| *it = (*it * scale).max(1e-12));
    };
    shares.iter_mut().for_each(normalise);
    for place in 0..size * size {
        let mut places = Vec::from([0, 1, 2, 3].map(|turns| turned(size, place, turns)));
        places.dedup();
        if places.iter().any(|&other| other < place) {
            continue;
        }
        let class: Vec<usize> = (0..6)
            .flat_map(|photo| places.iter().map(move |it| photo * size * size + it))
            .collect();
        for _ in 0..ROUNDS {
            let total = |colour: usize| class.iter().map(|&it| shares[it][colour]).sum::<f32>();
            let scales: PerColour = from_fn(|colour| places.len() as f32 / total(colour));
            if scales.iter().all(|it| (it - 1.0).abs() < 0.02) {
                break;
            }
            for &sticker in &class {
                let own = &mut shares[sticker];
                (own.iter_mut().zip(scales)).for_each(|(it, scale)| *it *= scale);
                normalise(own);
            }
        }
    }
    shares
}

/// The colour with the largest share.
pub(super) fn likeliest(shares: &PerColour) -> u8 {
    (1..6).fold(
        0,
        |best, it| if shares[it] > shares[best] { it } else { best },
    ) as u8
}

fn unclear(shares: &[PerColour]) -> usize {
    (shares
        .iter()
        .filter(|it| it.iter().all(|&share| share < 0.95)))
    .count()
}

/// Six colours and six lights to start from.
pub(super) type Guess = ([Vector; 6], [Light; 6]);

/// The likeliest first.
pub(super) fn guesses(stickers: &[Observation], size: usize) -> [Guess; 5] {
    let (even, guessed) = ([[0.0; 6]; 6], brightest_as_white(stickers));
    let usual = usual_like(mean(stickers.iter().map(|it| it.rgb)));
    let middle = |photo: usize| stickers[(photo * size + size / 2) * size + size / 2].rgb;
    [
        (usual, even),
        (usual, guessed),
        (from_fn(middle), even),
        (far_apart(stickers, &even), even),
        (far_apart(stickers, &guessed), guessed),
    ]
}

/// Where a [`Guess`] leads.
pub(super) struct Clustering {
    /// Its colours are in the order that is most like the usual.
    pub(super) palette: Palette,
    /// About the least that any cube could cost under the palette.
    pub(super) cost: f32,
    pub(super) colours: Vec<u8>,
    /// How many stickers are not plainly of one colour.
    pub(super) unclear: usize,
}

impl Clustering {
    pub(super) fn new(stickers: &[Observation], size: usize, (means, lights): Guess) -> Self {
        let mut palette = Palette::new(means, lights, 1.0);
        let mut blurs = BLURS.iter();
        while let Some(&blur) = blurs.next() {
            palette = palette.blurred(blur);
            let shares = shares(&palette, stickers, size);
            palette.learn(stickers, &shares);
            // What is plain through a blur stays so without it.
            if unclear(&shares) == 0 && blurs.len() > 1 {
                blurs = BLURS[BLURS.len() - 1..].iter();
            }
        }
        for _ in 0..LATER_ROUNDS {
            let shares = shares(&palette, stickers, size);
            palette.learn(stickers, &shares);
            if unclear(&shares) == 0 {
                break;
            }
        }
        let order = usual_order(&palette.means()).0;
        let palette = palette.reordered(order);
        let shares = shares(&palette, stickers, size);
        let densities = palette.densities(stickers);
        let terms = shares.as_flattened().iter().zip(densities.as_flattened());
        let terms = terms.filter(|it| *it.0 > 1e-6);
        let free_energy: f32 = terms
            .map(|(share, density)| share * (share / density).ln())
            .sum();
        Self {
            cost: free_energy + palette.own_cost(),
            colours: shares.iter().map(likeliest).collect(),
            unclear: unclear(&shares),
            palette,
        }
    }
}

/// Which of `means` is most like each usual colour, and the worst of their squared distances.
pub(super) fn usual_order(means: &[Vector; 6]) -> ([u8; 6], f32) {
    let usual = usual_like(mean(means.iter().copied()));
    let distances = usual.map(|usual| means.map(|mean| distance(usual, mean)));
    let each = |order: [u8; 6]| (0..6).map(move |it| distances[it][usize::from(order[it])]);
    let nearest = distances.map(|row| likeliest(&row.map(|it| -it)));
    let order = if (0..6).all(|it| nearest.contains(&it)) {
        nearest
    } else {
        let totals = permutations(6).map(|order| (order, each(order).sum::<f32>()));
        (totals.min_by(|a, b| a.1.total_cmp(&b.1))).map_or(nearest, |it| it.0)
    };
    (order, each(order).fold(0.0, f32::max))
}

fn mean(colours: impl ExactSizeIterator<Item = Vector>) -> Vector {
    let count = colours.len() as f32;
    colours.fold([0.0; 3], |sum, it| from_fn(|at| sum[at] + it[at] / count))
}

/// The usual colours in the light that gives them this mean. A whole cube has as much of each.
fn usual_like(wanted: Vector) -> [Vector; 6] {
    let own = mean(USUAL.into_iter());
    USUAL.map(|colour| from_fn(|channel| colour[channel] * wanted[channel] / own[channel]))
}

/// Lights guessed from each photo's most red, green and blue, which suits a scrambled cube.
fn brightest_as_white(stickers: &[Observation]) -> [Light; 6] {
    let mut most = [[0.05f32; 3]; 6];
    for seen in stickers {
        most[seen.photo] = from_fn(|channel| most[seen.photo][channel].max(seen.rgb[channel]));
    }
    let logs = most.map(|it| it.map(f32::ln));
    let usual = mean(logs.into_iter());
    logs.map(|log| {
        // A face may well lack blue, but hardly all three.
        let gains: Vector = from_fn(|channel| log[channel] - usual[channel]);
        let exposure = gains.into_iter().fold(f32::MIN, f32::max);
        let light = gains.map(|gain| gain.max(exposure - 0.2));
        from_fn(|at| light.get(at).copied().unwrap_or(0.0))
    })
}

/// Six stickers' colours, each as far as can be from those before, for a cube of unusual colours.
fn far_apart(stickers: &[Observation], lights: &[Light; 6]) -> [Vector; 6] {
    let unlit = |it: &Observation| from_fn(|at| it.rgb[at] / lights[it.photo][at].exp());
    let colours: Vec<Vector> = stickers.iter().map(unlit).collect();
    let middle = mean(colours.iter().copied());
    let mut nearest: Vec<f32> = colours.iter().map(|&it| distance(it, middle)).collect();
    from_fn(|round| {
        let farthest = (0..colours.len()).max_by(|&a, &b| nearest[a].total_cmp(&nearest[b]));
        let chosen = colours[farthest.unwrap_or_default()];
        for (nearest, &colour) in nearest.iter_mut().zip(&colours) {
            let before = if round == 0 { f32::MAX } else { *nearest };
            *nearest = before.min(distance(colour, chosen));
        }
        chosen
    })
}
