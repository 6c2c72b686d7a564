//! The four ways to show a position.

use super::digits::ANY;
use super::{DigicubeModel, Digits, Place};

/// A way to show a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum DisplayForm {
    List,
    Rows,
    Pieces,
    Schematic,
}

fn spaced(colours: &[u8]) -> String {
    let digits: Vec<String> = colours.iter().map(u8::to_string).collect();
    digits.join(" ")
}

/// A row of the schematic, and the rule that goes above and below it.
fn boxed(colours: &[u8]) -> (String, String) {
    let cell = |&colour: &u8| match colour {
        ANY => "| - ".into(),
        _ => format!("| {colour} "),
    };
    let cells: String = colours.iter().map(cell).collect();
    (cells + "|", "+---".repeat(colours.len()) + "+")
}

impl Digits {
    /// The lines that show this position.
    pub(crate) fn lines(&self, form: DisplayForm) -> Vec<String> {
        match (form, self.model()) {
            (DisplayForm::List, _) => self.list(),
            (DisplayForm::Pieces, _) => self.piece_lines(),
            (DisplayForm::Rows, DigicubeModel::Pyramid) => {
                [0, 1].map(|row| self.row(&[1, 2, 3, 4], row)).into()
            }
            (DisplayForm::Rows, _) => self.net_rows(),
            (DisplayForm::Schematic, DigicubeModel::Pyramid) => self.pyramid_schematic(),
            (DisplayForm::Schematic, _) => self.net_schematic(),
        }
    }

    /// `^location=colours` for one place.
    pub(crate) fn describe(&self, place: &Place) -> String {
        let stickers = place.stickers_by_side().into_iter();
        let colours: String = stickers
            .map(|at| char::from(b'0' + self.colours()[at]))
            .collect();
        format!("^{}={colours}", place.name)
    }

    fn list(&self) -> Vec<String> {
        let sides = self.colours().chunks(self.model().per_side());
        let sides: Vec<String> = sides.map(spaced).collect();
        let per_line = if self.model() == DigicubeModel::Cube {
            3
        } else {
            6
        };
        sides
            .chunks(per_line)
            .map(|line| line.join("   "))
            .collect()
    }

    fn piece_lines(&self) -> Vec<String> {
        let kinds = self
            .model()
            .places()
            .chunk_by(|a, b| a.faces() == b.faces());
        let lines = kinds.flat_map(|kind| kind.chunks(if kind.len() == 6 { 6 } else { 4 }));
        let line = |places: &[Place]| {
            let pieces: Vec<String> = places.iter().map(|place| self.describe(place)).collect();
            pieces.join(" ")
        };
        lines.map(line).collect()
    }

    fn width(&self) -> usize {
        if self.model() == DigicubeModel::Pocket {
            2
        } else {
            3
        }
    }

    fn cells(&self, side: usize, row: usize) -> &[u8] {
        let first = (side - 1) * self.model().per_side() + row * self.width();
        &self.colours()[first..][..self.width()]
    }

    fn row(&self, sides: &[usize], row: usize) -> String {
        let parts: Vec<String> = sides
            .iter()
            .map(|&side| spaced(self.cells(side, row)))
            .collect();
        parts.join("  ")
    }

    fn boxed_row(&self, sides: &[usize], row: usize) -> (String, String) {
        let cells: Vec<&[u8]> = sides.iter().map(|&side| self.cells(side, row)).collect();
        boxed(&cells.concat())
    }

    fn net_rows(&self) -> Vec<String> {
        let band = |sides: &[usize]| -> Vec<String> {
            let indent = if sides.len() == 1 {
                2 * self.width() + 1
            } else {
                0
            };
            let line = |row| " ".repeat(indent) + &self.row(sides, row);
            (0..self.width()).map(line).collect()
        };
        [band(&[6]), band(&[2, 3, 1, 4]), band(&[5])].join(&String::new())
    }

    fn net_schematic(&self) -> Vec<String> {
        let indent = " ".repeat(4 * self.width());
        let (mut top, mut bottom) = (Vec::new(), Vec::new());
        let mut middle = vec![self.boxed_row(&[2, 3, 1, 4], 0).1];
        for row in 0..self.width() {
            let (cells, rule) = self.boxed_row(&[6], row);
            top.extend([indent.clone() + &rule, indent.clone() + &cells]);
            middle.extend(<[String; 2]>::from(self.boxed_row(&[2, 3, 1, 4], row)));
            let (cells, rule) = self.boxed_row(&[5], row);
            bottom.extend([indent.clone() + &cells, indent.clone() + &rule]);
        }
        [top, middle, bottom].concat()
    }

    fn pyramid_schematic(&self) -> Vec<String> {
        let mut lines = Vec::new();
        for row in 0..2 {
            let (around, down) = (self.boxed_row(&[1, 2, 3], row), self.boxed_row(&[4], row));
            lines.push(format!("{}  {}", around.1, down.1));
            lines.push(format!("{}  {}", around.0, down.0));
        }
        lines.push(lines[0].clone());
        lines
    }
}
