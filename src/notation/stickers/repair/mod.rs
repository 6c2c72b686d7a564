//! The positions that impossible stickers may have been meant for.
//!
//! Each slip costs the negative logarithm of its chance. Slips in [copying] whole faces are undone
//! in turn, and under each the [likeliest](crate::notation::likeliest) legal position pays for the
//! stickers that it changes. One queue holds all that is still to try, by the least that it can cost.

mod copying;
mod prices;
mod relength;
mod sieve;
mod slips;
#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, HashSet};
use std::rc::Rc;

use copying::{Copying, Family, Views};
use prices::{LEAST_SLIP, Prices, SWAPPED_PIECES, UNUSUAL_SCHEME};
pub(super) use relength::relength;
use sieve::Sieve;
pub(super) use slips::Slip;

use super::naming::Naming;
use super::sheet::{Sheet, StickerSource};
use super::{BLANK, STRAY};
use crate::{ErrorKind, Repair};

/// How many repairs are offered.
const OFFERED: usize = 5;
/// How much dearer than the best a repair may be: odds of 250 to 1.
const WITHIN: f32 = 5.5;
/// The most searches for a legal position. Only blanks and garbage come near it.
const MAX_SEARCHES: usize = 400;
/// The most pieces that may be impossible once a slip in the copying is undone.
const MAX_MISFITS: usize = 2;

/// A repair, with the slips that it undoes.
pub(super) struct Mend {
    pub(super) repair: Repair,
    /// The kind of error, if faces were copied wrongly.
    pub(super) copying: Option<ErrorKind>,
    pub(super) slips: Vec<Slip>,
}

/// The stickers with some slips undone, in one colour scheme.
struct Guess {
    cost: f32,
    copying: Copying,
    colours: Vec<u8>,
    scheme: usize,
}

enum Task {
    Copyings(Family),
    /// Swap each two of the pieces as typed, which are all there in this scheme.
    Swaps(usize),
    /// Find the likeliest position in which these stickers do not have these faces' colours.
    Fit(Rc<Guess>, Vec<(usize, u8)>),
}

struct Found {
    cost: f32,
    guess: Rc<Guess>,
    /// With the blanks left blank.
    colours: Vec<u8>,
    /// The same in the hold in which they sort first.
    in_any_hold: Vec<u8>,
}

struct RepairSearch<'a> {
    sheet: &'a Sheet,
    schemes: Vec<Naming>,
    views: Views,
    sieve: Sieve,
    prices: Prices<'a>,
    /// By the least cost in thousandths, and then by age.
    queue: BTreeMap<(i32, usize), Task>,
    tasks: usize,
    guessed: HashSet<(Vec<u8>, usize)>,
    /// The cheapest first.
    found: Vec<Found>,
}

/// The likeliest repairs.
pub(super) fn search(sheet: &Sheet) -> Vec<Mend> {
    let schemes = sheet.schemes();
    let mut search = RepairSearch {
        views: Views::new(sheet),
        sieve: Sieve::new(sheet.net(), &schemes),
        prices: Prices::new(sheet),
        sheet,
        schemes,
        queue: BTreeMap::new(),
        tasks: 0,
        guessed: HashSet::new(),
        found: Vec::new(),
    };
    search.run();
    search
        .found
        .iter()
        .filter_map(|it| search.mend(it))
        .collect()
}

impl RepairSearch<'_> {
    fn run(&mut self) {
        for scheme in 0..self.schemes.len() {
            let misfits = self.sieve.count(&self.sheet.colours, scheme);
            let colours = self.sheet.colours.clone();
            self.guess(0.0, misfits, Copying::RIGHT, colours, scheme);
        }
        if self.sheet.source != StickerSource::Pieces {
            for family in Family::all(self.sheet) {
                self.add(family.cost() + self.prices.unseen(), Task::Copyings(family));
            }
        }
        let mut searches = 0;
        while let Some(((least, _), task)) = self.queue.pop_first() {
            if least as f32 / 1000.0 > self.limit() || searches == MAX_SEARCHES {
                break;
            }
            match task {
                Task::Copyings(family) => self.try_copyings(family),
                Task::Swaps(scheme) => self.try_swaps(scheme),
                Task::Fit(guess, barred) => {
                    searches += 1;
                    self.fit(&guess, &barred);
                }
            }
        }
        let limit = self.limit();
        self.found.retain(|it| it.cost <= limit + 0.02);
    }

    /// The most that a repair may cost and still be offered. A larger puzzle has room for more slips.
    fn limit(&self) -> f32 {
        let most = 22.0 + self.sheet.colours.len() as f32 / 7.0;
        let near = self.found.first().map_or(most, |it| it.cost + WITHIN);
        let last = self.found.get(OFFERED - 1);
        last.map_or(near, |it| near.min(it.cost - 0.01))
    }

    fn add(&mut self, least: f32, task: Task) {
        self.tasks += 1;
        self.queue
            .insert(((least * 1000.0) as i32, self.tasks), task);
    }

    fn guess(
        &mut self,
        cost: f32,
        misfits: usize,
        copying: Copying,
        colours: Vec<u8>,
        scheme: usize,
    ) {
        let is_unusual = scheme > 0 && self.sheet.alphabet.is_some();
        let cost = cost + if is_unusual { UNUSUAL_SCHEME } else { 0.0 };
        let least = cost + LEAST_SLIP * misfits as f32;
        if least <= self.limit() && self.guessed.insert((colours.clone(), scheme)) {
            let guess = Guess {
                cost,
                copying,
                colours,
                scheme,
            };
            self.add(least, Task::Fit(guess.into(), Vec::new()));
        }
    }

    fn try_copyings(&mut self, family: Family) {
        for (copying, cost) in family.copyings(self.sheet, &self.views) {
            let cost = cost + self.prices.unseen();
            let room = ((self.limit() - cost) / LEAST_SLIP) as usize;
            let colour = |face, place| self.views.colour(copying, face, place);
            for (scheme, misfits) in self.sieve.pass(colour, room.min(MAX_MISFITS)) {
                self.guess(cost, misfits, copying, self.views.colours(copying), scheme);
            }
        }
    }

    fn try_swaps(&mut self, scheme: usize) {
        let (sheet, net) = (self.sheet, self.sheet.net());
        for orbit in sheet
            .puzzle
            .orbits()
            .iter()
            .filter(|it| it.orientations > 1)
        {
            let pairs =
                (orbit.slots.clone()).flat_map(|a| (orbit.slots.start..a).map(move |b| (a, b)));
            for (a, b) in pairs.map(|(a, b)| (&net.slots[a], &net.slots[b])) {
                for twist in (0..a.len()).filter(|_| a.len() > 1) {
                    let mut colours = sheet.colours.clone();
                    (0..a.len()).for_each(|it| colours.swap(a[it], b[(it + twist) % a.len()]));
                    let cost =
                        self.prices.disorder(&colours) - self.prices.disorder(&sheet.colours);
                    self.guess(SWAPPED_PIECES + cost, 0, Copying::RIGHT, colours, scheme);
                }
            }
        }
    }

    fn fit(&mut self, guess: &Rc<Guess>, barred: &[(usize, u8)]) {
        let naming = &self.schemes[guess.scheme];
        let mut search = self.prices.search(&guess.colours, naming, barred);
        let are_pieces = guess.cost <= UNUSUAL_SCHEME && barred.is_empty() && search.bound() < 0.01;
        let fit = search.best(self.limit() - guess.cost);
        let colour = |(&face, &typed): (&u8, &u8)| match typed {
            BLANK => BLANK,
            _ => naming[usize::from(face)],
        };
        let colours = |faces: &[u8]| Vec::from_iter(faces.iter().zip(&guess.colours).map(colour));
        let fit = fit.map(|fit| (guess.cost + fit.cost, colours(&fit.colours), fit.colours));
        if are_pieces && guess.colours == self.sheet.colours {
            // Swapping two corners of a solved puzzle loses this much order.
            let least = guess.cost + SWAPPED_PIECES - 12.0 * prices::LIKE_PAIR;
            self.add(least, Task::Swaps(guess.scheme));
        }
        let Some((cost, colours, faces)) = fit else {
            return;
        };
        if colours == self.sheet.colours {
            // They need no repair.
            self.found.clear();
            return self.queue.clear();
        }
        let held = |hold: &Vec<usize>| Vec::from_iter(hold.iter().map(|&it| colours[it]));
        let holds = self.sheet.laws().holds().iter().map(held);
        let in_any_hold = holds.min().unwrap_or_default();
        match (self.found.iter()).position(|it| it.in_any_hold == in_any_hold) {
            Some(known) if self.found[known].cost <= cost + 0.01 => return,
            Some(known) => drop(self.found.remove(known)),
            None => {}
        }
        // The runners-up each do without one of this repair's changes.
        for stickers in &self.sheet.net().slots {
            if let Some(&sticker) = stickers
                .iter()
                .find(|&&it| colours[it] != guess.colours[it])
            {
                let barred = [barred, &[(sticker, faces[sticker])]].concat();
                self.add(cost, Task::Fit(guess.clone(), barred));
            }
        }
        let place = self.found.partition_point(|it| it.cost <= cost + 0.01);
        let found = Found {
            cost,
            guess: guess.clone(),
            colours,
            in_any_hold,
        };
        self.found.insert(place, found);
        self.found.truncate(OFFERED);
    }

    fn mend(&self, found: &Found) -> Option<Mend> {
        let (sheet, copying) = (self.sheet, found.guess.copying);
        let copied = sheet.recoloured(self.views.colours(copying));
        let slips = Slip::between(&copied, &found.colours);
        let mut words = Vec::from_iter(copying.words(sheet, &self.views));
        for slip in &slips {
            // A stray that has moved with its face is still spelled where it was typed.
            let typed = |sticker| match copied.colours[sticker] {
                STRAY => sheet.typed(self.views.source(copying, sticker)),
                colour => sheet.word(colour),
            };
            words.push(slip.words(sheet, typed, &found.colours));
        }
        let mut repaired = sheet.recoloured(found.colours.clone());
        let filling =
            (repaired.has_blanks()).then(|| repaired.filling(&self.schemes[found.guess.scheme]));
        if let Some(filling) = filling.flatten().filter(|it| it.is_only) {
            repaired = sheet.recoloured(filling.colours);
            words.push("fill in the blanks".into());
        }
        let mut description = words.join(", then ");
        if let Some(hold) = copying.hold(sheet, &repaired) {
            description += &format!("; hold it with {hold}");
        }
        let is_changed = |&it: &usize| found.colours[it] != sheet.colours[it];
        let stickers = (0..sheet.colours.len()).filter(is_changed).collect();
        let typed = sheet.retyped(&repaired.colours);
        Some(Mend {
            repair: repaired.as_repair(description, typed, stickers)?,
            copying: copying.kind(),
            slips,
        })
    }
}

impl Sheet {
    /// These stickers, which have no fault, as the repair of others.
    fn as_repair(
        &self,
        description: String,
        typed: String,
        stickers: Vec<usize>,
    ) -> Option<Repair> {
        let read = self.read().ok()?;
        let pieces = || read.position.reid().ok().filter(|_| read.letters.is_none());
        Some(Repair {
            description,
            typed: (self.source == StickerSource::Pieces)
                .then(pieces)
                .flatten()
                .unwrap_or(typed),
            facelets: read
                .letters
                .clone()
                .or_else(|| read.position.facelets().ok())?,
            stickers,
        })
    }
}
