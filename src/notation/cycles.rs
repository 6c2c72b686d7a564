//! Reading an [`Effect`] as it is written: `edge 3-cycle: UF -> UR -> LU, coming back flipped`.

use std::collections::HashMap;

use crate::puzzle::{Orbit, Transform};
use crate::text::{error_at, is_blank};
use crate::{Effect, Error, ErrorKind, Position, Puzzle, Result};

const NO_CYCLES: &str = "nothing changes";

pub(super) fn looks_like(text: &str) -> bool {
    let text = text.trim_matches(is_blank);
    let is_cycle = |(head, _): (&str, &str)| {
        let kinds = ["-cycle", " swap", " flipped"];
        !head.contains(['\n', '#'])
            && !head.contains("//")
            && !head.contains("/*")
            && (kinds.iter().any(|kind| head.ends_with(kind)) || head.contains(" twisted "))
    };
    text == NO_CYCLES || text.split_once(':').is_some_and(is_cycle)
}

/// A slot, and the twist that a cycle's first piece has there.
#[derive(Clone, Copy)]
struct Stop {
    slot: usize,
    twist: u8,
}

struct CycleReader<'a> {
    puzzle: &'a Puzzle,
    text: &'a str,
    names: HashMap<String, Stop>,
    transform: Transform,
    seen: Vec<bool>,
}

/// The position with these cycles, one a line or with semicolons between them.
pub(super) fn read(puzzle: &Puzzle, text: &str) -> Result<Position> {
    let mut reader = CycleReader {
        puzzle,
        text,
        names: names(puzzle),
        transform: puzzle.identity(),
        seen: vec![false; puzzle.slots()],
    };
    let lines = text
        .split(['\n', ';'])
        .map(|line| line.trim_matches(is_blank));
    for line in lines.filter(|&line| !line.is_empty() && line != NO_CYCLES) {
        reader.cycle(line)?;
    }
    Ok(puzzle.solved().after(&reader.transform))
}

/// Every slot's name and, where its faces name it, that name started from each other face.
fn names(puzzle: &Puzzle) -> HashMap<String, Stop> {
    let mut names = HashMap::new();
    for slot in 0..puzzle.slots() {
        let name = puzzle.slot_name(slot);
        if let Some(net) = puzzle.net().filter(|_| !name.contains('#')) {
            let face = |&sticker: &usize| net.faces[net.stickers[sticker].face].name;
            let mut faces: Vec<&str> = net.slots[slot].iter().map(face).collect();
            let stride = crate::puzzle::Net::stride(faces.len());
            for twist in 1..(faces.len() / stride) as u8 {
                faces.rotate_left(stride);
                let turned = faces.join(if name.contains('-') { "-" } else { "" });
                names.insert(turned, Stop { slot, twist });
            }
        }
        names.insert(name, Stop { slot, twist: 0 });
    }
    names
}

impl CycleReader<'_> {
    /// Blames `part`, a slice of the text.
    fn fault(&self, part: &str, what: &str, advice: &str) -> Error {
        let start = part.as_ptr().addr() - self.text.as_ptr().addr();
        error_at(
            ErrorKind::Syntax,
            self.text,
            start..start + part.len(),
            what,
            advice,
        )
    }

    fn cycle(&mut self, line: &str) -> Result<()> {
        let example = "; expected a cycle such as `edge 3-cycle: UF -> UR -> UB`";
        let (head, path) =
            (line.split_once(':')).ok_or_else(|| self.fault(line, "unexpected", example))?;
        let (path, back) = path.split_once(", coming back").unwrap_or((path, ""));
        let names = path
            .split("->")
            .map(|name| name.trim_end_matches('<').trim_matches(is_blank));
        let mut stops: Vec<Stop> = Vec::new();
        for name in names {
            stops.push(self.stop(name, stops.first())?);
        }
        let orbit = self.orbit(stops[0].slot);
        let words = match stops.len() {
            1 => head
                .find(" flipped")
                .or(head.find(" twisted"))
                .map_or(head, |at| &head[at..]),
            _ => back,
        };
        let (ways, total) = (orbit.orientations, self.twist(stops[0].slot, words.trim())?);
        let home = Stop {
            twist: (stops[0].twist + total) % ways,
            ..stops[0]
        };
        for (from, to) in stops.iter().zip(stops[1..].iter().chain([&home])) {
            self.transform.piece[to.slot] = from.slot as u16;
            self.transform.twist[to.slot] = (to.twist + ways - from.twist) % ways;
        }
        Ok(())
    }

    fn orbit(&self, slot: usize) -> &Orbit {
        let orbits = self.puzzle.orbits();
        &orbits[orbits.partition_point(|orbit| orbit.slots.end <= slot)]
    }

    /// `UF`, `FU` or `UF+1`.
    fn stop(&mut self, name: &str, first: Option<&Stop>) -> Result<Stop> {
        let numbered = || {
            let (name, twist) = name.rsplit_once('+')?;
            let stop = self.names.get(name).filter(|stop| stop.twist == 0)?;
            Some(Stop {
                twist: twist.parse().ok()?,
                ..*stop
            })
        };
        let stop = self.names.get(name).copied().or_else(numbered);
        let Some(stop) = stop.filter(|it| it.twist < self.orbit(it.slot).orientations) else {
            let advice = format!(" is no slot of the {}", self.puzzle.name());
            return Err(self.fault(name, "the name", &advice));
        };
        if first.is_some_and(|first| !self.orbit(first.slot).slots.contains(&stop.slot)) {
            return Err(self.fault(name, "the slot", " is for another kind of piece"));
        }
        if std::mem::replace(&mut self.seen[stop.slot], true) {
            return Err(self.fault(name, "the slot", " has been named already"));
        }
        Ok(stop)
    }

    /// The twist of the piece in `slot` that an effect would describe with `words`.
    fn twist(&self, slot: usize, words: &str) -> Result<u8> {
        let described = |&twist: &u8| {
            let mut alone = self.puzzle.identity();
            alone.twist[slot] = twist;
            let line = Effect::of(&self.puzzle.solved().after(&alone)).to_string();
            line.contains(&format!(" {words}:"))
        };
        let found = match words {
            "" => Some(0),
            _ => (1..self.orbit(slot).orientations).find(described),
        };
        found.ok_or_else(|| self.fault(words, "unexpected", "; this piece shows no such twist"))
    }
}
