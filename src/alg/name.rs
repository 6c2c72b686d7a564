//! A move's name, and how to write an amount after it so that it reads back as the same move.
//!
//! The longest name wins in reading, so beside a move `r12`, two steps of `r1` must be written `r1^2`.

use std::borrow::Cow;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

/// These are copied without counting references, which the threads of a batch would fight over.
const USUAL: [&str; 18] = [
    "U", "R", "F", "D", "L", "B", "M", "E", "S", "x", "y", "z", "Uw", "Rw", "Fw", "Dw", "Lw", "Bw",
];

/// Names are equal if their texts are.
#[derive(Clone)]
pub(crate) enum Name {
    Plain(&'static str),
    Shared(Arc<(String, Vec<Rival>, Option<Style>)>),
}

/// A way to write amounts that belongs to one puzzle.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Style {
    /// The first number of a Square-1's `(1,-3)`.
    Top,
    /// The second.
    Bottom,
    /// A move that is its own inverse, and takes no prime.
    Twist,
    /// A Clock's `UR3+`.
    Hours,
}

/// Writes moves with spaces between them, and a Square-1's turns of both layers as one pair.
#[derive(Default)]
pub(super) struct Speller {
    has_begun: bool,
    /// A turn of one layer, which waits for one of the other.
    waiting: Option<(Style, i32)>,
}

impl Speller {
    pub(super) fn push(
        &mut self,
        out: &mut impl fmt::Write,
        name: &Name,
        amount: i32,
    ) -> fmt::Result {
        match (self.waiting, name.style()) {
            (Some((Style::Top, top)), Some(Style::Bottom)) => self.pair(out, top, amount),
            (Some((Style::Bottom, bottom)), Some(Style::Top)) => self.pair(out, amount, bottom),
            (_, Some(layer @ (Style::Top | Style::Bottom))) => {
                self.end(out)?;
                self.waiting = Some((layer, amount));
                Ok(())
            }
            _ => self.space(out).and_then(|()| name.write(out, amount)),
        }
    }

    fn pair(&mut self, out: &mut impl fmt::Write, top: i32, bottom: i32) -> fmt::Result {
        self.waiting = None;
        self.space(out)?;
        write!(out, "({top},{bottom})")
    }

    /// Writes whatever comes before the next word.
    pub(super) fn space(&mut self, out: &mut impl fmt::Write) -> fmt::Result {
        self.end(out)?;
        match std::mem::replace(&mut self.has_begun, true) {
            true => out.write_char(' '),
            false => Ok(()),
        }
    }

    pub(super) fn end(&mut self, out: &mut impl fmt::Write) -> fmt::Result {
        match self.waiting {
            Some((Style::Top, top)) => self.pair(out, top, 0),
            Some((_, bottom)) => self.pair(out, 0, bottom),
            None => Ok(()),
        }
    }
}

/// Another name in the puzzle, which a move and its amount could be taken for.
pub(crate) struct Rival {
    name: Arc<str>,
    /// Whether it is the power that it looks like, as an `R2` that is `R` twice.
    is_power: bool,
}

impl Name {
    /// The name `text` among `all` the names of a puzzle, sorted. `is_power(index, amount)` says
    /// whether one of them does what this move does in that many steps.
    pub(crate) fn among(
        text: &str,
        all: &[Arc<str>],
        is_power: impl Fn(usize, i32) -> bool,
    ) -> Self {
        let starting = |prefix: &str| {
            let first = all.partition_point(|name| **name < *prefix);
            first..first + all[first..].partition_point(|name| name.starts_with(prefix))
        };
        let undone = text.strip_suffix("++").map(|stem| format!("{stem}--"));
        let others = starting(text).chain(undone.map_or(0..0, |undone| starting(&undone)));
        let rival = |index: usize| {
            let amount = match all[index].strip_prefix(text).map(str::as_bytes) {
                Some(b"'") => Some(-1),
                Some(&[digit @ b'0'..=b'9']) => Some(i32::from(digit - b'0')),
                Some(&[digit @ b'0'..=b'9', b'\'']) => Some(-i32::from(digit - b'0')),
                Some([b'0'..=b'9' | b'\'' | b'^', ..]) | None => None,
                Some(_) => return None,
            };
            Some(Rival {
                name: Arc::clone(&all[index]),
                is_power: amount.is_some_and(|amount| is_power(index, amount)),
            })
        };
        let rivals: Vec<Rival> = others.filter_map(rival).collect();
        match USUAL.into_iter().find(|&usual| usual == text) {
            Some(usual) if rivals.is_empty() => Self::Plain(usual),
            _ => Self::Shared(Arc::new((text.into(), rivals, None))),
        }
    }

    pub(crate) fn as_str(&self) -> &str {
        match self {
            Self::Plain(text) => text,
            Self::Shared(shared) => &shared.0,
        }
    }

    pub(crate) fn style(&self) -> Option<Style> {
        match self {
            Self::Shared(shared) => shared.2,
            Self::Plain(_) => None,
        }
    }

    /// Writes `amount` steps of this move, in the first spelling that no rival would claim.
    pub(super) fn write(&self, out: &mut impl fmt::Write, amount: i32) -> fmt::Result {
        let (text, rivals) = match (self, self.style()) {
            (Self::Shared(shared), None) if !shared.1.is_empty() && amount != 1 => {
                (&shared.0, &shared.1)
            }
            (_, Some(style)) => {
                let (text, sign) = (self.as_str(), if amount < 0 { '-' } else { '+' });
                return match style {
                    Style::Top => write!(out, "({amount},0)"),
                    Style::Bottom => write!(out, "(0,{amount})"),
                    Style::Twist if amount.abs() == 1 => out.write_str(text),
                    Style::Twist => write!(out, "({text}){}", amount.abs()),
                    Style::Hours => write!(out, "{text}{}{sign}", amount.abs()),
                };
            }
            _ => return write_usual(out, self.as_str(), amount),
        };
        let reads_back = |written: &String| {
            let claims = |rival: &&Rival| written.starts_with(&*rival.name);
            let longest = rivals.iter().filter(claims).max_by_key(|it| it.name.len());
            longest.is_none_or(|it| it.is_power && matches!(&written[it.name.len()..], "" | "'"))
        };
        let mut usual = String::new();
        write_usual(&mut usual, text, amount)?;
        match [usual, format!("{text}^{amount}")]
            .into_iter()
            .find(reads_back)
        {
            Some(written) => out.write_str(&written),
            None => write!(out, "({text})^{amount}"),
        }
    }
}

/// `R`, `R2`, `R'`, `R2'`, and the Megaminx's `R--` for undoing `R++`.
fn write_usual(out: &mut impl fmt::Write, name: &str, amount: i32) -> fmt::Result {
    match name.strip_suffix("++") {
        Some(stem) if amount < 0 => {
            write!(out, "{stem}--")?;
            write_amount(out, -i64::from(amount))
        }
        _ => {
            out.write_str(name)?;
            write_amount(out, amount.into())
        }
    }
}

pub(super) fn write_amount(out: &mut impl fmt::Write, amount: i64) -> fmt::Result {
    match amount {
        1 => Ok(()),
        2 => out.write_str("2"),
        -1 => out.write_str("'"),
        0.. => write!(out, "{amount}"),
        _ => write!(out, "{}'", amount.unsigned_abs()),
    }
}

impl From<Cow<'static, str>> for Name {
    fn from(text: Cow<'static, str>) -> Self {
        match text {
            Cow::Borrowed(text) => Self::Plain(text),
            Cow::Owned(text) => Self::Shared(Arc::new((text, Vec::new(), None))),
        }
    }
}

impl PartialEq for Name {
    fn eq(&self, other: &Self) -> bool {
        self.as_str() == other.as_str()
    }
}

impl Eq for Name {}

impl Hash for Name {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.as_str().hash(state);
    }
}

impl fmt::Debug for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.as_str().fmt(f)
    }
}
