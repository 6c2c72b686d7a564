//! A big cube whose centres are solved and whose edges are paired, as a 3x3x3.

use super::points::{Numbering, Points};
use crate::{Cube, Error, ErrorKind, Face, Puzzle, Result};

/// Which points of a big cube stand for those of the 3x3x3.
pub(super) struct Reduction {
    /// For each point of an edge or a corner, the 3x3x3's point that the faces move alike.
    small: Vec<Option<u8>>,
    cube: Numbering,
    /// For each point, the first piece of those that look the same.
    colours: Vec<u16>,
    rotations: Vec<Points>,
    /// The turn of each face.
    faces: Vec<Points>,
}

impl Reduction {
    pub(super) fn new(puzzle: &Puzzle, numbering: &Numbering) -> Result<Self> {
        let no_cube = || {
            let message = format!("a `finish` needs a cube with edges, and the {puzzle} is none");
            Error::new(ErrorKind::BadFile, message)
        };
        let (cube, all) = (Puzzle::cube(), numbering.len());
        let own = Numbering::new(&cube)?;
        let faces = |puzzle: &Puzzle, numbering: &Numbering| {
            let turn = |face: Face| Ok(numbering.points(&puzzle.move_def(face.name())?.transform));
            Face::ALL.into_iter().map(turn).collect::<Result<Vec<_>>>()
        };
        let turns = faces(puzzle, numbering).map_err(|_| no_cube())?;
        let turns: Vec<_> = faces(&cube, &own)?.into_iter().zip(turns).collect();
        let firsts = [0, 1].map(|orbit| own.first(cube.orbits()[orbit].slots.start));
        let mut small = vec![None; all];
        for point in (0..all).map(|point| point as u8) {
            let is_centre = turns.iter().filter(|it| it.1[point] != point).count() <= 1;
            if is_centre || small[usize::from(point)].is_some() {
                continue;
            }
            let pairs = (0..own.len()).find_map(|own| correspondence(own as u8, point, &turns));
            for (own, big) in pairs.ok_or_else(no_cube)? {
                small[usize::from(big)] = Some(own);
            }
        }
        if !firsts.iter().all(|&first| small.contains(&Some(first))) {
            return Err(no_cube());
        }
        let colour = |point: usize| puzzle.definition.mask.class[numbering.slot(point as u8)];
        Ok(Self {
            small,
            faces: turns.into_iter().map(|it| it.1).collect(),
            cube: own,
            colours: (0..all).map(colour).collect(),
            rotations: (puzzle.symmetries().iter().map(|it| numbering.points(it))).collect(),
        })
    }

    fn points(&self) -> impl Iterator<Item = (&Option<u8>, u8)> {
        self.small.iter().zip(0..=u8::MAX)
    }

    /// The renaming that makes the centres' colours those of their faces, if they are solved.
    fn rotation(&self, position: &Points) -> Option<&Points> {
        let colour = |point: u8| self.colours[usize::from(point)];
        self.rotations.iter().find(|rotation| {
            (self.points())
                .all(|(small, it)| small.is_some() || colour(position[rotation[it]]) == colour(it))
        })
    }

    /// The quarter turns of each face that bring its centres to their own slots, if some do.
    pub(super) fn centres(&self, position: &Points) -> Option<[u8; 6]> {
        let (rotation, mut quarters) = (self.rotation(position)?, [0; 6]);
        for (face, quarters) in self.faces.iter().zip(&mut quarters) {
            *quarters = (0..4).find(|&times| {
                let mut own = self
                    .points()
                    .filter(|&(small, it)| small.is_none() && face[it] != it);
                own.all(|(_, it)| (0..times).fold(position[rotation[it]], |at, _| face[at]) == it)
            })?;
        }
        Some(quarters)
    }

    /// The 3x3x3 that the same face turns solve, if there is one.
    pub(super) fn cube(&self, position: &Points) -> Option<Cube> {
        let rotation = self.rotation(position)?;
        let mut images = vec![None; self.cube.len()];
        for (small, point) in self
            .points()
            .filter_map(|(small, point)| Some(((*small)?, point)))
        {
            let image = self.small[usize::from(position[rotation[point]])]?;
            if *images[usize::from(small)].get_or_insert(image) != image {
                return None;
            }
        }
        let mut transform = Puzzle::cube().identity();
        for piece in 0..Puzzle::CUBE_CENTRES {
            let own = self.cube.of(piece).map(|point| images[usize::from(point)]);
            let own: Vec<u8> = own.collect::<Option<_>>()?;
            let slot = self.cube.slot(own[0]);
            if own.iter().any(|&point| self.cube.slot(point) != slot) {
                return None;
            }
            transform.piece[slot] = piece as u16;
            transform.twist[slot] = own[0] - self.cube.first(slot);
        }
        Some(Cube::from_transform(&transform)).filter(Cube::is_legal)
    }
}

/// The orbit of `point` beside that of `image`, if each two turns move them alike.
fn correspondence(point: u8, image: u8, turns: &[(Points, Points)]) -> Option<Vec<(u8, u8)>> {
    let (mut pairs, mut done) = (vec![(point, image)], 0);
    while let Some(&(point, image)) = pairs.get(done) {
        for next in turns.iter().map(|(small, big)| (small[point], big[image])) {
            match pairs.iter().find(|it| it.0 == next.0 || it.1 == next.1) {
                Some(&known) if known != next => return None,
                Some(_) => {}
                None => pairs.push(next),
            }
        }
        done += 1;
    }
    Some(pairs)
}
