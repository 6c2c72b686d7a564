//! The page's files, built into the program.

use axum::http::header::CONTENT_TYPE;
use axum::response::{IntoResponse, Response};

macro_rules! files {
    ($($name:literal)*) => {
        &[$(($name, include_str!(concat!("../../../web/", $name)))),*]
    };
}

const FILES: &[(&str, &str)] = files! {
    "address.js" "api.js" "base.css" "camera.js" "cases.js" "choices.js" "corrector.js" "dom.js"
    "entry.js" "explore.js" "flat.js" "fmc.js" "geometry.js" "goals.js" "icon.svg" "index.html"
    "legend.js" "main.js" "page.css" "painter.js" "palette.js" "picture.js" "pixels.js" "player.js"
    "scanner.js" "sets.js" "solid.js" "solve.js" "stage.js" "sticker.js" "transport.js" "turn.js"
    "typed.js" "words.js"
};

/// The file at this path of the site.
pub(super) fn find(path: &str) -> Option<Response> {
    let name = match path.strip_prefix('/')? {
        "" => "index.html",
        name => name,
    };
    let (_, text) = FILES.iter().find(|file| file.0 == name)?;
    let kind = match name.rsplit('.').next()? {
        "html" => "text/html; charset=utf-8",
        "css" => "text/css; charset=utf-8",
        "svg" => "image/svg+xml",
        _ => "text/javascript; charset=utf-8",
    };
    Some(([(CONTENT_TYPE, kind)], *text).into_response())
}
