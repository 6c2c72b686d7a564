//! A net as an SVG image.

use super::Picture;

/// The image's width in pixels, unless its user scales it.
const WIDTH: f32 = 480.0;
const MARGIN: f32 = 4.0;

impl Picture<'_> {
    pub(crate) fn svg(&self) -> String {
        let scale = (WIDTH - 2.0 * MARGIN) / self.net.width;
        let height = (self.net.height * scale + 2.0 * MARGIN).ceil();
        let mut lines = vec![
            format!(
                r#"<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}" viewBox="0 0 {WIDTH} {height}" role="img" aria-label="The puzzle, unfolded">"#
            ),
            r##"<g stroke="#1a1a1a" stroke-width="2" stroke-linejoin="round">"##.into(),
        ];
        for (index, sticker) in self.net.stickers.iter().enumerate() {
            let point =
                |[x, y]: &[f32; 2]| format!("{:.1},{:.1}", x * scale + MARGIN, y * scale + MARGIN);
            let points: Vec<String> = sticker.polygon.iter().map(point).collect();
            let [red, green, blue] = self.colour(index);
            lines.push(format!(
                r##"<polygon points="{}" fill="#{red:02x}{green:02x}{blue:02x}"/>"##,
                points.join(" ")
            ));
        }
        lines.extend(["</g>".into(), "</svg>".into()]);
        lines.join("\n")
    }
}
