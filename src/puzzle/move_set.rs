//! The moves that a solution may use.
//!
//! An alg in brackets is a move of its own, whose name is its text. Engines work on a copy of the
//! puzzle that has those moves ([`MoveSet::extend`]), and their answers get their brackets back at
//! the end ([`MoveSet::unfold`]). The puzzle itself knows no such name, so nothing that misses
//! either step can take the alg apart.

use std::collections::HashSet;
use std::hash::{Hash, Hasher};
use std::sync::{Arc, OnceLock};

use super::{Definition, Layers, MoveDef, Origin, Position, Puzzle, gcd};
use crate::alg::Item;
use crate::alg::simplify::short_way;
use crate::notation::Naming;
use crate::sort::CompactSort;
use crate::text::quote;
use crate::{Alg, Error, ErrorKind, Move, Result};

/// The highest order of an alg in brackets, as of a move in a puzzle's file.
const MAX_ORDER: u64 = 1_000_000;

/// A set of moves, such as `R,U,F2` or `(R U),[R,F]`.
#[derive(Clone, Debug)]
pub struct MoveSet {
    /// In the order of the puzzle's moves, and then the algs. None is a power of another.
    generators: Vec<Generator>,
    algs: Vec<Bracketed>,
    /// Listed when first asked for, since one move may have a million powers.
    turns: Arc<OnceLock<Vec<Move>>>,
}

/// A power of a move that is in a set, and so brings its own powers along.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Generator {
    /// The puzzle's own name for the move.
    pub(crate) name: String,
    /// The least amount allowed, which divides the move's order.
    pub(crate) step: u32,
    /// How many such steps do nothing; at least 2.
    pub(crate) order: u32,
    /// One step of the move.
    unit: Move,
}

/// An alg that counts as one move.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Bracketed {
    alg: Alg,
    def: MoveDef,
}

impl Generator {
    /// The powers of `amount` steps of a move, unless that does nothing.
    pub(crate) fn new(def: &MoveDef, amount: u32) -> Option<Self> {
        let step = gcd(def.order.into(), amount.into()) as u32;
        (step < def.order).then(|| Self {
            name: def.name.clone(),
            step,
            order: def.order / step,
            unit: def.turn(1),
        })
    }

    /// It done `times` times, the short way round.
    pub(crate) fn turn(&self, times: i64) -> Move {
        let amount = short_way(times, self.order) * self.step as i32;
        self.unit.with_amount(amount)
    }
}

impl Bracketed {
    fn new(puzzle: &Puzzle, alg: Alg) -> Result<Self> {
        puzzle.refuse_bandaged("an alg in a list of moves")?;
        let name = match &alg.items[..] {
            [Item::Commutator(..) | Item::Conjugate(..)] => alg.to_string(),
            _ => format!("({alg})"),
        };
        let transform = puzzle.alg_transform(&alg)?;
        let order = transform.order(puzzle.orbits());
        if order > MAX_ORDER {
            let message = format!("the order of `{name}` is past the limit of a million");
            return Err(Error::new(ErrorKind::Limit, message));
        }
        let rotates = |step: &Move| {
            (puzzle.move_def(step.name())).is_ok_and(|def| def.layers == Layers::Rotation)
        };
        let layers = if alg.checked_iter()?.all(|step| rotates(&step)) {
            Layers::Rotation
        } else {
            Layers::Face
        };
        let def = MoveDef {
            standard: false,
            ..MoveDef::new(&name, transform, order as u32, layers)
        };
        Ok(Self { alg, def })
    }
}

/// `(R,U)` could be a list or an alg.
fn refuse_commas_in_round_brackets(list: &str) -> Result<()> {
    let mut open = Vec::new();
    for c in list.chars() {
        match c {
            '(' | '[' => open.push(c),
            ')' | ']' => drop(open.pop()),
            ',' if open.last() == Some(&'(') => {
                let message = "a comma in round brackets is ambiguous: write `R,U` for two moves, \
                               or `(R U)` for an alg that is one move";
                return Err(Error::new(ErrorKind::Syntax, message));
            }
            _ => {}
        }
    }
    Ok(())
}

/// In `R U R' U',F` the first entry is likelier an alg than a list, since it comes back to a move.
fn refuse_bare_algs(puzzle: &Puzzle, list: &str, naming: Naming) -> Result<()> {
    let is_alg = |entry: &&str| {
        let items = (puzzle.parse_list(entry, naming)).map_or(Vec::new(), |alg| alg.items);
        let names = items.iter().filter_map(|item| match item {
            Item::Move(step) => Some(step.name()),
            _ => None,
        });
        let mut names: Vec<_> = names.collect();
        names.dedup();
        names.iter().collect::<HashSet<_>>().len() < names.len()
    };
    let mut entries = list.split(',').filter(|entry| entry.len() < list.len());
    let Some(entry) = entries.find(is_alg) else {
        return Ok(());
    };
    let message = format!(
        "{} is ambiguous: put commas between moves that are each allowed, or round brackets \
         around an alg that is one move",
        quote(entry.trim())
    );
    Err(Error::new(ErrorKind::Syntax, message))
}

impl MoveSet {
    /// Reads a list split by commas or spaces. Each move brings its powers along, so a bare face
    /// stands for all its turns and `F2` for the half turn alone. An alg in brackets, such as
    /// `(R U)` or `[R,F]`, is one generator: it is never taken apart, and counts as a face does.
    ///
    /// # Errors
    ///
    /// If the list is empty or has a move that the puzzle does not.
    pub fn parse(puzzle: &Puzzle, list: &str) -> Result<Self> {
        Self::parse_named(puzzle, list, Naming::Own)
    }

    /// As [`parse`](Self::parse), in our names for the moves or in those of cubing.js.
    pub(crate) fn parse_named(puzzle: &Puzzle, list: &str, naming: Naming) -> Result<Self> {
        let items = puzzle.parse_list(list, naming)?.items;
        refuse_commas_in_round_brackets(list)?;
        refuse_bare_algs(puzzle, list, naming)?;
        let nothing = match items.len() {
            0 => "expected a list of moves, such as `R,U,F2`",
            _ => "expected a list of moves that do something, such as `R,U,F2`",
        };
        let (mut moves, mut algs) = (Vec::new(), Vec::<Bracketed>::new());
        for item in items {
            let (alg, times) = match item {
                Item::Group(alg, times) => (alg, times),
                item => (Alg { items: vec![item] }, 1),
            };
            if let [Item::Move(step)] = &alg.items[..] {
                let order = puzzle.move_def(step.name())?.order;
                let amount = i64::from(short_way(times, order)) * i64::from(step.amount());
                moves.push(step.with_amount(short_way(amount, order)));
                continue;
            }
            let new = Bracketed::new(puzzle, alg)?;
            let amount = short_way(times, new.def.order);
            moves.push(new.def.turn(amount));
            if amount != 0 && !algs.contains(&new) {
                algs.push(new);
            }
        }
        moves.retain(|step| step.amount() != 0);
        if moves.is_empty() {
            return Err(Error::new(ErrorKind::Syntax, nothing));
        }
        let set = Self::generated(&with_algs(puzzle, &algs), &moves)?;
        Ok(Self { algs, ..set })
    }

    /// The moves that solutions use unless told otherwise, and the slices too if `slices`.
    pub(crate) fn standard(puzzle: &Puzzle, slices: bool) -> Self {
        let usual = (puzzle.moves().iter().enumerate())
            .filter(|(_, def)| def.standard || slices && def.layers == Layers::Slice);
        Self::of_steps(puzzle, usual.map(|(index, _)| (index, 1)).collect())
    }

    /// All powers of `moves`.
    pub(crate) fn generated(puzzle: &Puzzle, moves: &[Move]) -> Result<Self> {
        let least = |step: &Move| {
            let order = puzzle.move_def(step.name())?.order;
            let least = gcd(order.into(), step.amount().unsigned_abs().into());
            let index = puzzle.move_index(step.name()).unwrap_or_default();
            Ok((index, least as u32))
        };
        let steps = moves.iter().map(least).collect::<Result<_>>()?;
        Ok(Self::of_steps(puzzle, steps))
    }

    /// Each of `steps` is a place among the puzzle's moves, and a divisor of that move's order.
    fn of_steps(puzzle: &Puzzle, mut steps: Vec<(usize, u32)>) -> Self {
        steps.compact_sort();
        let mut generators: Vec<Generator> = Vec::new();
        for (index, step) in steps {
            let def = &puzzle.moves()[index];
            let mut same_move = generators.iter().rev().take_while(|it| it.name == def.name);
            if same_move.all(|it| step % it.step != 0) {
                generators.extend(Generator::new(def, step));
            }
        }
        Self {
            generators,
            algs: Vec::new(),
            turns: Arc::default(),
        }
    }

    /// Every turn in the set, with the amount that is the short way round (`R R2 R'`), in the order
    /// of the puzzle's moves. An alg in brackets comes last, as a move whose name is its text.
    pub fn turns(&self) -> &[Move] {
        let by_move = self.generators.chunk_by(|a, b| a.name == b.name);
        let turns = by_move.flat_map(|own| {
            let order = own[0].step * own[0].order;
            let allowed = move |amount: &u32| own.iter().any(|it| amount.is_multiple_of(it.step));
            let turn = move |n: u32| own[0].unit.with_amount(short_way(n.into(), order));
            (1..order).filter(allowed).map(turn)
        });
        self.turns.get_or_init(|| turns.collect())
    }

    /// The least allowed powers of each move. Prefer them to [`turns`](Self::turns), which may be
    /// millions.
    pub(crate) fn generators(&self) -> &[Generator] {
        &self.generators
    }

    /// Whether any of it is an alg in brackets.
    pub(crate) fn has_algs(&self) -> bool {
        !self.algs.is_empty()
    }

    /// `puzzle` with each alg in brackets as one more move; without any, `puzzle` itself.
    pub(crate) fn extend(&self, puzzle: &Puzzle) -> Puzzle {
        with_algs(puzzle, &self.algs)
    }

    /// An alg of the [extended](Self::extend) puzzle as one of the puzzle itself. It prints alike.
    pub(crate) fn unfold(&self, mut alg: Alg) -> Alg {
        for item in &mut alg.items {
            let Item::Move(step) = item else { continue };
            if let Some(own) = self.algs.iter().find(|it| it.def.name == step.name()) {
                *item = match (&own.alg.items[..], step.amount()) {
                    ([only @ (Item::Commutator(..) | Item::Conjugate(..))], 1) => only.clone(),
                    (_, times) => Item::Group(own.alg.clone(), times.into()),
                };
            }
        }
        alg
    }
}

fn with_algs(puzzle: &Puzzle, algs: &[Bracketed]) -> Puzzle {
    // Worked out again, since the set may have been made for another puzzle with the same names.
    let new = (algs.iter()).filter(|it| puzzle.move_index(&it.def.name).is_none());
    let new = new.filter_map(|it| Some(Bracketed::new(puzzle, it.alg.clone()).ok()?.def));
    let new: Vec<MoveDef> = new.collect();
    if new.is_empty() {
        return puzzle.clone();
    }
    puzzle.with_moves([puzzle.moves(), &new].concat())
}

impl Puzzle {
    /// The same pieces, held and drawn the same way, with other moves.
    fn with_moves(&self, moves: Vec<MoveDef>) -> Self {
        let definition = Definition {
            name: self.definition.name.clone(),
            orbits: self.orbits().to_vec(),
            mask: Arc::clone(&self.definition.mask),
            moves,
        };
        let extended = Self::with_origin(definition, Origin::clone(&self.origin));
        // An alg of rotations is a rotation, but no new way to hold the puzzle.
        extended
            .rotations
            .get_or_init(|| self.symmetries().to_vec());
        extended
    }
}

impl Position {
    /// The same position on a puzzle with the same pieces, such as an [extended](MoveSet::extend) one.
    pub(crate) fn on(&self, puzzle: &Puzzle) -> Self {
        Self::new(puzzle, self.arrangement.clone(), Arc::clone(&self.mask))
    }
}

impl PartialEq for MoveSet {
    fn eq(&self, other: &Self) -> bool {
        self.generators == other.generators
    }
}

impl Eq for MoveSet {}

impl Hash for MoveSet {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.generators.hash(state);
    }
}
