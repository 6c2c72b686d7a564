//! A net for the terminal.

use super::Picture;

/// A character, and the sticker behind it.
type Glyph = (char, Option<usize>);

impl Picture<'_> {
    /// The net as lines of text, on the stickers' own colours if `colour`.
    pub(crate) fn net(&self, colour: bool) -> String {
        let rows = self.cells();
        let lines: Vec<String> = rows.iter().map(|row| self.line(row, colour)).collect();
        lines.join("\n").trim_matches('\n').to_owned()
    }

    fn cells(&self) -> Vec<Vec<Glyph>> {
        let layout = self.net.text_layout();
        let scale = layout.scale;
        let (columns, lines) = (self.net.width * 2.0 * scale, self.net.height * scale);
        let mut rows =
            vec![vec![(' ', None); columns as usize + layout.room + 1]; lines as usize + 1];
        for (index, &[line, column]) in layout.places.iter().enumerate() {
            let room = &mut rows[line][column..][..layout.room];
            room.fill((' ', Some(index)));
            let name = self.faces[index].map_or("?", |face| self.net.faces[face].name);
            room.iter_mut()
                .zip(name.chars())
                .for_each(|(cell, letter)| cell.0 = letter);
        }
        for (line, row) in rows.iter_mut().enumerate() {
            for (column, cell) in row
                .iter_mut()
                .enumerate()
                .filter(|(_, cell)| cell.1.is_none())
            {
                let point = [
                    (column as f32 + 0.5) / (2.0 * scale),
                    (line as f32 + 0.5) / scale,
                ];
                cell.1 = self
                    .net
                    .stickers
                    .iter()
                    .position(|sticker| holds(&sticker.polygon, point));
            }
        }
        rows
    }

    fn line(&self, row: &[Glyph], colour: bool) -> String {
        let mut line = String::new();
        for run in row.chunk_by(|a, b| a.1 == b.1) {
            let text: String = run.iter().map(|cell| cell.0).collect();
            match run[0]
                .1
                .filter(|_| colour)
                .map(|sticker| self.colour(sticker))
            {
                Some(rgb) => {
                    // The 6×6×6 cube of the 256 colours that every terminal has.
                    let [red, green, blue] = rgb.map(|level| level.saturating_sub(35) / 40);
                    let ink = if 2 * red + 4 * green + blue > 12 {
                        16
                    } else {
                        231
                    };
                    let paper = 16 + 36 * red + 6 * green + blue;
                    line += &format!("\x1b[38;5;{ink};48;5;{paper}m{text}\x1b[0m");
                }
                None => line += &text,
            }
        }
        line.trim_end().to_owned()
    }
}

/// Whether a convex polygon holds a point.
fn holds(polygon: &[[f32; 2]], [x, y]: [f32; 2]) -> bool {
    let sides = polygon.iter().zip(polygon.iter().cycle().skip(1));
    let turns = sides.map(|(a, b)| (b[0] - a[0]) * (y - a[1]) - (b[1] - a[1]) * (x - a[0]));
    turns.clone().all(|turn| turn >= 0.0) || turns.clone().all(|turn| turn <= 0.0)
}
