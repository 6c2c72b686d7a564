//! Where on the puzzle each written sticker is: by its face's label, by its place in a net, or by
//! its place in a list.

use super::likeness::Size;
use super::written::{Symbol, Written};
use crate::text::{error_at, list, place};
use crate::{Error, ErrorKind, Face, Result};

/// One way to lay the symbols on the puzzle.
pub(super) struct Layout {
    /// For each sticker of the net, which of the symbols it shows.
    pub(super) symbols: Vec<usize>,
    /// The order of the faces, if the symbols are a list.
    pub(super) order: Option<[Face; 6]>,
}

/// The faces across each band of a cube's nets: a cross on its side, upright, and on its head.
const CROSSES: [&[usize]; 3] = [&[1, 4, 1], &[1, 3, 1, 1], &[1, 1, 3, 1]];

impl Written<'_> {
    /// The ways in which the symbols may be meant, the likeliest first. There are none if a plain
    /// list has too few or too many.
    pub(super) fn layouts(&self, order: [Face; 6]) -> Result<Vec<Layout>> {
        let placed = |symbols| Layout {
            symbols,
            order: None,
        };
        if !self.labels.is_empty() {
            return Ok(vec![placed(self.by_labels()?)]);
        }
        let rows = self.rows();
        if let Some(shape) = self.net_shape(&rows) {
            self.check_rows(&rows, &shape.rows)?;
            return Ok(match shape.cross.zip(self.cube_size()) {
                Some((cross, size)) => (self.columns(&rows, cross, size).iter())
                    .map(|columns| placed(fold(cross, columns, size)))
                    .collect(),
                None => vec![placed(self.net.text_layout().reading_order())],
            });
        }
        if !self.is_complete() {
            return Ok(Vec::new());
        }
        let mut layouts = vec![self.listed(order)];
        // All six faces side by side.
        if let Some(size) = self.cube_size()
            && rows.iter().all(|row| row.len() == 6 * size)
        {
            let beside = |at: &usize| {
                at % (size * size) / size * 6 * size + at / (size * size) * size + at % size
            };
            layouts.push(placed(layouts[0].symbols.iter().map(beside).collect()));
        }
        Ok(layouts)
    }

    /// The symbols taken face by face, in `order` if the puzzle has six faces.
    pub(super) fn listed(&self, order: [Face; 6]) -> Layout {
        let each = Size::of(self.net).each;
        let turn = |face: usize| {
            order
                .iter()
                .position(|&it| it as usize == face)
                .unwrap_or(face)
        };
        let stickers = 0..self.net.stickers.len();
        Layout {
            symbols: stickers
                .map(|at| turn(at / each) * each + at % each)
                .collect(),
            order: Some(order),
        }
    }

    /// Whether the lines have the shape of the puzzle's net, give or take a slip.
    pub(super) fn is_net(&self) -> bool {
        self.net_shape(&self.rows()).is_some()
    }

    fn cube_size(&self) -> Option<usize> {
        let Size { faces, each } = Size::of(self.net);
        Some(each.isqrt()).filter(|size| faces == 6 && size * size == each)
    }

    fn by_labels(&self) -> Result<Vec<usize>> {
        let each = Size::of(self.net).each;
        let mut faces = vec![None; self.net.faces.len()];
        for label in &self.labels {
            let fault = |kind, what, advice: &str| {
                error_at(kind, self.text, label.span.clone(), what, advice)
            };
            if faces[label.face].replace(label.symbols.clone()).is_some() {
                return Err(fault(
                    ErrorKind::Syntax,
                    "the face",
                    " has been given already",
                ));
            }
            if label.symbols.len() != each {
                let advice = format!(" has {} stickers, not {each}", label.symbols.len());
                return Err(fault(
                    ErrorKind::WrongLength,
                    "wrong length: the face",
                    &advice,
                ));
            }
        }
        if faces.contains(&None) {
            let missing = (self.net.faces.iter().zip(&faces)).filter(|it| it.1.is_none());
            let message = format!(
                "wrong length: no stickers are given for {}; write `?` for any that are not known",
                list(missing.map(|it| it.0.name))
            );
            return Err(Error::new(ErrorKind::WrongLength, message));
        }
        Ok(faces.into_iter().flatten().flatten().collect())
    }

    /// The symbols on each line that has any.
    pub(super) fn rows(&self) -> Vec<&[Symbol]> {
        let same_line =
            |a: &Symbol, b: &Symbol| !self.text[a.span.end..b.span.start].contains('\n');
        self.symbols.chunk_by(same_line).collect()
    }

    fn net_shape(&self, rows: &[&[Symbol]]) -> Option<TextLayout> {
        let total = self.net.stickers.len();
        if rows.len() < 6 || self.symbols.len().abs_diff(total) > 4 || super::is_svg(self.text) {
            return None;
        }
        let shapes = match self.cube_size() {
            Some(size) => Vec::from(CROSSES.map(|cross| {
                TextLayout {
                    rows: cross
                        .iter()
                        .flat_map(|faces| vec![faces * size; size])
                        .collect(),
                    cross: Some(cross),
                }
            })),
            None => vec![TextLayout {
                rows: self.net.text_layout().row_lengths(),
                cross: None,
            }],
        };
        shapes.into_iter().find(|shape| {
            let slips = rows
                .iter()
                .zip(&shape.rows)
                .map(|(row, &count)| row.len().abs_diff(count));
            rows.len() == shape.rows.len() && slips.sum::<usize>() <= 2
        })
    }

    fn check_rows(&self, rows: &[&[Symbol]], counts: &[usize]) -> Result<()> {
        let Some((row, count)) = rows
            .iter()
            .zip(counts)
            .find(|(row, count)| row.len() != **count)
        else {
            return Ok(());
        };
        let span = row[0].span.start..row[row.len() - 1].span.end;
        let message = format!(
            "wrong length: the net's row at {} has {} stickers, not {count}",
            place(self.text, span.start),
            row.len()
        );
        Err(Error::new(ErrorKind::WrongLength, message).at(span))
    }

    /// For each band of a cross, the face of the widest band that it may lie above or below. That is
    /// the second unless the indents line up with another, and pasting often loses indents.
    fn columns(&self, rows: &[&[Symbol]], cross: &[usize], size: usize) -> Vec<Vec<usize>> {
        let usual = vec![1; cross.len()];
        let [1, 4, 1] = cross else { return vec![usual] };
        let before = |symbol: &Symbol| {
            self.text[..symbol.span.start]
                .rsplit('\n')
                .next()
                .unwrap_or_default()
        };
        let wide = rows[size];
        let in_cells = before(&wide[size]).contains([',', ';', '\t']);
        let indent = |symbol: &Symbol| match in_cells {
            true => before(symbol).matches([',', ';', '\t']).count(),
            false => before(symbol).chars().count(),
        };
        let column =
            |row: usize| (0..4).find(|face| indent(&wide[face * size]) == indent(&rows[row][0]));
        match [column(size - 1), column(2 * size)] {
            [Some(1), Some(1)] | [None, _] | [_, None] => vec![usual],
            // An emoji is wider than a space, so its column tells little.
            [Some(up), Some(down)] if up + down > 0 && self.text.is_ascii() => {
                vec![vec![up, 1, down], usual]
            }
            [Some(up), Some(down)] => vec![usual, vec![up, 1, down]],
        }
    }
}

/// A net as lines of text.
struct TextLayout {
    /// The stickers on each line.
    rows: Vec<usize>,
    cross: Option<&'static [usize]>,
}

type Vector = [isize; 3];

/// A face of a cube as it is seen: the directions out of it, to its right and down it.
#[derive(Clone, Copy)]
struct View {
    out: Vector,
    right: Vector,
    down: Vector,
}

impl View {
    const FRONT: Self = Self {
        out: [0, 0, 1],
        right: [1, 0, 0],
        down: [0, -1, 0],
    };

    /// The face that lies so many to the right in a net, and then so many down. Three is one back.
    fn across(mut self, right: usize, down: usize) -> Self {
        for _ in 0..right % 4 {
            (self.out, self.right) = (self.right, self.out.map(|x| -x));
        }
        for _ in 0..down % 4 {
            (self.out, self.down) = (self.down, self.out.map(|x| -x));
        }
        self
    }

    /// The middle of a sticker, on a cube whose stickers are 2 across.
    fn point(self, size: usize, row: usize, column: usize) -> Vector {
        let offset = |index: usize| 2 * index as isize + 1 - size as isize;
        [0, 1, 2].map(|axis| {
            self.out[axis] * size as isize
                + self.right[axis] * offset(column)
                + self.down[axis] * offset(row)
        })
    }
}

/// Folds a cross into a cube whose front is the face of the widest band that has a face above it.
/// Gives each sticker's place in the cross, read line by line.
fn fold(cross: &[usize], columns: &[usize], size: usize) -> Vec<usize> {
    let widest = cross.iter().position(|&faces| faces > 1).unwrap_or(1);
    let front = columns[widest - 1];
    let mut points = Vec::new();
    for (band, &faces) in cross.iter().enumerate() {
        for (row, across) in (0..size).flat_map(|row| (0..faces * size).map(move |it| (row, it))) {
            let column = if band == widest {
                across / size
            } else {
                columns[band]
            };
            let view = View::FRONT.across(4 + column - front, 4 + band - widest);
            points.push(view.point(size, row, across % size));
        }
    }
    // U, R, F, D, L and B, as they lie in the usual net.
    let faces = [(0, 3), (1, 0), (0, 0), (0, 1), (3, 0), (2, 0)];
    let views = faces.map(|(right, down)| View::FRONT.across(right, down));
    let stickers = views
        .iter()
        .flat_map(|view| (0..size * size).map(|at| view.point(size, at / size, at % size)));
    let written = |point| {
        points
            .iter()
            .position(|&it| it == point)
            .expect("a cross covers the cube")
    };
    stickers.map(written).collect()
}
