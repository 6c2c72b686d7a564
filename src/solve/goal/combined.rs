//! Goals that ask for several things at once: `cross:d eo:fb`, `f2l:d ignore=FR,DFR`.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::clauses::Clauses;
use super::{Aim, names, pair};
use crate::puzzle::Mask;
use crate::{Error, ErrorKind, Position, Puzzle, Result};

const MAX_FORMS: usize = 20_000;

/// Names, and the clauses beside them.
pub(super) struct Combined {
    names: Vec<String>,
    clauses: String,
}

impl Combined {
    /// `None` unless `text` has a name, and nothing but names before its first clause.
    pub(super) fn read(puzzle: &Puzzle, text: &str) -> Option<Self> {
        let (mut names, mut clauses) = (Vec::new(), Vec::new());
        let is_cube_name = |word: &str| puzzle.is_cube() && names::cube_name(word).is_some();
        let splits = |c: char| c.is_whitespace() || c == '+' && puzzle.is_cube();
        for word in text.split(splits).filter(|word| !word.is_empty()) {
            let name = word.to_lowercase();
            if word.contains('=') || !clauses.is_empty() && !is_cube_name(word) {
                clauses.push(word);
            } else if is_cube_name(&name) || names::orbits_alone(puzzle, &name).is_some() {
                names.push(name);
            } else {
                return None;
            }
        }
        let clauses = clauses.join(" ");
        (!names.is_empty()).then_some(Self { names, clauses })
    }

    pub(super) fn depends_on_start(&self) -> bool {
        self.names.iter().any(|name| is_pair(name))
    }

    /// Each way to meet it all. Without a `start`, the next pair is the first.
    pub(super) fn aims(&self, puzzle: &Puzzle, start: Option<&Position>) -> Result<Vec<Aim>> {
        let clauses = Clauses::read(puzzle, &self.clauses)?;
        let mut lists = Vec::new();
        for name in &self.names {
            let mut aims = names::aims(puzzle, name).unwrap_or(Ok(Vec::new()))?;
            if let Some(start) = start.filter(|_| is_pair(name)) {
                aims = pair::next(aims, start)?;
            }
            if names::cube_name(name).is_none() && self.names.len() > 1 {
                aims[0].name = Some(name.as_str().into());
            }
            lists.push(Vec::from_iter(
                aims.into_iter().map(|aim| aim.ignoring(&clauses.ignored)),
            ));
        }
        if !self.clauses.is_empty() {
            lists.push(vec![Aim {
                name: lists[0][0]
                    .name
                    .as_ref()
                    .map(|_| self.clauses.as_str().into()),
                ..clauses.position(puzzle).into()
            }]);
        }
        let first = lists.remove(0);
        lists.iter().try_fold(first, |so_far, aims| {
            if so_far.len() * aims.len() > MAX_FORMS {
                let message =
                    format!("these names go together in more than {MAX_FORMS} ways; narrow them");
                return Err(Error::new(ErrorKind::Limit, message));
            }
            let pairs = so_far
                .iter()
                .flat_map(|a| aims.iter().filter_map(|b| a.and(b)));
            let mut seen = HashSet::new();
            Ok(pairs.filter(|aim| seen.insert(aim.identity())).collect())
        })
    }
}

fn is_pair(word: &str) -> bool {
    names::cube_name(word) == Some(names::PAIR)
}

impl Aim {
    fn twist_offset_of(&self, piece: usize) -> u8 {
        self.twist_offset.as_ref().map_or(0, |it| it.twist[piece])
    }

    /// The aim of a name, with nothing asked of `pieces`.
    fn ignoring(mut self, pieces: &[usize]) -> Self {
        if pieces.is_empty() {
            return self;
        }
        let Position { puzzle, mask, .. } = &mut self.position;
        let mut labels = Vec::from_iter(mask.class.iter().copied().map(Some));
        let is_free = |piece: usize| puzzle.is_cube() && mask.modulus[piece] == 1;
        for piece in (0..labels.len()).filter(|&it| pieces.contains(&it) || is_free(it)) {
            // The centres say where the others belong.
            if !puzzle.is_cube() || piece < Puzzle::CUBE_CENTRES {
                labels[piece] = None;
            }
        }
        let rest = Mask {
            class: labels
                .iter()
                .map(|label| label.unwrap_or(u16::MAX))
                .collect(),
            modulus: (labels.iter().zip(&mask.modulus))
                .map(|(label, &modulus)| label.map_or(1, |_| modulus))
                .collect(),
        };
        *mask = Arc::new(rest.both(&Mask::anything(puzzle)));
        self
    }

    /// The aim that asks for all that both do, unless no position could meet it.
    pub(super) fn and(&self, other: &Self) -> Option<Self> {
        let (puzzle, aims) = (&self.position.puzzle, [self, other]);
        let masks = aims.map(|aim| &*aim.position.mask);
        let mut mask = masks[0].both(masks[1]);
        // Where both count a twist, by different stickers, only pieces that agree stay alike.
        let (mut lowest, mut offset) = (HashMap::new(), puzzle.identity());
        for piece in 0..puzzle.slots() {
            let [a, b] = aims.map(|aim| aim.twist_offset_of(piece));
            let modulus = masks[0].modulus[piece].min(masks[1].modulus[piece]);
            let gap = (i16::from(a) - i16::from(b)).rem_euclid(modulus.into());
            mask.class[piece] = *lowest
                .entry((mask.class[piece], gap))
                .or_insert(piece as u16);
            offset.twist[piece] = if masks[0].modulus[piece] > 1 { a } else { b };
        }
        let (mut arrangement, mut is_used) = (puzzle.identity(), vec![false; puzzle.slots()]);
        for orbit in puzzle.orbits() {
            for slot in orbit.slots.clone() {
                let fits = |&(piece, twist): &(usize, u8)| {
                    aims.iter().all(|aim| {
                        let Position {
                            arrangement, mask, ..
                        } = &aim.position;
                        let seen = u16::from(twist) + u16::from(aim.twist_offset_of(piece));
                        let modulus = u16::from(mask.modulus[piece]);
                        mask.class[piece] == mask.class[usize::from(arrangement.piece[slot])]
                            && seen % modulus == u16::from(arrangement.twist[slot]) % modulus
                    })
                };
                let pieces = orbit.slots.clone().filter(|&piece| !is_used[piece]);
                let mut ways =
                    pieces.flat_map(|piece| (0..orbit.orientations).map(move |it| (piece, it)));
                let (piece, twist) = ways.find(fits)?;
                (arrangement.piece[slot], arrangement.twist[slot]) = (piece as u16, twist);
                is_used[piece] = true;
            }
        }
        let names = Vec::from_iter(aims.iter().filter_map(|aim| aim.name.as_deref()));
        let mut both = Self {
            position: Position::new(puzzle, arrangement, Arc::new(mask)),
            twist_offset: (!offset.is_identity()).then_some(offset),
            name: (!names.is_empty()).then(|| names.join(" ").into()),
        };
        both.position = both.view(&both.position.arrangement);
        Some(both)
    }
}
