//! Telling stickers from moves, which are written in the same letters.
//!
//! Stickers have no primes, come in as many colours as the puzzle has faces, have each colour equally
//! often, and often have one twice running. Moves without primes seldom have all of these.

use super::sheet::tally;
use super::written::{MAX_SYMBOLS, Symbol, UNKNOWN, Written};
use crate::Puzzle;
use crate::notation::moves::PRIMES;
use crate::puzzle::Net;

/// How far a count may be out and still be taken for a miscount.
const MISCOUNT: usize = 4;

/// From this many stickers, moves do not look like them by chance.
const MANY: usize = 48;

/// Nobody writes this many moves with no space, prime or digit, and `UU` for `U2` among them.
const LONG_RUN: usize = 16;

/// How many stickers a puzzle has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Size {
    pub(super) faces: usize,
    /// The stickers on a face.
    pub(super) each: usize,
}

impl Size {
    /// Those of [`Puzzle::NAMES`] that have a net, which are known here without building the puzzles.
    pub(super) const ALL: [Self; 10] = [
        Self::new(6, 4),
        Self::new(6, 9),
        Self::new(6, 16),
        Self::new(6, 25),
        Self::new(6, 36),
        Self::new(6, 49),
        Self::new(4, 9),
        Self::new(6, 5),
        Self::new(12, 11),
        Self::new(8, 9),
    ];

    const fn new(faces: usize, each: usize) -> Self {
        Self { faces, each }
    }

    pub(super) fn of(net: &Net) -> Self {
        Self::new(net.faces.len(), net.stickers.len() / net.faces.len())
    }

    pub(super) fn stickers(self) -> usize {
        self.faces * self.each
    }
}

/// How much a text looks like stickers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Likeness {
    /// Stickers, even if they could be read as moves.
    Sure,
    /// Moves if they are, and otherwise stickers with a fault.
    Possible,
    No,
}

/// Whether `text` has primes as only moves do. This spares most scrambles any further look.
pub(crate) fn is_plainly_moves(text: &str) -> bool {
    let is_prime = |it: &&[u8]| it[0].is_ascii_uppercase() && it[1..] == *b"' ";
    let may_be_wrapped = || text.contains(['#', '/', '[', '{']) || text.contains("('");
    text.as_bytes().windows(3).filter(is_prime).nth(1).is_some() && !may_be_wrapped()
}

/// Whether a symbol ever follows itself.
fn has_doubles(symbols: &[Symbol]) -> bool {
    (symbols.windows(2)).any(|pair| pair[0].value == pair[1].value)
}

/// What the symbols are like, whatever their case.
struct Profile {
    count: usize,
    /// How often each colour appears, the commonest first.
    colours: Vec<usize>,
    unknown: usize,
    /// Primes, brackets and the like.
    punctuation: usize,
    /// Digits among face letters.
    amounts: usize,
    /// Whether they are written in runs, not one by one.
    in_runs: bool,
    /// Whether a symbol ever follows itself.
    doubles: bool,
    /// If they are a shorter list over and over, like `RURURU`, its length.
    period: Option<usize>,
}

impl Profile {
    fn of(written: &Written) -> Self {
        let values = written
            .symbols
            .iter()
            .map(|symbol| symbol.value.to_ascii_uppercase());
        let values: Vec<char> = values.collect();
        let count = |test: fn(char) -> bool| values.iter().filter(|&&c| test(c)).count();
        let has_faces = !written.by_word && count(|c| "URFDLB".contains(c)) > 0;
        let digits = count(|c| c.is_ascii_digit());
        let mut punctuation = count(|c| PRIMES.contains(&c) || "()[],;+-".contains(c));
        if written.labels.is_empty() && !written.by_word {
            // Marks that were passed over, in a conjugate or a Megaminx's `R++`.
            let gaps = written
                .symbols
                .windows(2)
                .map(|it| &written.text[it[0].span.end..it[1].span.start]);
            let is_moves = |gap: &&str| {
                !gap.contains(['\n', '|'])
                    && (gap.contains(':') || gap.contains("++") || gap.contains("--"))
            };
            punctuation += gaps.filter(is_moves).count();
        }
        Self {
            count: values.len(),
            colours: tally(values.iter().copied())
                .into_iter()
                .map(|it| it.1)
                .collect(),
            unknown: count(|c| c == UNKNOWN),
            punctuation,
            // Where most symbols are digits, they are colours.
            amounts: if has_faces && 3 * digits <= 2 * values.len() {
                digits
            } else {
                0
            },
            in_runs: values.len() >= 3 * written.words,
            doubles: values.windows(2).any(|pair| pair[0] == pair[1]),
            period: (1..=values.len() / 2)
                .find(|&shift| values[shift..] == values[..values.len() - shift]),
        }
    }

    fn is_periodic(&self) -> bool {
        self.period.is_some()
    }

    /// The symbols that are of none of the commonest colours.
    fn strays(&self, size: Size) -> usize {
        self.colours.iter().skip(size.faces).sum()
    }

    /// The symbols that the puzzle has no sticker for.
    fn surplus(&self, size: Size) -> usize {
        let colours = self.colours.iter().take(size.faces);
        self.strays(size)
            + colours
                .map(|count| count.saturating_sub(size.each))
                .sum::<usize>()
    }

    /// The puzzle's stickers that no symbol is for.
    fn shortfall(&self, size: Size) -> usize {
        (size.stickers() + self.surplus(size)).saturating_sub(self.count)
    }

    /// One wrong sticker makes this 2, and one left out makes it 1.
    fn imbalance(&self, size: Size) -> usize {
        self.surplus(size) + self.shortfall(size)
    }

    /// Whether the marks of moves are missing, or few enough to be slips of the finger.
    fn is_unmarked(&self, size: Size) -> bool {
        match self.punctuation + self.amounts {
            0 => true,
            1 | 2 => self.in_runs && (self.punctuation == 0 || self.imbalance(size) <= 3),
            _ => false,
        }
    }

    /// All of a puzzle's stickers, give or take a few slips.
    fn is_nearly(&self, size: Size) -> bool {
        let (many, balanced) = (size.stickers() >= MANY, self.imbalance(size) <= 2);
        let most_strays = if many { MISCOUNT } else { 1 };
        if self.count.abs_diff(size.stickers()) > MISCOUNT || self.strays(size) > most_strays {
            return false;
        }
        let absent = size.faces.saturating_sub(self.colours.len());
        match (self.in_runs, many) {
            (true, true) if self.count == size.stickers() => {
                !self.is_periodic() || absent == 0 || self.colours.len() == 1
            }
            (true, true) => absent == 0 || absent == 1 && !self.is_periodic(),
            (true, false) => absent == 0,
            (false, true) => absent <= 1 && !self.is_periodic() && (self.doubles || balanced),
            (false, false) => !self.is_periodic() && self.doubles && balanced,
        }
    }

    /// A puzzle's stickers with faces left out or typed twice, or those of a cube of any size.
    fn is_miscounted(&self, size: Size, words: usize) -> bool {
        if self.is_periodic()
            || !self.doubles
            || self.colours.len() + 1 < size.faces
            || self.amounts > 0
        {
            return false;
        }
        let (total, is_part) = (size.stickers(), self.surplus(size) <= 1);
        let is_more =
            self.count <= total + size.each && self.shortfall(size) <= 1 && self.strays(size) == 0;
        let by_faces = self.in_runs || self.count.is_multiple_of(size.each);
        let cube = Size::new(6, (self.count + 3) / 6);
        is_part && words >= 3 && self.count == words * size.each
            || is_part && self.in_runs && self.count + size.each == total
            || total >= MANY && by_faces && (is_part && 3 * self.count >= 2 * total || is_more)
            || self.count >= MANY && self.imbalance(cube) <= 2
    }
}

impl Written<'_> {
    /// How much this looks like stickers of `puzzle`, whose net it was scanned for.
    pub(crate) fn likeness(&self, puzzle: &Puzzle) -> Likeness {
        if !(12..=MAX_SYMBOLS).contains(&self.symbols.len()) {
            return if self.by_word {
                Likeness::Sure
            } else {
                Likeness::No
            };
        }
        let (profile, size) = (Profile::of(self), Size::of(self.net));
        let few_colours = profile.strays(size) <= MISCOUNT;
        let laid_out = || few_colours && (!self.labels.is_empty() || self.is_net());
        // The names of a Megaminx's faces are also its moves.
        let in_long_words = self.by_word && self.symbols.iter().any(|it| it.span.len() > 3);
        if in_long_words && few_colours
            || profile.punctuation == 0 && self.is_long_run(size)
            || profile.is_unmarked(size)
                && (profile.unknown > 0 && 2 * profile.count >= size.stickers() && few_colours
                    || profile.is_nearly(size)
                    || profile.is_miscounted(size, self.words)
                    || profile.in_runs
                        && profile.doubles
                        && profile
                            .period
                            .is_none_or(|period| period >= size.stickers())
                        && self.overruns(size)
                    || laid_out())
        {
            return Likeness::Sure;
        }
        let starts_move = |c: char| {
            puzzle
                .moves()
                .iter()
                .any(|def| def.name.starts_with(c.to_ascii_uppercase()))
        };
        let foreign = || {
            self.symbols
                .iter()
                .filter(|it| !starts_move(it.value))
                .count()
        };
        let is_whole = profile.count == size.stickers() && profile.strays(size) == 0;
        let is_part = profile.strays(size) <= 1 && 3 * profile.count >= size.stickers();
        let possible = match profile.punctuation {
            0 if profile.amounts <= 2 => is_whole || is_part && 8 * foreign() >= profile.count,
            _ => is_whole && profile.in_runs && !self.text.contains(PRIMES),
        };
        if possible {
            Likeness::Possible
        } else {
            Likeness::No
        }
    }

    /// The symbols that are written with nothing between them.
    fn runs(&self) -> impl Iterator<Item = &[Symbol]> {
        self.symbols.chunk_by(|a, b| a.span.end == b.span.start)
    }

    /// Whether the symbols are all the letters of faces, in one case.
    fn is_face_letters(&self) -> bool {
        let all_in = |case: fn(&char) -> char| {
            let is_face = |it: &Symbol| {
                self.net
                    .faces
                    .iter()
                    .any(|face| case(&face.symbol) == it.value)
            };
            self.symbols.iter().all(is_face)
        };
        all_in(char::to_ascii_uppercase) || all_in(char::to_ascii_lowercase)
    }

    /// Whether it is some of a puzzle's stickers, in one run or a run for each face.
    fn is_long_run(&self, size: Size) -> bool {
        let runs = || (self.runs()).filter(|run| run.len() >= LONG_RUN || run.len() == size.each);
        runs().map(<[_]>::len).sum::<usize>() >= LONG_RUN
            && runs().any(has_doubles)
            && self.is_face_letters()
    }

    /// Whether it is a run as long as a face of a big cube, and not as long as the whole puzzle.
    pub(crate) fn is_big_face(&self) -> bool {
        let fits = |size: &Size| size.each >= LONG_RUN && size.each == self.symbols.len();
        self.words == 1 && !self.is_complete() && Size::ALL.iter().any(fits)
    }

    /// How much this looks like one face in a run. A small face is too like a few moves to tell.
    pub(crate) fn likeness_to_face(&self) -> Likeness {
        let each = Size::of(self.net).each;
        if each < 9 || self.symbols.len() != each || self.words > 1 || !self.is_face_letters() {
            return Likeness::No;
        }
        match has_doubles(&self.symbols) {
            true => Likeness::Sure,
            false => Likeness::Possible,
        }
    }

    /// Whether no colour is much commoner than it is on the puzzle, as it would be by chance.
    pub(crate) fn is_balanced(&self) -> bool {
        Profile::of(self).surplus(Size::of(self.net)) <= 2
    }

    /// Whether these lines are the rows or faces of one puzzle, if with a slip or a face left out,
    /// and not a scramble each.
    pub(crate) fn is_spread(&self, puzzle: &Puzzle) -> bool {
        let (rows, size) = (self.rows(), Size::of(self.net));
        let all_are = |length: usize| {
            rows.iter()
                .map(|row| row.len().abs_diff(length))
                .sum::<usize>()
                <= 1
        };
        let has_shape = || {
            !self.labels.is_empty()
                || self.is_net()
                || all_are(size.each)
                || all_are(size.each.isqrt())
        };
        rows.len() > 1
            && 4 * rows.iter().filter(|row| has_doubles(row)).count() >= rows.len()
            && has_shape()
            && self.is_balanced()
            && self.likeness(puzzle) == Likeness::Sure
    }

    /// Whether there are too many symbols for the puzzle, even if some turn out to be labels.
    pub(crate) fn is_overfull(&self) -> bool {
        let size = Size::of(self.net);
        // Until all are there, a Megaminx's `DBL` counts as three.
        let letters = self.net.faces.iter().map(|face| face.name.len()).max();
        self.symbols.len() > (size.stickers() + 4 * size.faces) * letters.unwrap_or(1)
    }

    /// Whether it starts with exactly a puzzle's stickers, and goes on.
    fn overruns(&self, size: Size) -> bool {
        let first = self.symbols.iter().take(size.stickers());
        let colours = tally(first.map(|symbol| symbol.value.to_ascii_uppercase()));
        self.symbols.len() > size.stickers() && colours.iter().all(|it| it.1 == size.each)
    }

    /// Whether there is a symbol for each sticker.
    pub(crate) fn is_complete(&self) -> bool {
        self.symbols.len() == self.net.stickers.len()
    }

    /// Another built-in puzzle that has as many stickers and colours as this, and how sure it is
    /// that these are its stickers.
    pub(crate) fn other_puzzle(&self) -> Option<(Puzzle, Likeness)> {
        let counts = [self.symbols.len(), self.words];
        let mut sizes = Size::ALL.iter().zip(Puzzle::NAMES);
        sizes.find_map(|(&size, name)| {
            if size == Size::of(self.net) || !counts.contains(&size.stickers()) {
                return None;
            }
            // Most scrambles of this length are turned away before the puzzle is built.
            if counts[0] > MAX_SYMBOLS || Profile::of(self).punctuation > 0 {
                return None;
            }
            let puzzle = Puzzle::named(name).ok()?;
            let there = Written::scan(self.text, puzzle.net()?);
            let profile = Profile::of(&there);
            if !there.is_complete() || profile.amounts > 0 || profile.imbalance(size) > MISCOUNT {
                return None;
            }
            let sure = there.is_net()
                || !profile.is_periodic()
                    && (size.stickers() >= MANY
                        || profile.in_runs && profile.doubles && profile.imbalance(size) == 0)
                || there.is_position(&puzzle);
            Some((
                puzzle,
                if sure {
                    Likeness::Sure
                } else {
                    Likeness::Possible
                },
            ))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_sizes_are_those_of_the_built_in_puzzles() {
        let net = |name: &&str| Puzzle::named(name).unwrap().net();
        assert!(
            Puzzle::NAMES
                .iter()
                .filter_map(net)
                .map(Size::of)
                .eq(Size::ALL)
        );
    }
}
