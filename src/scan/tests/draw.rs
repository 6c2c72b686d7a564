//! Pictures of a cube's faces, with all that spoils real ones.

use std::array::from_fn;

use crate::Random;

type Rgb = [f32; 3];

/// Makers' colours of `URFDLB`.
const MAKES: [[[u8; 3]; 6]; 3] = [
    [
        [240, 240, 240],
        [185, 20, 45],
        [10, 155, 75],
        [250, 215, 10],
        [250, 100, 10],
        [10, 70, 175],
    ],
    [
        [235, 238, 232],
        [225, 35, 40],
        [70, 205, 70],
        [230, 235, 50],
        [252, 135, 35],
        [30, 125, 225],
    ],
    [
        [225, 222, 205],
        [160, 30, 35],
        [25, 120, 65],
        [225, 190, 40],
        [220, 95, 40],
        [25, 55, 130],
    ],
];

pub(super) fn between(random: &mut Random, low: f32, high: f32) -> f32 {
    low + (high - low) * random.below(10_000) as f32 / 10_000.0
}

/// What the cube lies on.
#[derive(Clone, Copy, Debug)]
enum Ground {
    Desk,
    /// Squares of this many pixels and two colours in turn, in lines of a third. Keys are staggered.
    Squares {
        pitch: f32,
        stagger: f32,
        colours: [Rgb; 3],
    },
}

/// What six pictures share: the cube's make, the room and the camera.
#[derive(Debug)]
pub(super) struct Scene {
    size: usize,
    pub(super) colours: [Rgb; 6],
    /// The plastic between stickers, and half its width in stickers. A stickerless cube has a faint seam.
    body: Option<Rgb>,
    seam: f32,
    has_logo: bool,
    desk: Rgb,
    ground: Ground,
    /// The face's share of the picture's height.
    reach: f32,
    light: Rgb,
    noise: f32,
    blurs: usize,
}

pub(super) struct Picture {
    pub(super) width: usize,
    pub(super) height: usize,
    pub(super) bytes: Vec<u8>,
}

impl Scene {
    pub(super) fn random(size: usize, random: &mut Random) -> Self {
        let (make, is_stickered) = (MAKES[random.below(3)], random.below(3) > 0);
        let (has_logo, blurs) = (random.below(2) == 0, random.below(3));
        let mut between = |low, high| between(random, low, high);
        let (exposure, warmth) = (between(0.4, 1.05), between(-0.1, 0.3));
        Self {
            size,
            colours: make.map(|it| it.map(|level| f32::from(level) / 255.0 * between(0.93, 1.03))),
            body: is_stickered.then(|| [between(0.03, 0.14); 3]),
            seam: if is_stickered {
                between(0.05, 0.1)
            } else {
                between(0.02, 0.04)
            },
            has_logo,
            desk: [between(0.25, 0.8); 3].map(|level| level * between(0.7, 1.0)),
            ground: Ground::Desk,
            reach: between(0.16 + 0.05 * size as f32, 0.76),
            light: [
                exposure,
                exposure * (1.0 - 0.4 * warmth),
                exposure * (1.0 - warmth),
            ],
            noise: between(0.0, 0.025),
            blurs,
        }
    }

    /// The same with a stickerless cube in light so flat that no seam shows.
    pub(super) fn without_gaps(self) -> Self {
        Self {
            body: None,
            seam: -1.0,
            ..self
        }
    }

    /// The same with a body as white as the white stickers.
    pub(super) fn white_bodied(self) -> Self {
        Self {
            body: Some(self.colours[0]),
            seam: 0.07,
            ..self
        }
    }

    /// The same with a small cube on a keyboard or on tiles.
    pub(super) fn cluttered(self, random: &mut Random) -> Self {
        let kind = random.below(4);
        let mut between = |low, high| between(random, low, high);
        let (light, dark) = ([between(0.6, 0.9); 3], [between(0.05, 0.25); 3]);
        let glaze = [(); 3].map(|()| between(0.2, 0.9));
        let (stagger, colours) = match kind {
            0 => (0.25, [light, light, dark]),
            1 => (0.25, [dark, dark, light]),
            2 => (0.0, [glaze, glaze, light]),
            _ => (0.0, [glaze, light, dark]),
        };
        let pitch = between(16.0, 44.0);
        Self {
            ground: Ground::Squares {
                pitch,
                stagger,
                colours,
            },
            reach: 0.16 + 0.05 * self.size as f32 + between(0.0, 0.1),
            ..self
        }
    }

    fn ground(&self, x: f32, y: f32) -> Rgb {
        let Ground::Squares {
            pitch,
            stagger,
            colours,
        } = self.ground
        else {
            return self.desk;
        };
        let down = (y + 0.06 * x) / pitch;
        let across = (x - 0.06 * y + 40.0) / pitch + stagger * down.floor();
        match across.fract().min(down.fract()) < 0.12 {
            true => colours[2],
            false => colours[(across as usize + down as usize) % 2],
        }
    }

    /// The surface at a point of the face, whose stickers are unit squares from 0.
    fn surface(&self, stickers: &[u8], [x, y]: [f32; 2]) -> Option<Rgb> {
        let inside = |along: f32| (0.0..self.size as f32).contains(&along);
        let index = (inside(x) && inside(y)).then(|| y as usize * self.size + x as usize)?;
        let colour = self.colours[usize::from(stickers[index])];
        let [across, down] = [x, y].map(|it| (it.fract() - 0.5).abs());
        let rounding = [across, down].map(|it| (it - 0.38 + self.seam).max(0.0));
        let is_centre = self.size % 2 == 1 && index == self.size * self.size / 2;
        Some(if rounding[0].hypot(rounding[1]) > 0.12 {
            self.body.unwrap_or(colour.map(|it| 0.45 * it))
        } else if self.has_logo && is_centre && stickers[index] == 0 && across < 0.25 && down < 0.16
        {
            if (x * 12.0).fract() < 0.6 {
                [0.1, 0.2, 0.6]
            } else {
                colour
            }
        } else {
            colour
        })
    }

    pub(super) fn picture(&self, stickers: &[u8], random: &mut Random) -> Picture {
        let (width, height, size) = (320, 240, self.size as f32);
        let has_glare = random.below(3) == 0;
        let mut between = |low, high| between(random, low, high);
        let side = self.reach * height as f32 * between(0.92, 1.0);
        let middle = [width, height]
            .map(|all| all as f32 / 2.0 + (all as f32 - 1.3 * side).max(0.0) * between(-0.4, 0.4));
        let ((sin, cos), squeeze) = (between(-0.22, 0.22).sin_cos(), between(0.9, 1.1));
        let (tilt, slope) = (
            [(); 2].map(|()| between(-0.15, 0.15)),
            [(); 2].map(|()| between(-0.2, 0.2)),
        );
        let exposure = between(0.85, 1.1);
        let light = self.light.map(|it| it * exposure * between(0.96, 1.04));
        let (glare, spot) = (
            between(0.2, 0.6) * f32::from(has_glare),
            [(); 2].map(|()| between(0.0, size)),
        );
        // Things on the desk.
        let things: [([f32; 4], Rgb); 4] = from_fn(|_| {
            let place = [
                between(0.0, 320.0),
                between(0.0, 240.0),
                between(8.0, 60.0),
                between(8.0, 60.0),
            ];
            (place, [(); 3].map(|()| between(0.1, 0.9)))
        });
        let colour = |x: f32, y: f32| -> Rgb {
            let (dx, dy) = ((x - middle[0]) / side, (y - middle[1]) / side);
            let (u, v) = ((cos * dx + sin * dy) * squeeze, cos * dy - sin * dx);
            let at =
                [u, v].map(|it| (it / (1.0 + tilt[0] * u + tilt[1] * v).max(0.1) + 0.5) * size);
            let thing = things
                .iter()
                .find(|(it, _)| (x - it[0]).abs() < it[2] && (y - it[1]).abs() < it[3]);
            let face = self.surface(stickers, at);
            let near =
                (1.0 - ((at[0] - spot[0]).powi(2) + (at[1] - spot[1]).powi(2)) / 0.4).max(0.0);
            let shine = face.map_or(0.0, |_| glare * near * near);
            let shade = 1.0 + slope[0] * u.clamp(-1.0, 1.0) + slope[1] * v.clamp(-1.0, 1.0);
            let surface = (face.or(thing.map(|it| it.1))).unwrap_or_else(|| self.ground(x, y));
            from_fn(|channel| ((surface[channel] * shade).powi(2) + shine).sqrt() * light[channel])
        };
        let pixel = |at: usize| {
            let [a, b] = [0.25, 0.75]
                .map(|part| colour((at % width) as f32 + part, (at / width) as f32 + part));
            from_fn(|channel| a[channel].midpoint(b[channel]))
        };
        let mut pixels: Vec<Rgb> = (0..width * height).map(pixel).collect();
        for step in (0..self.blurs).flat_map(|_| [1, width]) {
            let before = pixels.clone();
            for at in step..pixels.len() - step {
                pixels[at] = from_fn(|it| {
                    (before[at - step][it] + 2.0 * before[at][it] + before[at + step][it]) / 4.0
                });
            }
        }
        let mut byte = |level: &f32| {
            let dice = random.below(1 << 24);
            let noise = ((dice & 255) + (dice >> 8 & 255) + (dice >> 16)) as f32 / 128.0 - 3.0;
            ((level + self.noise * noise) * 255.0) as u8
        };
        let bytes = pixels.as_flattened().iter().map(&mut byte).collect();
        Picture {
            width,
            height,
            bytes,
        }
    }
}
