//! The file that defines a set. The built-in sets are such files too.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;
use std::sync::Arc;

use serde::Deserialize;
use toml::Spanned;

use super::cases::{CaseSpace, Families, Named};
use super::{AlgSet, Contents, masks};
use crate::puzzle::pieces::{PieceNames, Spelling};
use crate::puzzle::{Mask, Transform};
use crate::runtime::system;
use crate::sort::CompactSort;
use crate::text::{Text, bad_file_at, list, parse_toml, quote, read_toml};
use crate::{Error, ErrorKind, MoveSet, Puzzle, Result, Solver};

pub(super) const FORMAT: i64 = 1;

macro_rules! built_in {
    ($($name:literal)*) => {
        const BUILT_IN: &[(&str, &str)] =
            &[$(($name, include_str!(concat!("../../methods/sets/", $name, ".toml")))),*];
    };
}
built_in!("pll" "oll" "coll" "cmll" "zbll" "1lll" "f2l" "cll");

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct SetFile {
    #[serde(rename = "format")]
    _format: i64,
    name: Option<String>,
    #[serde(default)]
    summary: String,
    puzzle: Option<Text>,
    free: Option<Text>,
    moves: Option<Text>,
    metric: Option<Text>,
    #[serde(default)]
    generators: Vec<Text>,
    #[serde(default)]
    goal: Section,
    #[serde(default)]
    cases: BTreeMap<String, Text>,
    #[serde(default)]
    families: Section,
    #[serde(default)]
    aliases: BTreeMap<String, Text>,
}

/// `[goal]`, or `[families]`, which alone may have the last two.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
struct Section {
    ignore: Vec<Text>,
    ignore_place: Vec<Text>,
    ignore_twist: Vec<Text>,
    like: Option<Text>,
    cases: BTreeMap<String, Text>,
}

/// Reads alg sets, with a puzzle or free turns in place of their own, or within a solver's limits.
///
/// ```
/// use turnwise::AlgSetReader;
///
/// // With no free turn, each way to hold a case is a case of its own.
/// let pairs = AlgSetReader::new().free("").named("f2l")?;
/// assert!(pairs.cases().len() > 41);
/// # Ok::<(), turnwise::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct AlgSetReader {
    puzzle: Option<Puzzle>,
    free: Option<String>,
    solver: Option<Solver>,
}

impl AlgSetReader {
    /// Reads sets as their files have them.
    pub fn new() -> Self {
        Self::default()
    }

    /// Takes every set to be for `puzzle`.
    #[must_use]
    pub fn puzzle(mut self, puzzle: &Puzzle) -> Self {
        self.puzzle = Some(puzzle.clone());
        self
    }

    /// Makes these moves the free turns, as a list for [`MoveSet::parse`]. An empty one frees none.
    #[must_use]
    pub fn free(mut self, list: &str) -> Self {
        self.free = Some(list.into());
        self
    }

    /// Counts a set against the memory of `solver`, and stops when that is cancelled.
    #[must_use]
    pub fn within(mut self, solver: &Solver) -> Self {
        self.solver = Some(solver.clone());
        self
    }

    /// As [`AlgSet::named`].
    ///
    /// # Errors
    ///
    /// If there is none of this name, or it does not go with the reader's options.
    pub fn named(&self, name: &str) -> Result<AlgSet> {
        (TomlSource(built_in(name)?).set(None, self))
            .map_err(|error| error.within(format_args!("the built-in set {name}")))
    }

    /// As [`AlgSet::parse`].
    ///
    /// # Errors
    ///
    /// With the line at fault, if the text is no set or has too many positions.
    pub fn parse(&self, text: &str) -> Result<AlgSet> {
        TomlSource(text).set(None, self)
    }

    /// As [`AlgSet::open`].
    ///
    /// # Errors
    ///
    /// If there is neither a built-in set nor a file, and as for [`parse`](Self::parse).
    pub fn open(&self, name: &str) -> Result<AlgSet> {
        let path = Path::new(name);
        if built_in(name).is_ok() || !system::exists(path) && !name.contains(['.', '/', '\\']) {
            return self.named(name);
        }
        (TomlSource(&read_toml(path)?).set(Some(path), self)).map_err(|error| error.within(name))
    }
}

impl AlgSet {
    /// The names of the built-in sets.
    pub fn names() -> impl Iterator<Item = &'static str> {
        BUILT_IN.iter().map(|(name, _)| *name)
    }

    /// A built-in set. This never opens a file.
    ///
    /// # Errors
    ///
    /// If there is none of this name.
    pub fn named(name: &str) -> Result<Self> {
        AlgSetReader::new().named(name)
    }

    /// Reads the text of a set's file, which must be for a built-in puzzle.
    ///
    /// # Errors
    ///
    /// With the line at fault, if the text is no set or has too many positions.
    pub fn parse(text: &str) -> Result<Self> {
        AlgSetReader::new().parse(text)
    }

    /// A built-in set, or else the one in the file of this name.
    ///
    /// # Errors
    ///
    /// If there is neither, and as for [`parse`](Self::parse).
    pub fn open(name: &str) -> Result<Self> {
        AlgSetReader::new().open(name)
    }
}

fn built_in(name: &str) -> Result<&'static str> {
    let found = BUILT_IN.iter().find(|set| set.0.eq_ignore_ascii_case(name));
    found.map(|set| set.1).ok_or_else(|| {
        let (name, names) = (quote(name), list(AlgSet::names()));
        let message = format!("unknown alg set {name}; the built-in sets are {names}");
        Error::new(ErrorKind::UnknownName, message)
    })
}

/// The text of a TOML file, for reading it and for blaming its lines.
#[derive(Clone, Copy)]
pub(super) struct TomlSource<'a>(pub(super) &'a str);

impl TomlSource<'_> {
    pub(super) fn fault<T>(self, value: &Spanned<T>, cause: &str) -> Error {
        bad_file_at(self.0, value.span(), cause)
    }

    /// Reads the value of `text`, and blames its line for a failure.
    pub(super) fn read<T>(self, text: &Text, read: impl FnOnce(&str) -> Result<T>) -> Result<T> {
        read(text.get_ref()).map_err(|error| match error.kind() {
            ErrorKind::Cancelled | ErrorKind::Memory => error,
            _ => self.fault(text, error.message()),
        })
    }

    fn set(self, path: Option<&Path>, reader: &AlgSetReader) -> Result<AlgSet> {
        let solver = reader.solver.clone().unwrap_or_default();
        let (file, context) = (parse_toml::<SetFile>(self.0, FORMAT)?, solver.context());
        if let Some(stray) = file.goal.like.iter().chain(file.goal.cases.values()).next() {
            return Err(self.fault(stray, "this belongs in `[families]`, not in `[goal]`"));
        }
        let puzzle = match (&reader.puzzle, &file.puzzle) {
            (Some(puzzle), _) => puzzle.clone(),
            (None, Some(name)) => self.read(name, |name| puzzle_beside(path, name))?,
            (None, None) => Puzzle::cube(),
        };
        let move_set = |list: &Option<Text>| {
            let read = |list| self.read(list, |list| MoveSet::parse(&puzzle, list));
            list.as_ref().map(read).transpose()
        };
        let free = match reader.free.as_deref() {
            Some("") => None,
            Some(list) => {
                Some(MoveSet::parse(&puzzle, list).map_err(|e| e.within("the free turns"))?)
            }
            None => move_set(&file.free)?,
        };
        let generators = file
            .generators
            .iter()
            .map(|alg| self.transform(&puzzle, alg));
        let mut generators: Vec<_> = generators.collect::<Result<_>>()?;
        // The set's own free turns help to make its positions, also when they are not free. They
        // need not be moves of a puzzle that stands in for its own.
        if let (Ok(Some(own)), false) = (move_set(&file.free), generators.is_empty()) {
            let (extended, kept) = (own.extend(&puzzle), free.as_ref().map(MoveSet::turns));
            for turn in own.turns() {
                if !kept.is_some_and(|kept| kept.contains(turn)) {
                    generators.push(extended.move_transform(turn)?);
                }
            }
        }
        let is_own_free = move_set(&file.free).is_ok_and(|own| own == free);
        let space = CaseSpace::new(
            &puzzle,
            self.mask(&puzzle, Mask::clone(&puzzle.definition.mask), &file.goal)?,
            free,
            generators,
            context,
        )?;
        let named = self.named(&space, &space.mask, &file.cases, true, is_own_free)?;
        let stem = path
            .and_then(Path::file_stem)
            .map(|stem| stem.to_string_lossy());
        let name = (file.name.clone()).unwrap_or_else(|| stem.map_or("case".into(), String::from));
        let families = self.families(&space, &file.families, is_own_free, &solver)?;
        let mut memory = context.reserve("the set", 0)?;
        let mut cases = space.cases(&name, named, &families, &mut memory, context)?;
        let aliases = self.named(&space, &space.mask, &file.aliases, true, is_own_free)?;
        let looks = aliases.iter().enumerate().flat_map(|(index, alias)| {
            let variants = space.variants(&space.mask, &alias.arrangement).into_iter();
            let space = &space;
            variants.map(move |it| (space.look(&it), index))
        });
        let looks = HashMap::<_, _>::from_iter(looks);
        for case in cases.iter_mut().filter(|_| !looks.is_empty()) {
            case.alias = looks.get(&space.look(&case.position.arrangement)).copied();
            let name = || Some(aliases[case.alias?].name.clone());
            case.nickname = case.nickname.take().or_else(name);
        }
        if cases.is_empty() {
            let message =
                "the set has no cases: give `generators` that disturb the goal, or `[cases]`";
            return Err(Error::new(ErrorKind::BadFile, message));
        }
        let metric = file.metric.as_ref().map(|name| self.read(name, str::parse));
        Ok(AlgSet(Arc::new(Contents {
            aliases,
            moves: move_set(&file.moves)?,
            metric: metric.transpose()?.unwrap_or_default(),
            name,
            summary: file.summary,
            space,
            cases,
            _memory: memory,
        })))
    }

    fn transform(self, puzzle: &Puzzle, alg: &Text) -> Result<Transform> {
        self.read(alg, |alg| puzzle.alg_transform(&puzzle.parse_alg(alg)?))
    }

    /// `mask`, ignoring also what `section` says to.
    fn mask(self, puzzle: &Puzzle, mut mask: Mask, section: &Section) -> Result<Mask> {
        let names = PieceNames::new(puzzle, Spelling::Stickers);
        let select = |texts: &[Text]| -> Result<Vec<Vec<usize>>> {
            let pieces = |text| self.read(text, |text| names.pieces(text));
            texts.iter().map(pieces).collect()
        };
        let ignored = select(&section.ignore)?.concat();
        for alike in select(&section.ignore_place)?.iter().chain([&ignored]) {
            masks::ignore_places(puzzle, &mut mask, alike);
        }
        for &piece in select(&section.ignore_twist)?
            .concat()
            .iter()
            .chain(&ignored)
        {
            mask.modulus[piece] = 1;
        }
        masks::level(&mut mask);
        Ok(mask)
    }

    /// The positions that the algs of `table` solve, in the file's order. They must differ under
    /// `mask` and, if they are `cases` and not families, be among the set's. Free turns that are
    /// not the file's own may solve one or join two, and then the name is dropped.
    fn named(
        self,
        space: &CaseSpace,
        mask: &Mask,
        table: &BTreeMap<String, Text>,
        cases: bool,
        is_own_free: bool,
    ) -> Result<Vec<Named>> {
        let mut entries: Vec<_> = table.iter().collect();
        entries.compact_sort_by_key(|(_, alg)| alg.span().start);
        let (solved, mut owners) = (space.solved_looks(), HashMap::new());
        let mut named = Vec::new();
        for (name, alg) in entries {
            if space.puzzle.is_bandaged() {
                let undone = |text: &str| {
                    space
                        .puzzle
                        .solved()
                        .apply(&space.puzzle.parse_alg(text)?.inverse())
                };
                self.read(alg, |text| {
                    undone(text).map_err(|error| error.within("undone from solved"))
                })?;
            }
            let arrangement = space.puzzle.invert(&self.transform(&space.puzzle, alg)?);
            let fault = |what: &str| Err(self.fault(alg, &format!("{} {what}", quote(name))));
            let is_solved = cases && solved.contains(&space.look(&arrangement));
            if !is_own_free && (is_solved || owners.contains_key(&mask.look_key(&arrangement))) {
                continue;
            } else if is_solved {
                return fault("is solved already");
            } else if cases && !space.has(&arrangement) {
                return fault("is no position that the generators lead to");
            } else if let Some(other) = owners.get(&mask.look_key(&arrangement)) {
                return fault(&format!("is the same case as {other}"));
            }
            let variants = space.variants(mask, &arrangement);
            owners.extend(variants.iter().map(|v| (mask.look_key(v), quote(name))));
            let comment = alg.get_ref().split_once("//").map(|(_, text)| text.trim());
            named.push(Named {
                name: name.clone(),
                nickname: comment.filter(|text| !text.is_empty()).map(String::from),
                arrangement,
            });
        }
        Ok(named)
    }

    fn families(
        self,
        space: &CaseSpace,
        section: &Section,
        is_own_free: bool,
        solver: &Solver,
    ) -> Result<Families> {
        let mut mask = self.mask(&space.puzzle, Mask::clone(&space.mask), section)?;
        let mut named = Vec::new();
        if let Some(like) = &section.like {
            let model = self.read(like, |name| AlgSetReader::new().within(solver).named(name))?;
            if *model.puzzle() != space.puzzle {
                return Err(self.fault(like, "that set is for another puzzle"));
            }
            mask = mask.join(&model.0.space.mask);
            masks::level(&mut mask);
            named.extend(model.cases().iter().map(|case| Named {
                name: case.name.clone(),
                nickname: case.nickname.clone(),
                arrangement: case.position.arrangement.clone(),
            }));
        }
        named.extend(self.named(space, &mask, &section.cases, false, is_own_free)?);
        Ok(Families { mask, named })
    }
}

/// A built-in puzzle or, for a set in a file, a puzzle file named from that file's folder.
fn puzzle_beside(set: Option<&Path>, name: &str) -> Result<Puzzle> {
    match (Puzzle::named(name), set) {
        (Err(_), Some(set)) if name.contains('.') => {
            Puzzle::open(set.parent().unwrap_or(set).join(name))
        }
        (named, _) => named,
    }
}
