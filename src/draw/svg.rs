//! SVG images, and a net as one.

use super::Picture;

/// The image's width in pixels, unless its user scales it.
pub(super) const WIDTH: f32 = 480.0;
const MARGIN: f32 = 4.0;

/// An image of outlined `shapes`.
pub(super) fn image(label: &str, height: f32, shapes: impl IntoIterator<Item = String>) -> String {
    let start = [
        format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}" viewBox="0 0 {WIDTH} {height}" role="img" aria-label="{label}">"#
        ),
        r##"<g stroke="#1a1a1a" stroke-width="2" stroke-linejoin="round">"##.into(),
    ];
    let lines = start
        .into_iter()
        .chain(shapes)
        .chain(["</g>".into(), "</svg>".into()]);
    Vec::from_iter(lines).join("\n")
}

pub(super) fn polygon(
    corners: impl IntoIterator<Item = [f32; 2]>,
    [red, green, blue]: [u8; 3],
) -> String {
    let points = corners.into_iter().map(|[x, y]| format!("{x:.1},{y:.1}"));
    let points = Vec::from_iter(points).join(" ");
    format!(r##"<polygon points="{points}" fill="#{red:02x}{green:02x}{blue:02x}"/>"##)
}

/// The point at `radius` from `centre`, towards an `hour` of a clock's face.
pub(super) fn towards([x, y]: [f32; 2], hour: f32, radius: f32) -> [f32; 2] {
    let (sine, cosine) = (30.0 * hour).to_radians().sin_cos();
    [x + radius * sine, y - radius * cosine]
}

impl Picture<'_> {
    pub(crate) fn svg(&self) -> String {
        let scale = (WIDTH - 2.0 * MARGIN) / self.net.width;
        let height = (self.net.height * scale + 2.0 * MARGIN).ceil();
        let stickers = self
            .net
            .stickers
            .iter()
            .enumerate()
            .map(|(index, sticker)| {
                let corners = sticker
                    .polygon
                    .iter()
                    .map(|it| it.map(|along| along * scale + MARGIN));
                polygon(corners, self.colour(index))
            });
        image("The puzzle, unfolded", height, stickers)
    }
}
