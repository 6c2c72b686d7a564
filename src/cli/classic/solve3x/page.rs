//! solve3x under a web server: a form for the standard cube, and its answer.

use std::env;
use std::io::{self, Read};

use super::squares::{ClassicCube, Squares, classic_cube};
use crate::cli::output::print;
use crate::text::{MAX_POSITION, is_blank, read_all};
use crate::{Alg, Group, Move, Problem, Result, Solver};

fn escape(text: &str) -> String {
    let mut out = String::new();
    for c in text.chars() {
        match c {
            '&' => out.push_str("&amp;"),
            '<' => out.push_str("&lt;"),
            '>' => out.push_str("&gt;"),
            '"' => out.push_str("&quot;"),
            _ => out.push(c),
        }
    }
    out
}

/// Undoes a form's `+` and `%41`.
fn unescape(field: &str) -> String {
    let (mut bytes, mut rest) = (Vec::new(), field.as_bytes());
    let digit = |byte: u8| char::from(byte).to_digit(16);
    while let [first, after @ ..] = rest {
        rest = after;
        if let (b'%', [high, low, after @ ..]) = (first, after)
            && let (Some(high), Some(low)) = (digit(*high), digit(*low))
        {
            bytes.push((16 * high + low) as u8);
            rest = after;
        } else {
            bytes.push(if *first == b'+' { b' ' } else { *first });
        }
    }
    String::from_utf8_lossy(&bytes).into_owned()
}

/// The form's field `cube`, from the body of a POST or else from the address.
fn submitted() -> Result<String> {
    let variable = |name| {
        env::var_os(name)
            .unwrap_or_default()
            .to_string_lossy()
            .into_owned()
    };
    let mut body = String::new();
    if variable("REQUEST_METHOD").eq_ignore_ascii_case("POST") {
        let length = variable("CONTENT_LENGTH")
            .trim()
            .parse()
            .unwrap_or(u64::MAX);
        body = read_all(io::stdin().take(length), "the form", MAX_POSITION)?;
    }
    let query = variable("QUERY_STRING");
    let mut fields = body.split('&').chain(query.split('&'));
    let cube = fields.find_map(|field| field.strip_prefix("cube="));
    Ok(unescape(cube.unwrap_or_default())
        .trim_matches(is_blank)
        .into())
}

/// Nobody waits at a form for a table of words, so this asks the cube's own solver.
fn solve(text: &str) -> Result<Alg> {
    let puzzle = classic_cube(3)?;
    let squares = Squares::new(&puzzle).read(text)?;
    Group::new(&puzzle).contains(&squares)?;
    let cube = ClassicCube::new(3)?.position(&squares)?;
    let solution = Solver::new().solve(&Problem::new(cube.puzzle()), &cube)?;
    let relabel = |step: &Move| Move::new(ClassicCube::label(step.name()), step.amount());
    Ok(solution.alg().moves()?.iter().map(relabel).collect())
}

pub(super) fn serve() -> Result<()> {
    let text = submitted();
    let answer = match text
        .clone()
        .and_then(|it| (!it.is_empty()).then(|| solve(&it)).transpose())
    {
        Ok(None) => String::new(),
        Ok(Some(word)) => format!("<pre id=\"solution\">{word}</pre>\n"),
        Err(error) => format!("<p id=\"error\">{}</p>\n", escape(error.message())),
    };
    let text = escape(&text.unwrap_or_default());
    print(format_args!(
        r#"Content-Type: text/html; charset=utf-8

<!DOCTYPE html>
<html lang="en">
<head><meta charset="utf-8"><title>solve3x</title></head>
<body>
<h1>solve3x</h1>
<form method="get">
<p><label for="cube">The colours of the top, front, right, back, left and bottom faces, each in rows;
or moves of T (top), F, R, K (back), L and B (bottom)</label></p>
<p><input id="cube" name="cube" size="70" value="{text}"> <button>Solve</button></p>
</form>
{answer}</body>
</html>"#
    ))
}
