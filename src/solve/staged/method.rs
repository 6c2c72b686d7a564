//! Methods as the library offers them: built in or read from a file.

use std::fmt;
use std::sync::{Arc, OnceLock};

use super::definition::MethodDef;
use super::file;
use crate::solve::phases::{self, BuiltIn, Chain};
use crate::text::{format_of, list, quote};
use crate::{Error, ErrorKind, Face, Metric, Position, Puzzle, Result};

macro_rules! built_in {
    ($($name:literal),*) => {
        [$(($name, include_str!(concat!("../../../methods/", $name, ".toml")))),*]
    };
}

const BUILT_IN: [(&str, &str); 7] = built_in!(
    "beginner",
    "cubex",
    "three-face",
    "cfop",
    "roux",
    "thistlethwaite",
    "fmc"
);

/// The usual colours, in `URFDLB` order.
pub(super) const COLOURS: [&str; 6] = ["white", "red", "green", "yellow", "orange", "blue"];

/// A way to solve a puzzle in stages. Clones are cheap.
///
/// ```
/// use turnwise::{Method, Problem, Puzzle, Solver, TableFolder};
///
/// let cube = Puzzle::cube();
/// let problem = Problem::new(&cube).method(Method::named("beginner")?);
/// let solver = Solver::new().tables(TableFolder::none());
/// let solution = solver.solve(&problem, &cube.parse_position("R U2 F' L D B2")?)?;
/// for stage in solution.stages() {
///     println!("{} // {}", stage.alg(), stage.name());
/// }
/// # Ok::<(), turnwise::Error>(())
/// ```
#[derive(Clone)]
pub struct Method {
    pub(super) kind: Kind,
    /// The starting colour, as the face that usually has it.
    colour: Option<Face>,
    /// The face that has the starting colour, as the cube is held.
    face: Option<Face>,
    /// For each face of the solved cube, the face that usually has its colour.
    pub(super) scheme: [Face; 6],
}

#[derive(Clone)]
pub(crate) enum MethodDefinition {
    Stages(Arc<MethodDef>),
    Phases(Arc<Chain>),
}

#[derive(Clone)]
pub(super) enum Kind {
    Stages(Arc<MethodDef>),
    Phases(Arc<Chain>),
    /// Phases for whichever of its puzzles it is given.
    BuiltInPhases(&'static BuiltIn),
}

impl Method {
    pub(super) fn new(kind: Kind) -> Self {
        Self {
            kind,
            colour: None,
            face: None,
            scheme: Face::ALL,
        }
    }

    /// The names of the built-in methods for the 3x3x3.
    pub fn names() -> impl Iterator<Item = &'static str> {
        BUILT_IN.iter().map(|(name, _)| *name)
    }

    /// The names of the built-in methods for `puzzle`, such as `reduction` for the 4x4x4.
    pub fn names_for(puzzle: &Puzzle) -> impl Iterator<Item = &'static str> {
        let larger = BuiltIn::all().into_iter().filter(|it| it.serves(puzzle));
        (Self::names().filter(|_| puzzle.is_cube())).chain(larger.map(|it| it.name))
    }

    /// The built-in method with this name. A starting colour may follow a colon: `cfop:white`,
    /// or `cfop:d` for the colour that is on the bottom as the cube is held.
    ///
    /// # Errors
    ///
    /// If there is no such method or colour.
    pub fn named(name: &str) -> Result<Self> {
        static READ: [OnceLock<Result<Method>>; BUILT_IN.len()] =
            [const { OnceLock::new() }; BUILT_IN.len()];
        let (bare, colour) = name.split_once(':').unzip();
        let is_wanted = |own: &str| own.eq_ignore_ascii_case(bare.unwrap_or(name));
        let method = if let Some(index) = Self::names().position(is_wanted) {
            let read = || Self::parse(&Puzzle::cube(), BUILT_IN[index].1);
            READ[index].get_or_init(read).clone()?
        } else if let Some(method) = BuiltIn::all().into_iter().find(|it| is_wanted(it.name)) {
            Self::new(Kind::BuiltInPhases(method))
        } else {
            let all = list(Self::names().chain(BuiltIn::all().map(|it| it.name)));
            let message = format!(
                "unknown method {}; the built-in methods are {all}",
                quote(name)
            );
            return Err(Error::new(ErrorKind::UnknownName, message));
        };
        match colour {
            Some(colour) => method.starting_on(colour),
            None => Ok(method),
        }
    }

    /// Reads the text of a method file.
    ///
    /// # Errors
    ///
    /// If the file is malformed or is for another puzzle. The message gives the line.
    pub fn parse(puzzle: &Puzzle, text: &str) -> Result<Self> {
        Ok(Self::new(
            match format_of(text, &[file::FORMAT, phases::FORMAT])? {
                phases::FORMAT => Kind::Phases(phases::read(puzzle, text)?.into()),
                _ => Kind::Stages(file::read(puzzle, &puzzle.solved().mask, None, text)?.into()),
            },
        ))
    }

    /// Its stages, unless it has phases.
    pub(super) fn stages(&self) -> Option<&Arc<MethodDef>> {
        match &self.kind {
            Kind::Stages(def) => Some(def),
            _ => None,
        }
    }

    /// Its stages or phases for `puzzle`, unless it is for another.
    pub(crate) fn for_puzzle(&self, puzzle: &Puzzle) -> Result<MethodDefinition> {
        let (own, definition) = match &self.kind {
            Kind::Stages(def) => (&def.puzzle, MethodDefinition::Stages(Arc::clone(def))),
            Kind::Phases(chain) => (&chain.puzzle, MethodDefinition::Phases(Arc::clone(chain))),
            Kind::BuiltInPhases(method) => {
                return method.chain(puzzle).map(MethodDefinition::Phases);
            }
        };
        if own != puzzle {
            let message = format!(
                "the {} method is for the {own}, not the {puzzle}",
                self.name()
            );
            return Err(Error::usage(message));
        }
        Ok(definition)
    }

    /// The face that usually has this colour, in either case.
    pub(crate) fn colour_named(name: &str) -> Option<Face> {
        (Face::ALL.into_iter()).find(|&face| name.eq_ignore_ascii_case(Self::colour_name(face)))
    }

    pub(crate) fn colour_name(face: Face) -> &'static str {
        COLOURS[face as usize]
    }

    /// Starts on a colour, or on the one that the face with this letter has as the cube is held.
    pub(crate) fn starting_on(mut self, word: &str) -> Result<Self> {
        if let Some(colour) = Self::colour_named(word) {
            return self.starting_colour(colour);
        }
        let is_named = |face: &Face| word.eq_ignore_ascii_case(face.name());
        let face = Face::ALL.into_iter().find(is_named).ok_or_else(|| {
            let (word, all) = (quote(word), list(COLOURS));
            let message =
                format!("unknown colour {word}; give a face's letter, or one of the colours {all}");
            Error::new(ErrorKind::UnknownName, message)
        })?;
        self.check_has_colour()?;
        match self.face.replace(face).filter(|&other| other != face) {
            Some(other) => Err(two_colours(other.name(), face.name())),
            None => Ok(self),
        }
    }

    fn check_has_colour(&self) -> Result<()> {
        let message = || format!("the {} method has no starting colour", self.name());
        let face = self.stages().and_then(|def| def.first_face);
        face.map(drop).ok_or_else(|| Error::usage(message()))
    }

    /// The colour to start `cube` on, if one was chosen.
    pub(super) fn first_colour(&self, cube: &Position) -> Result<Option<Face>> {
        match (
            self.colour,
            self.face.map(|face| self.colour_on(cube, face)),
        ) {
            (Some(a), Some(b)) if a != b => {
                Err(two_colours(Self::colour_name(a), Self::colour_name(b)))
            }
            (named, held) => Ok(named.or(held)),
        }
    }

    /// Starts on the colour of `face` alone, where the method would try them all.
    ///
    /// # Errors
    ///
    /// If the method has no starting colour to choose, or has been given another already.
    pub fn starting_colour(mut self, face: Face) -> Result<Self> {
        self.check_has_colour()?;
        if let Some(other) = self.colour.filter(|&other| other != face) {
            return Err(two_colours(
                Self::colour_name(other),
                Self::colour_name(face),
            ));
        }
        self.colour = Some(face);
        Ok(self)
    }

    /// This method for a cube whose faces have the colours that these faces usually have.
    pub(crate) fn in_colours(self, scheme: [Face; 6]) -> Self {
        Self { scheme, ..self }
    }

    /// The colour of the centre on `face` of a 3x3x3, as the face that usually has it.
    pub(super) fn colour_on(&self, cube: &Position, face: Face) -> Face {
        self.scheme[cube.centre_on(face) as usize]
    }

    /// Its name.
    pub fn name(&self) -> &str {
        match &self.kind {
            Kind::Stages(def) => &def.name,
            Kind::Phases(chain) => &chain.name,
            Kind::BuiltInPhases(method) => method.name,
        }
    }

    /// How it goes, in a line.
    pub fn summary(&self) -> &str {
        match &self.kind {
            Kind::Stages(def) => &def.summary,
            Kind::Phases(chain) => &chain.summary,
            Kind::BuiltInPhases(method) => method.summary,
        }
    }

    /// The metric in which it keeps solutions short.
    pub fn metric(&self) -> Metric {
        self.stages().map_or(Metric::Htm, |def| def.metric)
    }

    /// The name of each stage in its file.
    #[cfg(feature = "cli")]
    pub(crate) fn stage_names(&self) -> impl Iterator<Item = &str> {
        let stages = self.stages().into_iter().flat_map(|def| &def.stages);
        stages.map(|stage| stage.name.as_str())
    }
}

fn two_colours(first: &str, second: &str) -> Error {
    Error::usage(format!(
        "two starting colours are given, {first} and {second}; give one"
    ))
}

impl fmt::Debug for Method {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Method")
            .field("name", &self.name())
            .field("colour", &self.colour)
            .field("face", &self.face)
            .finish_non_exhaustive()
    }
}
