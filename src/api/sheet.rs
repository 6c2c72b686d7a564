//! Scrambles as one HTML page to print, with a picture of each.

use std::fmt::Write;

use crate::text::escape_html;
use crate::{Puzzle, Result};

const STYLE: &str = "\
body{font:16px/1.6 system-ui,sans-serif;margin:1.5em;color:#111;background:#fff}\
ol{padding:0;margin:0;list-style:none}\
li{display:flex;gap:1em;align-items:center;padding:.6em 0;border-top:1px solid #999;break-inside:avoid}\
b{min-width:2em}code{flex:1;font:1.05em/1.7 ui-monospace,monospace;white-space:pre-line;word-spacing:.2em}\
svg{flex:none;width:min(13em,35%);height:auto}small{color:#555}@page{margin:12mm}@media print{body{margin:0}}";

/// The page for `scrambles` of `puzzle`, under the name of their event or puzzle.
pub(super) fn html(name: &str, puzzle: &Puzzle, scrambles: &[String]) -> Result<String> {
    let name = escape_html(name);
    let mut page = format!(
        "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n\
         <meta name=\"viewport\" content=\"width=device-width,initial-scale=1\">\n\
         <title>{name} scrambles</title>\n<style>{STYLE}</style>\n<h1>{name} scrambles</h1>\n\
         <p><small>For practice. Official competitions must use the WCA's own program.</small></p>\n<ol>\n"
    );
    for (scramble, number) in scrambles.iter().zip(1..) {
        let picture = puzzle
            .solved()
            .apply(&puzzle.parse_alg(scramble)?)?
            .svg()
            .unwrap_or_default();
        let mut moves = escape_html(scramble);
        if scramble.starts_with("R++") || scramble.starts_with("R--") {
            moves = moves.replace("U R", "U\nR").replace("U' R", "U'\nR");
        }
        // A `String` takes whatever is written.
        let _ = writeln!(
            page,
            "<li><b>{number}.</b><code>{moves}</code>{picture}</li>"
        );
    }
    Ok(page + "</ol>\n</html>\n")
}
