//! Completes a diagnosis with what the likeliest repairs tell of it, and its place in the text.

use super::STRAY;
use super::diagnose::fault;
use super::repair::{self, Mend, Slip};
use super::sheet::Sheet;
use crate::sort::CompactSort;
use crate::text::{list, quote};
use crate::{Error, ErrorKind};

impl Sheet {
    /// `error` is what is wrong with these stickers. It may be a law that their pieces break.
    pub(crate) fn explain(&self, mut error: Error) -> Error {
        let mends = repair::search(self);
        let Some(best) = mends.first() else {
            return self.located(error);
        };
        let (kind, is_cube) = (error.kind(), self.puzzle.is_cube());
        let is_law = kind == ErrorKind::NotInGroup || is_cube && self.cube().is_some();
        // A slip in the copying explains far more than any one piece that it spoils.
        if let Some(copying) = best.copying.filter(|_| best.slips.is_empty()) {
            let how = if mends.len() == 1 {
                "only"
            } else {
                "most likely"
            };
            let only = format!("valid {how} if {}", best.repair.description);
            if is_law {
                error = Error::new(kind, format!("{error}; the stickers are {only}"));
            } else {
                let has_code = is_cube || copying == ErrorKind::FaceOrder;
                let message = format!("these stickers are impossible as given, and {only}");
                let stickers = best.repair.stickers.clone();
                return fault(if has_code { copying } else { kind }, message, stickers)
                    .with_repairs(mends.into_iter().map(|it| it.repair).collect());
            }
        } else if kind == ErrorKind::NotInGroup {
            error = self.broken_law(best);
        } else if let Some((note, stickers)) = self.like_centres(best) {
            let blamed = [&best.repair.stickers[..], &stickers].concat();
            let blamed = (0..self.colours.len()).filter(|it| blamed.contains(it));
            error = fault(kind, format!("{error}; {note}"), blamed);
        } else if kind == ErrorKind::ColourCount && !self.colours.contains(&STRAY) {
            error = self.narrowed(error, &mends);
        }
        let likeliest = best
            .repair
            .stickers
            .iter()
            .find(|it| error.stickers().contains(it));
        let error = match likeliest.and_then(|&sticker| self.spans.get(sticker)) {
            Some(span) => error.at(span.clone()),
            None => self.located(error),
        };
        error.with_repairs(mends.into_iter().map(|it| it.repair).collect())
    }

    /// `error`, at the first sticker that it blames.
    pub(super) fn located(&self, error: Error) -> Error {
        match (error.stickers().first()).and_then(|&sticker| self.spans.get(sticker)) {
            Some(span) => error.at(span.clone()),
            None => error,
        }
    }

    /// The laws that whole pieces break, as far as the likeliest repair tells them.
    fn broken_law(&self, best: &Mend) -> Error {
        let cause = |slip: &Slip| match *slip {
            Slip::Turned(slot, _) if self.noun(slot) == "edge" => Some("one edge is flipped"),
            Slip::Turned(..) => Some("one corner is twisted"),
            Slip::Swapped(..) => Some("two pieces are swapped"),
            _ => None,
        };
        let causes: Option<Vec<&str>> = best.slips.iter().map(cause).collect();
        let causes = causes.map_or("its pieces are all there, but wrongly placed".into(), list);
        Error::new(
            ErrorKind::NotInGroup,
            format!("no moves lead to this position: {causes}"),
        )
    }

    /// If `best` changes one of several centres that look alike: a note that says so, and all those.
    fn like_centres(&self, best: &Mend) -> Option<(String, Vec<usize>)> {
        let net = self.net();
        let is_loose = |&sticker: &usize| {
            let (slot, class) = (self.slot_of(sticker), &self.puzzle.definition.mask.class);
            class.iter().filter(|&&it| it == class[slot]).count() > 1
        };
        let changed = best.repair.stickers.iter().copied();
        let sticker = changed.filter(|_| best.copying.is_none()).find(is_loose)?;
        let (slot, colour) = (self.slot_of(sticker), self.colours[sticker]);
        let orbit = (self.puzzle.orbits().iter()).find(|it| it.slots.contains(&slot))?;
        let stickers = orbit.slots.clone().map(|slot| net.slots[slot][0]);
        let alike = Vec::from_iter(stickers.filter(|&it| self.colours[it] == colour));
        let note = format!(
            "the slip is among centres that look alike, so it cannot be placed: check all {} that \
             are {}",
            alike.len(),
            quote(self.word(colour))
        );
        (alike.len() > 1 && colour != STRAY).then_some((note, alike))
    }

    /// A wrong count blames all the stickers that could be the one too many. Repairs tell which are.
    fn narrowed(&self, error: Error, mends: &[Mend]) -> Error {
        let mut stickers = error.stickers().to_vec();
        stickers.retain(|sticker| mends.iter().any(|it| it.repair.stickers.contains(sticker)));
        stickers.compact_sort();
        if !(1..=4).contains(&stickers.len()) {
            return error;
        }
        let places = list(stickers.iter().map(|&it| self.sticker_words(it)));
        fault(error.kind(), format!("{error}; look at {places}"), stickers)
    }
}
