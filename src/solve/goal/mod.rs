//! Where a solution must end.

mod clauses;
mod combined;
mod names;
mod pair;

pub(super) use names::cube_shapes;

use std::borrow::Cow;
use std::sync::Arc;

use self::combined::Combined;
use crate::Group;
use crate::fingerprint::fingerprint;
use crate::notation::flubrd;
use crate::puzzle::{Mask, Transform};
use crate::text::{list, quote};
use crate::{Error, ErrorKind, Position, PositionReader, Puzzle, Result};

/// Where a solution must end: any one of some positions, which may be partial.
///
/// ```
/// use turnwise::{Goal, Problem, Puzzle, Solver};
///
/// let cube = Puzzle::cube();
/// let problem = Problem::new(&cube).goal(Goal::parse(&cube, "cross:d")?);
/// let solution = Solver::new().solve(&problem, &cube.parse_position("F U R U")?)?;
/// assert_eq!(solution.length(), 2);
/// # Ok::<(), turnwise::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Goal {
    pub(super) aims: Arc<[Aim]>,
    pub(super) fingerprint: u64,
    /// Its text, if what that means depends on the start.
    relative: Option<Arc<str>>,
}

/// One of the positions of a goal.
#[derive(Clone, Debug)]
pub(crate) struct Aim {
    pub(crate) position: Position,
    /// A twist for each piece, added before it is compared. A mask judges interchangeable pieces by
    /// the puzzle's own reference stickers, and orientation on another axis needs other ones.
    pub(crate) twist_offset: Option<Transform>,
    /// A named goal, narrowed to this one: `cross:d`.
    pub(crate) name: Option<Arc<str>>,
}

impl From<Position> for Aim {
    fn from(position: Position) -> Self {
        Self {
            position,
            twist_offset: None,
            name: None,
        }
    }
}

impl Aim {
    /// What tells it from another aim, whatever their names.
    fn identity(&self) -> impl std::hash::Hash + Eq + use<> {
        let Position {
            mask, arrangement, ..
        } = &self.position;
        (
            Arc::clone(mask),
            self.twist_offset.clone(),
            mask.look(arrangement),
        )
    }

    /// `arrangement` as this aim sees it.
    pub(super) fn view(&self, arrangement: &Transform) -> Position {
        let Position { puzzle, mask, .. } = &self.position;
        let seen = (self.twist_offset.as_ref()).map_or_else(
            || arrangement.clone(),
            |twist_offset| puzzle.compose(twist_offset, arrangement),
        );
        Position::new(puzzle, seen, Arc::clone(mask))
    }
}

impl Mask {
    /// The class and the twist that show in each slot.
    pub(super) fn look(&self, arrangement: &Transform) -> Vec<(u16, u8)> {
        let slots = arrangement.piece.iter().zip(&arrangement.twist);
        let seen = |(&piece, &twist): (&u16, &u8)| {
            (
                self.class[usize::from(piece)],
                twist % self.modulus[usize::from(piece)],
            )
        };
        slots.map(seen).collect()
    }
}

impl From<Position> for Goal {
    fn from(position: Position) -> Self {
        Self::any_of([position])
    }
}

impl Group {
    /// The same group, with its distances counted to `goal`. Positions then differ only in what the
    /// goal asks about.
    ///
    /// ```
    /// use turnwise::{Goal, Group, Metric, Puzzle};
    ///
    /// let cube = Puzzle::cube();
    /// let crosses = Group::new(&cube).towards(&Goal::parse(&cube, "cross:d")?)?;
    /// assert_eq!(crosses.distances(Metric::Htm, Some(2))?, [1, 15, 158]);
    /// # Ok::<(), turnwise::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the goal asks about different pieces in its different forms, as `cross` on any face does.
    pub fn towards(self, goal: &Goal) -> Result<Self> {
        let first = &goal.aims[0];
        let is_alike = |aim: &Aim| {
            aim.position.mask == first.position.mask && aim.twist_offset == first.twist_offset
        };
        if !goal.aims.iter().all(is_alike) {
            return Err(Error::usage(
                "distances are counted to one goal; narrow it to a face or an axis, as in `cross:d`",
            ));
        }
        Ok(self.around(goal.aims.iter().map(|aim| aim.position.clone()).collect()))
    }
}

impl Goal {
    /// The names of the 3x3x3's partial goals, each with a line on what it asks for.
    pub fn names() -> impl Iterator<Item = (&'static str, &'static str)> {
        names::CUBE
            .chunk_by(|a, b| a.name == b.name)
            .map(|shapes| (shapes[0].name, shapes[0].summary))
    }

    /// Reads a goal: a name such as `cross`, `eo:fb` or `superflip`; demands on pieces, such as
    /// `solve=DF,DB orient=edges`; or a position in any notation, which may be partial. A name
    /// covers every face or axis unless it is given one. Names and demands may be combined, as in
    /// `cross:d eo:fb solve=FR`, and must then all hold.
    ///
    /// # Errors
    ///
    /// If the text is neither.
    pub fn parse(puzzle: &Puzzle, text: &str) -> Result<Self> {
        Self::named(puzzle, text).unwrap_or_else(|| {
            let read = PositionReader::new(puzzle).read_any(text);
            read.map(Self::any_of)
                .map_err(|error| Self::explain(puzzle, text, error))
        })
    }

    /// The goal with this name, or that names its pieces. `None` if the text does neither.
    pub(crate) fn named(puzzle: &Puzzle, text: &str) -> Option<Result<Self>> {
        if let Some(combined) = Combined::read(puzzle, text) {
            return Some(combined.aims(puzzle, None).and_then(|aims| {
                Ok(Self {
                    relative: combined.depends_on_start().then(|| text.into()),
                    ..Self::of_some(aims, text)?
                })
            }));
        }
        if let Some(position) = clauses::read(puzzle, text) {
            return Some(position.map(Self::from));
        }
        let text = text.trim().to_lowercase();
        let pattern = || flubrd::pattern(&text).filter(|_| puzzle.is_cube());
        let aims = names::aims(puzzle, &text).or_else(|| Some(Ok(vec![pattern()?.into()])))?;
        Some(aims.map(Self::of))
    }

    fn of_some(aims: Vec<Aim>, text: &str) -> Result<Self> {
        let message = || format!("no position meets all of {}", quote(text));
        (!aims.is_empty())
            .then(|| Self::of(aims))
            .ok_or_else(|| Error::usage(message()))
    }

    pub(super) fn depends_on_start(&self) -> bool {
        self.relative.is_some()
    }

    /// What the goal asks of `start`.
    pub(crate) fn for_start(&self, start: &Position) -> Result<Cow<'_, Self>> {
        let Some(text) = self.relative.as_deref() else {
            return Ok(Cow::Borrowed(self));
        };
        let aims =
            Combined::read(&start.puzzle, text).map(|it| it.aims(&start.puzzle, Some(start)));
        Self::of_some(aims.unwrap_or(Ok(Vec::new()))?, text).map(Cow::Owned)
    }

    /// A named goal split by its face if it has several, and otherwise into all that it can be
    /// narrowed to.
    pub(crate) fn forms(&self) -> Vec<Self> {
        let split = |key: fn(&str) -> Option<&str>| {
            let mut forms = Vec::<(Option<&str>, Vec<Aim>)>::new();
            for aim in self.aims.iter() {
                let key = aim.name.as_deref().and_then(key);
                match forms.iter_mut().find(|form| form.0 == key) {
                    Some(form) => form.1.push(aim.clone()),
                    None => forms.push((key, vec![aim.clone()])),
                }
            }
            Vec::from_iter(forms.into_iter().map(|form| Self::of(form.1)))
        };
        let by_face = Some(split(Self::face_in)).filter(|forms| forms.len() > 1);
        by_face.unwrap_or_else(|| split(|name| Some(name)))
    }

    /// The letter of the face that a narrowed name is built on, if there is one.
    pub(crate) fn face_in(name: &str) -> Option<&str> {
        let names = name.split(' ').take_while(|word| !word.contains('='));
        (names.flat_map(|word| word.split(':').skip(1))).find(|mark| mark.len() == 1)
    }

    /// `error`, from reading `text` as a position, or a better one if a name seems to be meant.
    pub(crate) fn explain(puzzle: &Puzzle, text: &str, error: Error) -> Error {
        let is_word = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || ":-".contains(c);
        let unreadable = matches!(error.kind(), ErrorKind::Syntax | ErrorKind::UnknownMove);
        if !unreadable || !text.trim().chars().all(is_word) {
            return error;
        }
        let known = list(names::known(puzzle));
        let message = format!(
            "unknown goal {}; give a position, or one of {known}",
            quote(text)
        );
        Error::new(ErrorKind::UnknownName, message)
    }

    /// The goal that any of `positions` meets.
    pub(crate) fn any_of(positions: impl IntoIterator<Item = Position>) -> Self {
        Self::of(positions.into_iter().map(Aim::from).collect())
    }

    pub(super) fn of(aims: Vec<Aim>) -> Self {
        let parts = aims.iter().map(
            |Aim {
                 position,
                 twist_offset,
                 ..
             }| {
                (
                    position.puzzle.fingerprint(),
                    &position.arrangement,
                    &position.mask,
                    twist_offset,
                )
            },
        );
        Self {
            fingerprint: fingerprint(&parts.collect::<Vec<_>>()),
            aims: aims.into(),
            relative: None,
        }
    }

    /// The narrowed name of the goal that `alg` takes `start` to, if it has one.
    pub(crate) fn met(&self, start: &Position, alg: &crate::Alg) -> Option<&str> {
        let (puzzle, end) = (&start.puzzle, start.as_held()?.apply(alg).ok()?);
        let is_met = |aim: &&Aim| {
            let (seen, mask) = (
                aim.view(&end.arrangement),
                aim.position.mask.join(&end.mask),
            );
            puzzle.symmetries().iter().any(|hold| {
                mask.matches(
                    &seen.arrangement,
                    &puzzle.compose(&aim.position.arrangement, hold),
                )
            })
        };
        self.aims.iter().find(is_met)?.name.as_deref()
    }

    pub(crate) fn has_names(&self) -> bool {
        self.aims[0].name.is_some()
    }

    /// The position, if the goal is just one.
    pub(crate) fn single(&self) -> Option<&Position> {
        match &self.aims[..] {
            [
                Aim {
                    position,
                    twist_offset: None,
                    ..
                },
            ] if self.relative.is_none() => Some(position),
            _ => None,
        }
    }
}
