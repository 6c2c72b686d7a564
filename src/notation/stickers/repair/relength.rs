//! The repairs of a list that is one sticker short or long.

use std::cmp::Reverse;

use super::OFFERED;
use super::prices::Neighbours;
use crate::notation::stickers::sheet::{Sheet, tally};
use crate::notation::stickers::written::{Symbol, Written};
use crate::text::quote;
use crate::{Face, Puzzle, Repair};

impl Sheet {
    /// Whether these are all the stickers of a position that can be solved.
    fn is_legal(&self) -> bool {
        let keeps_laws = || {
            self.own_namings().any(|it| {
                self.faces_by(&it)
                    .iter()
                    .all(|&face| usize::from(face) < it.len())
                    && self.filling(&it).is_some()
            })
        };
        self.is_sound() && (self.puzzle.is_cube() || keeps_laws())
    }
}

pub(in crate::notation::stickers) fn relength(
    written: &Written,
    puzzle: &Puzzle,
    order: [Face; 6],
) -> Vec<Repair> {
    let (given, total) = (&written.symbols, written.net.stickers.len());
    let mut counts = tally(given.iter().map(|it| it.value));
    counts.retain(|&(_, count)| count != total / written.net.faces.len());
    let symbol = |&(value, _): &(char, usize)| given.iter().find(|it| it.value == value);
    let odd: Vec<&Symbol> = counts.iter().filter_map(symbol).collect();
    // Mixed case can double the symbols.
    if given.len().abs_diff(total) != 1 || odd.len() > 2 * written.net.faces.len() {
        return Vec::new();
    }
    let (layout, mut found) = (
        written.listed(order),
        Vec::<(Sheet, String, Vec<usize>)>::new(),
    );
    for (place, symbol) in
        (0..given.len().max(total)).flat_map(|at| odd.iter().map(move |it| (at, *it)))
    {
        let (word, is_long) = (
            quote(&written.text[symbol.span.clone()]),
            given.len() > total,
        );
        if is_long && given[place].value != symbol.value {
            continue;
        }
        let sheet = written.lay_from(puzzle, &layout, |at| match is_long {
            _ if at < place => &given[at],
            true => &given[at + 1],
            false if at == place => symbol,
            false => &given[at - 1],
        });
        if sheet.is_legal()
            && found
                .iter()
                .all(|it| it.0.listed(&it.0.colours) != sheet.listed(&sheet.colours))
        {
            let stickers = Vec::from_iter((0..total).filter(|&it| layout.symbols[it] == place));
            let description = match (is_long, stickers.first()) {
                (false, Some(&at)) => format!(
                    "put in {word} as symbol {} ({})",
                    place + 1,
                    sheet.place(at)
                ),
                _ => format!("leave out symbol {}, {word}", place + 1),
            };
            found.push((sheet, description, stickers));
        }
    }
    if let Some(neighbours) = found.first().map(|it| Neighbours::new(&it.0)) {
        found.sort_by_cached_key(|it| Reverse(neighbours.like_pairs(&it.0.colours)));
    }
    let repair = |(sheet, description, stickers): (Sheet, _, _)| {
        sheet.as_repair(description, sheet.listed(&sheet.colours), stickers)
    };
    found.into_iter().filter_map(repair).take(OFFERED).collect()
}
