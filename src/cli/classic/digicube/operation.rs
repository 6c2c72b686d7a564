//! The operations, and how each is spelled.

use super::options::Settings;
use crate::notation::digicube::{DigicubeMove, DisplayForm, number};
use crate::solve::ordered::three_face::StepKind;

/// The longest sequence that can be asked for.
pub(super) const LONGEST: u32 = 20;

/// Which position is meant, or how a memory is compared.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    Current,
    Goal,
}

/// One of the S operations.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Solve {
    /// The standard solution, up to and with this phase.
    Standard(StepKind),
    Direct,
    Goal,
}

/// An element of a script, other than a loop. Memories are numbered from 1.
#[derive(Clone, Debug)]
pub(super) enum Operation {
    Step(DigicubeMove),
    /// One side or all of them. The colours are the words that follow, and are filled in later.
    Paint(Role, Option<u8>, Vec<u8>),
    Exchange,
    Verify(Role),
    Reset(Role),
    /// With its message.
    Scramble(&'static str),
    ScrambleTemplate,
    Show(Role, DisplayForm, Option<String>),
    Label(Option<String>),
    Echo(bool),
    Counts(Option<String>),
    ClearCounts,
    Cycle,
    Store(Role, usize),
    Fetch(Role, usize),
    Compare(Role, usize),
    Watch(Role, usize),
    ShowWatched(Role),
    ClearWatched(Role),
    Solve(Solve),
    Order([u8; 3]),
    Limit(Option<usize>),
    SixFaces(bool),
    SaveRandom,
    RestoreRandom,
    /// What follows the `^`.
    SetPiece(String),
    /// A location, and whether clockwise.
    Twist(String, bool),
    /// A run option, and whether it is set.
    Switch(String, bool),
    Interactive,
    Return,
    End,
}

impl Operation {
    /// Reads one word. Whether it suits the model is judged when it is carried out.
    pub(super) fn parse(word: &str) -> Result<Self, &'static str> {
        if let Some((name, rest)) = word.split_once('"') {
            let title = rest.strip_suffix('"').ok_or("Missing quotation mark")?;
            let cut = |length| Some(title.chars().take(length).collect());
            return match Self::parse(name) {
                Ok(Self::Show(role, form, _)) => Ok(Self::Show(role, form, cut(7))),
                Ok(Self::Label(_)) => Ok(Self::Label(cut(20))),
                Ok(Self::Counts(_)) => Ok(Self::Counts(cut(20))),
                _ => Err("Invalid operation"),
            };
        }
        let word = word.to_ascii_lowercase();
        match word.as_bytes() {
            [b'(' | b'0'..=b'9', ..] | [b'-', b'0'..=b'9', ..] => {
                DigicubeMove::parse(&word).map(Self::Step)
            }
            [b'^' | b'/' | b'\\' | b'+' | b'-'] => Err("Incomplete operation"),
            [b'^', ..] => Ok(Self::SetPiece(word[1..].into())),
            [sign @ (b'/' | b'\\'), ..] => Ok(Self::Twist(word[1..].into(), *sign == b'/')),
            [sign @ (b'+' | b'-'), ..] => {
                let (option, on) = (&word[1..], *sign == b'+');
                Settings::default()
                    .switch(option, on)
                    .ok_or("Invalid run option")?;
                Ok(Self::Switch(option.into(), on))
            }
            [b')', ..] => Err("Invalid data"),
            _ => {
                let rest = word.trim_start_matches(|c: char| c.is_ascii_lowercase());
                Self::lettered(&word[..word.len() - rest.len()], rest)
            }
        }
    }

    fn lettered(letters: &str, rest: &str) -> Result<Self, &'static str> {
        const INVALID: &str = "Invalid operation";
        let role = if letters.ends_with('g') {
            Role::Goal
        } else {
            Role::Current
        };
        let memory = || number(rest, 99).map(|n| n as usize).ok_or("Invalid memory");
        Ok(match (letters, rest) {
            ("t" | "tg" | "f" | "fg" | "c" | "g" | "n" | "m" | "o", "") => {
                return Err("Incomplete operation");
            }
            ("p" | "pg", "") => Self::Paint(role, None, Vec::new()),
            ("p" | "pg", _) => Self::Paint(
                role,
                Some(number(rest, 6).ok_or(INVALID)? as u8),
                Vec::new(),
            ),
            ("e", "") => Self::Exchange,
            ("v" | "vg", "") => Self::Verify(role),
            ("r" | "rg", "") => Self::Reset(role),
            ("y", "") => Self::Scramble("Scramble"),
            ("yp", "") => Self::Scramble("Scramble pieces"),
            ("yt", "") => Self::ScrambleTemplate,
            ("d" | "dg", "") => Self::Show(role, DisplayForm::List, None),
            ("j" | "jg", "") => Self::Show(role, DisplayForm::Rows, None),
            ("u" | "ug", "") => Self::Show(role, DisplayForm::Pieces, None),
            ("a" | "ag", "") => Self::Show(role, DisplayForm::Schematic, None),
            ("l", "") => Self::Label(None),
            ("on" | "of" | "off", "") => Self::Echo(letters == "on"),
            ("q", "") => Self::Counts(None),
            ("q", "0") => Self::ClearCounts,
            ("qc", "") => Self::Cycle,
            ("t" | "tg", _) => Self::Store(role, memory()?),
            ("f" | "fg", _) => Self::Fetch(role, memory()?),
            ("c" | "g", _) => Self::Compare(role, memory()?),
            ("cc" | "gg", "") => Self::ShowWatched(role),
            ("cc" | "gg", "0") => Self::ClearWatched(role),
            ("cc" | "gg", _) => Self::Watch(role, memory()?),
            ("s", "") => Self::Solve(Solve::Standard(StepKind::Flip)),
            ("sa", "") => Self::Solve(Solve::Standard(StepKind::Anchor)),
            ("sc", "") => Self::Solve(Solve::Standard(StepKind::Corners)),
            ("se", "") => Self::Solve(Solve::Standard(StepKind::Edges)),
            ("sd", "") => Self::Solve(Solve::Direct),
            ("sg", "") => Self::Solve(Solve::Goal),
            ("m", "135" | "153" | "315" | "351" | "513" | "531") => {
                Self::Order(std::array::from_fn(|at| rest.as_bytes()[at] - b'0'))
            }
            ("k", "") => Self::Limit(None),
            ("k", _) => Self::Limit(Some(number(rest, LONGEST).ok_or(INVALID)? as usize)),
            ("n", "3" | "6") => Self::SixFaces(rest == "6"),
            ("ns", "") => Self::SaveRandom,
            ("nr", "") => Self::RestoreRandom,
            ("i", "") => Self::Interactive,
            ("z", "") => Self::Return,
            ("x", "") => Self::End,
            _ => return Err(INVALID),
        })
    }

    /// The bytes it takes of a loop's allowance, or `None` if it may not be in a loop.
    pub(super) fn bytes_in_loop(&self) -> Option<usize> {
        Some(match self {
            Self::Paint(..) | Self::Return | Self::End => return None,
            Self::SetPiece(_) => 5,
            Self::Order(_) | Self::Switch(..) | Self::Twist(..) => 3,
            Self::Show(_, _, Some(title))
            | Self::Label(Some(title))
            | Self::Counts(Some(title)) => 2 + title.chars().count(),
            Self::Store(..)
            | Self::Fetch(..)
            | Self::Compare(..)
            | Self::Watch(..)
            | Self::Limit(Some(_)) => 2,
            _ => 1,
        })
    }
}
