//! Listing the words of one length: no two turns merge, and turns that commute come in one order.

use std::collections::{HashMap, HashSet};
use std::sync::Mutex;

use super::tracker::{Children, MAX_TURNS, Tracker};
use crate::algset::problem::SetProblem;
use crate::runtime::lock;
use crate::simd::ones;

/// First halves differ under the symmetries in their first turns, this many of them.
const OPENING: usize = 3;

/// A thread takes at most this many words at a time.
const STEM_WORDS: u64 = 1 << 18;

const BATCH: usize = 512;

/// A set of turns, a bit each.
type TurnSet = u64;

fn set_of(marks: impl IntoIterator<Item = bool>) -> TurnSet {
    (marks.into_iter().enumerate()).fold(0, |set, (turn, mark)| set | u64::from(mark) << turn)
}

/// The hashes whose top 16 bits are in a range.
#[derive(Clone, Copy)]
pub(super) struct HashRange {
    start: u32,
    pub(super) width: u32,
}

impl HashRange {
    pub(super) const END: u32 = 1 << 16;

    pub(super) fn new(start: u32, width: u32) -> Self {
        let width = width.min(Self::END - start);
        Self { start, width }
    }

    fn has(self, hash: u64) -> bool {
        ((hash >> 48) as u32).wrapping_sub(self.start) < self.width
    }
}

/// A whole word and where it takes the pieces.
#[derive(Clone, Copy, Default)]
pub(super) struct Leaf {
    pub(super) hash: u64,
    /// A digit for each turn, which is its number plus one. The last turn is lowest.
    pub(super) word: u64,
}

/// The start of some words.
#[derive(Clone)]
pub(super) struct Stem {
    rows: Vec<u32>,
    word: u64,
    /// The turns that may not come next.
    barred: TurnSet,
    /// The length still to go.
    left: u32,
}

/// The words that one half of an alg can be.
pub(super) struct Half {
    stems: Vec<Stem>,
    pub(super) length: u32,
    pub(super) count: u64,
    /// What the longest of them takes in a [`Leaf`].
    pub(super) bits: u32,
}

/// What a turn means for the next one.
struct Rule {
    cost: u32,
    family: TurnSet,
    commuting: TurnSet,
}

pub(super) struct WordSweep<'a> {
    problem: &'a SetProblem<'a>,
    tracker: Tracker,
    rules: Vec<Rule>,
    /// By length, the turns that cost at most that.
    within: Vec<TurnSet>,
    digit_bits: u32,
    counts: Mutex<HashMap<(TurnSet, u32), u64>>,
}

impl<'a> WordSweep<'a> {
    /// `None` if there are too many turns, or one costs nothing.
    pub(super) fn new(problem: &'a SetProblem, memory: u64) -> Option<Self> {
        let (alphabet, turns) = (&problem.turns, problem.turns.turns());
        if turns.len() > MAX_TURNS || turns.iter().any(|turn| turn.cost == 0) {
            return None;
        }
        let rules = turns.iter().enumerate().map(|(number, turn)| Rule {
            cost: turn.cost,
            family: set_of(turns.iter().map(|other| other.family == turn.family)),
            commuting: set_of(
                alphabet
                    .numbers()
                    .map(|other| alphabet.commute(number, other)),
            ),
        });
        let dearest = turns.iter().map(|turn| turn.cost).max()?;
        let within = (0..=dearest).map(|length| set_of(turns.iter().map(|t| t.cost <= length)));
        Some(Self {
            problem,
            tracker: Tracker::new(&problem.space.puzzle, &problem.kept, alphabet, memory)?,
            rules: rules.collect(),
            within: within.collect(),
            digit_bits: turns.len().ilog2() + 1,
            counts: Mutex::default(),
        })
    }

    /// What the dearest turn costs.
    pub(super) fn dearest(&self) -> u32 {
        self.within.len() as u32 - 1
    }

    #[inline]
    fn within(&self, length: u32) -> TurnSet {
        self.within[length.min(self.dearest()) as usize]
    }

    /// The turns barred after `turn`: its own powers, and those that commute with it and either
    /// were barred before or are among the `earlier` ones, which belong in front of it.
    #[inline]
    fn barred_after(&self, barred: TurnSet, turn: usize, earlier: TurnSet) -> TurnSet {
        let rule = &self.rules[turn];
        rule.family | rule.commuting & (barred | earlier)
    }

    fn grow(&self, stem: &Stem, turn: usize, earlier: TurnSet) -> Stem {
        let mut rows = stem.rows.clone();
        self.tracker.turn(&stem.rows, turn, &mut rows);
        Stem {
            rows,
            word: stem.word << self.digit_bits | (turn as u64 + 1),
            barred: self.barred_after(stem.barred, turn, earlier),
            left: stem.left - self.rules[turn].cost,
        }
    }

    /// The ways to finish a word.
    fn count(&self, barred: TurnSet, left: u32) -> u64 {
        let counts = || lock(&self.counts);
        if left == 0 {
            return 1;
        } else if let Some(&known) = counts().get(&(barred, left)) {
            return known;
        }
        let count = ones(self.within(left) & !barred).fold(0u64, |sum, turn| {
            let barred = self.barred_after(barred, turn, (1 << turn) - 1);
            sum.saturating_add(self.count(barred, left - self.rules[turn].cost))
        });
        counts().insert((barred, left), count);
        count
    }

    fn half(&self, stems: Vec<Stem>, length: u32) -> Half {
        let cheapest = self.rules.iter().map(|rule| rule.cost).min().unwrap_or(1);
        let counts = stems.iter().map(|stem| self.count(stem.barred, stem.left));
        Half {
            count: counts.fold(0, u64::saturating_add),
            bits: length / cheapest * self.digit_bits,
            stems,
            length,
        }
    }

    /// The ways that an alg can start, up to symmetry.
    pub(super) fn first_half(&self, length: u32) -> Half {
        let (turns, symmetries) = (&self.problem.turns, &self.problem.symmetries);
        let root = Stem {
            rows: self.tracker.solved().to_vec(),
            word: 0,
            barred: set_of(self.problem.needless_first.iter().copied()),
            left: length,
        };
        if symmetries.len() == 1 {
            return self.half(vec![root], length);
        }
        // A symmetry upsets the order of turns that commute, so no order is asked for across the
        // end of the opening. A few words then come twice.
        let mut openings = vec![(Vec::new(), root)];
        for _ in 0..OPENING {
            let (mut longer, mut seen) = (Vec::new(), HashSet::new());
            for (word, stem) in openings {
                for turn in ones(self.within(stem.left) & !stem.barred) {
                    let word = [&word[..], &[turn]].concat();
                    let images = (symmetries.iter()).filter_map(|symmetry| {
                        turns.normal_form(word.iter().map(|&t| symmetry.turns[t]))
                    });
                    if seen.insert(images.min()) {
                        longer.push((word, self.grow(&stem, turn, 0)));
                    }
                }
                if stem.left == 0 {
                    longer.push((word, stem));
                }
            }
            openings = longer;
        }
        self.half(openings.into_iter().map(|(_, stem)| stem).collect(), length)
    }

    /// The ways that an alg can end, undone from each way of holding the goal.
    pub(super) fn second_half(&self, length: u32) -> Half {
        let problem = self.problem;
        let stems =
            (problem.holds.iter().zip(&problem.needless_last)).map(|(hold, needless)| Stem {
                rows: self
                    .tracker
                    .rows_before(&problem.space.puzzle, &hold.transform),
                word: 0,
                barred: set_of(needless.iter().copied()),
                left: length,
            });
        self.half(stems.collect(), length)
    }

    /// The words of `half`, in shares that are each a moment's work.
    pub(super) fn stems(&self, half: &Half) -> impl Iterator<Item = Stem> + Send {
        let mut pending = half.stems.clone();
        std::iter::from_fn(move || {
            loop {
                let stem = pending.pop()?;
                if self.count(stem.barred, stem.left) <= STEM_WORDS {
                    return Some(stem);
                }
                let turns = ones(self.within(stem.left) & !stem.barred);
                pending.extend(turns.map(|turn| self.grow(&stem, turn, (1 << turn) - 1)));
            }
        })
    }

    /// Hands over, in batches, the words from `stem` whose hashes are in `range`. Returns how many
    /// words it has in all.
    pub(super) fn walk(&self, stem: &Stem, range: HashRange, take: &mut dyn FnMut(&[Leaf])) -> u64 {
        let mut walk = Enumeration {
            words: self,
            range,
            children: Children::default(),
            batch: [Leaf::default(); BATCH + MAX_TURNS],
            filled: 0,
            take,
        };
        if stem.left == 0 {
            let (hash, word) = (self.tracker.hash(&stem.rows), stem.word);
            (walk.batch[0], walk.filled) = (Leaf { hash, word }, range.has(hash).into());
        } else {
            let mut below = stem.rows.repeat(stem.left as usize);
            walk.visit(&stem.rows, &mut below, stem.word, stem.barred, stem.left);
        }
        (walk.take)(&walk.batch[..walk.filled]);
        self.count(stem.barred, stem.left)
    }

    /// Spells the first half followed by the second one undone. False if they merge where they meet.
    #[inline]
    pub(super) fn join(&self, first: u64, second: u64, word: &mut Vec<usize>) -> bool {
        let digits = |mut digits: u64| {
            std::iter::from_fn(move || {
                let digit = (digits & ((1 << self.digit_bits) - 1)) as usize;
                digits >>= self.digit_bits;
                digit.checked_sub(1)
            })
        };
        if let (Some(a), Some(b)) = (digits(first).next(), digits(second).next())
            && self.rules[a].family >> b & 1 == 1
        {
            return false;
        }
        word.clear();
        word.extend(digits(first));
        word.reverse();
        word.extend(digits(second).map(|turn| self.problem.turns.inverse(turn)));
        true
    }
}

struct Enumeration<'a> {
    words: &'a WordSweep<'a>,
    range: HashRange,
    children: Children,
    batch: [Leaf; BATCH + MAX_TURNS],
    filled: usize,
    take: &'a mut dyn FnMut(&[Leaf]),
}

impl Enumeration<'_> {
    fn visit(&mut self, rows: &[u32], below: &mut [u32], word: u64, barred: TurnSet, left: u32) {
        let words = self.words;
        let inner = words.within(left - 1) & !barred;
        let last = words.within(left) & !barred & !inner;
        let shifted = word << words.digit_bits;
        if last != 0 {
            words.tracker.hash_children(rows, &mut self.children);
            let (hashes, mut filled) = (self.children.as_flattened(), self.filled);
            for turn in ones(last) {
                let (hash, word) = (hashes[turn], shifted | (turn as u64 + 1));
                self.batch[filled] = Leaf { hash, word };
                filled += usize::from(self.range.has(hash));
            }
            if filled >= BATCH {
                (self.take)(&self.batch[..filled]);
                filled = 0;
            }
            self.filled = filled;
        }
        let (next, below) = below.split_at_mut(rows.len());
        for turn in ones(inner) {
            words.tracker.turn(rows, turn, next);
            let barred = words.barred_after(barred, turn, (1 << turn) - 1);
            let left = left - words.rules[turn].cost;
            self.visit(next, below, shifted | (turn as u64 + 1), barred, left);
        }
    }
}
