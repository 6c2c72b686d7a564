//! Cost files: what each move, and each pair of moves, costs a robot.

use std::collections::BTreeMap;

use serde::Deserialize;
use toml::Spanned;

use crate::cube::Turn;
use crate::sort::CompactSort;
use crate::text::{TomlReader, parse_toml};
use crate::{Error, ErrorKind, Face, Move, Result};

const FORMAT: i64 = 1;
const DEAREST: f64 = 1e12;

const BUILT_IN: [(&str, &str); 3] = [
    (
        "six-motor",
        include_str!("../../../methods/costs/six-motor.toml"),
    ),
    (
        "five-motor",
        include_str!("../../../methods/costs/five-motor.toml"),
    ),
    (
        "flip-and-turn",
        include_str!("../../../methods/costs/flip-and-turn.toml"),
    ),
];

/// A robot's own cost for each move of the 3x3x3 and each pair of moves, in any unit.
///
/// ```
/// let costs = turnwise::Costs::parse("format = 1\n[moves]\nquarter = 20\nhalf = 35")?;
/// assert_eq!(costs.of(&"R U2".parse()?)?, 55.0);
/// # Ok::<(), turnwise::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Costs {
    /// A bit for each face that the robot can turn.
    pub(super) faces: u8,
    /// What each turn adds after each other turn and, in the last row, at the start.
    pub(super) next: Box<[[f64; Turn::COUNT]; Turn::COUNT + 1]>,
    pub(super) fingerprint: u64,
}

type Entries = BTreeMap<Spanned<String>, Spanned<toml::Value>>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct CostsFile {
    #[serde(rename = "format")]
    _format: u32,
    faces: Option<Spanned<String>>,
    #[serde(default)]
    parallel: bool,
    moves: Spanned<Entries>,
    #[serde(default)]
    pairs: Entries,
}

/// The turns that a word stands for: `R`, `R2`, `R'`, or `R*` for all three.
fn turns(word: &str) -> Option<Vec<Turn>> {
    let mut letters = word.chars();
    let face = Face::from_letter(letters.next()?)?;
    let quarters: &[u8] = match letters.as_str() {
        "" => &[1],
        "2" => &[2],
        "'" | "\u{2019}" => &[3],
        "*" => &[1, 2, 3],
        _ => return None,
    };
    Some(
        quarters
            .iter()
            .map(|&quarters| Turn::new(face, quarters))
            .collect(),
    )
}

struct CostsReader<'a>(&'a str);

impl TomlReader for CostsReader<'_> {
    fn text(&self) -> &str {
        self.0
    }
}

impl CostsReader<'_> {
    fn faces(&self, list: &Spanned<String>) -> Result<u8> {
        let mut faces = 0u8;
        for letter in list
            .get_ref()
            .chars()
            .filter(|&letter| letter != ',' && !letter.is_whitespace())
        {
            let unknown = || {
                self.error(
                    list.span(),
                    format!("`{letter}` is not a face; the faces are U, R, F, D, L and B"),
                )
            };
            faces |= 1 << Face::from_letter(letter).ok_or_else(unknown)? as u8;
        }
        if faces.count_ones() < 5 {
            return Err(self.error(
                list.span(),
                "it takes at least five faces to solve every cube",
            ));
        }
        Ok(faces)
    }

    /// The value of each thing that the entries cover. An entry that covers fewer things wins.
    fn values<K: Ord + Copy>(
        &self,
        entries: &Entries,
        covers: impl Fn(&str) -> Option<Vec<K>>,
        expected: &str,
    ) -> Result<BTreeMap<K, f64>> {
        let mut read = Vec::new();
        for (key, value) in entries {
            let name = key.get_ref();
            let covered = covers(name).ok_or_else(|| {
                self.error(
                    key.span(),
                    format!("unknown entry `{name}`; expected {expected}"),
                )
            })?;
            let number = value
                .get_ref()
                .as_float()
                .or(value.get_ref().as_integer().map(|whole| whole as f64));
            let fault = match number {
                Some(number) if (0.0..=DEAREST).contains(&number) => {
                    read.push((covered, key.span().start, number));
                    continue;
                }
                Some(..0.0) => "is negative",
                Some(DEAREST..) => "is past the limit of 1e12",
                _ => "is not a number",
            };
            return Err(self.error(value.span(), format!("the cost of `{name}` {fault}")));
        }
        read.compact_sort_by_key(|(covered, place, _)| (std::cmp::Reverse(covered.len()), *place));
        Ok(read
            .into_iter()
            .flat_map(|(covered, _, number)| covered.into_iter().map(move |key| (key, number)))
            .collect())
    }
}

fn moves_covered(name: &str) -> Option<Vec<Turn>> {
    match name {
        "quarter" | "half" => Some(
            Turn::all()
                .filter(|turn| (turn.quarters() == 2) == (name == "half"))
                .collect(),
        ),
        _ => turns(name),
    }
}

fn pairs_covered(name: &str) -> Option<Vec<(Turn, Turn)>> {
    let (firsts, seconds): (Vec<Turn>, Vec<Turn>) =
        match name.split_whitespace().collect::<Vec<_>>()[..] {
            ["adjacent" | "opposite"] => (Turn::all().collect(), Turn::all().collect()),
            [first, second] => (turns(first)?, turns(second)?),
            _ => return None,
        };
    let pairs = firsts
        .iter()
        .flat_map(|&first| seconds.iter().map(move |&second| (first, second)));
    let meant = |(first, second): &(Turn, Turn)| match name.trim() {
        "adjacent" => first.face().axis() != second.face().axis(),
        "opposite" => first.face() == second.face().opposite(),
        _ => true,
    };
    Some(pairs.filter(meant).collect())
}

impl Costs {
    /// The costs of a robot that comes with Turnwise: `six-motor`, `five-motor` or `flip-and-turn`.
    ///
    /// # Errors
    ///
    /// If there is none of this name.
    pub fn named(name: &str) -> Result<Self> {
        let unknown = || {
            let names = BUILT_IN.map(|(name, _)| name).join(", ");
            Error::new(
                ErrorKind::UnknownName,
                format!("unknown costs `{name}`; the built-in ones are {names}"),
            )
        };
        Self::parse(
            BUILT_IN
                .iter()
                .find(|file| file.0.eq_ignore_ascii_case(name))
                .ok_or_else(unknown)?
                .1,
        )
    }

    /// Reads the text of a cost file.
    ///
    /// # Errors
    ///
    /// With the line and the cause, if an entry is negative, missing or misspelt.
    pub fn parse(text: &str) -> Result<Self> {
        let reader = CostsReader(text);
        let file: CostsFile = parse_toml(text, FORMAT)?;
        let faces = file
            .faces
            .map_or(Ok(0b11_1111), |list| reader.faces(&list))?;
        let moves = reader.values(
            file.moves.get_ref(),
            moves_covered,
            "`quarter`, `half`, or a move such as `R2` or \"R'\"",
        )?;
        let pairs = reader.values(
            &file.pairs,
            pairs_covered,
            "`adjacent`, `opposite`, or two moves such as \"R U'\" or \"R* U*\"",
        )?;
        let mut next = Box::new([[0.0; Turn::COUNT]; Turn::COUNT + 1]);
        for turn in Turn::all().filter(|turn| faces >> turn.face() as u8 & 1 == 1) {
            let missing = || {
                let kind = if turn.quarters() == 2 {
                    "half"
                } else {
                    "quarter"
                };
                reader.error(
                    file.moves.span(),
                    format!(
                        "the cost of {} is missing; give it, or `{kind}` for all such turns",
                        Move::from(turn)
                    ),
                )
            };
            let own = *moves.get(&turn).ok_or_else(missing)?;
            next[Turn::COUNT][turn.index()] = own;
            for last in Turn::all() {
                let alongside = moves
                    .get(&last)
                    .filter(|_| file.parallel && last.face() == turn.face().opposite());
                next[last.index()][turn.index()] = (own - alongside.unwrap_or(&0.0)).max(0.0)
                    + pairs.get(&(last, turn)).unwrap_or(&0.0);
            }
        }
        let fingerprint =
            crate::fingerprint::fingerprint(&(faces, next.map(|row| row.map(f64::to_bits))));
        Ok(Self {
            faces,
            next,
            fingerprint,
        })
    }

    /// What `alg` costs as it is written.
    ///
    /// # Errors
    ///
    /// If it has a move that the robot cannot make.
    pub fn of(&self, alg: &crate::Alg) -> Result<f64> {
        let turn = |step: &Move| {
            let face = Face::ALL
                .into_iter()
                .find(|&face| face.name() == step.name() && self.faces >> face as u8 & 1 == 1);
            let turn = face
                .filter(|_| step.amount() % 4 != 0)
                .map(|face| Turn::new(face, step.amount().rem_euclid(4) as u8));
            turn.ok_or_else(|| {
                Error::new(
                    ErrorKind::UnknownMove,
                    format!("these costs have none for `{step}`"),
                )
            })
        };
        Ok(self.total(alg.moves()?.iter().map(turn).collect::<Result<Vec<_>>>()?))
    }

    /// Rounded to twelve figures, so that 0.1 and 0.2 make 0.3.
    pub(super) fn total(&self, turns: impl IntoIterator<Item = Turn>) -> f64 {
        let (_, sum) = turns
            .into_iter()
            .fold((Turn::COUNT, 0.0), |(last, sum), turn| {
                (turn.index(), sum + self.next[last][turn.index()])
            });
        format!("{sum:.11e}").parse().unwrap_or(sum)
    }
}
