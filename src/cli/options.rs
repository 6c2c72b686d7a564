//! Options that several commands take. Put them in with `#[command(flatten)]`.

use std::io::{self, IsTerminal};

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};

use super::{report, watch};
use crate::api::{Choice, Files, PictureCentres, ReadRequest, parse_size};
use crate::text::{MAX_POSITION, read_all};
use crate::{Form, Metric, Puzzle, Result, Solver};

/// Reads an option whose values the help lists. Give it `ignore_case` too.
pub(crate) fn one_of<T: Choice + Send + Sync>() -> impl TypedValueParser<Value = T> {
    let values = T::ALL.iter().map(|known| {
        let value = PossibleValue::new(known.name).aliases(known.aliases);
        match known.help {
            "" => value,
            help => value.help(help),
        }
    });
    PossibleValuesParser::new(values).try_map(|word| T::named(&word))
}

#[derive(clap::Args)]
pub(crate) struct PuzzleOption {
    /// 2x2x2 to 7x7x7, pyraminx, skewb, megaminx, fto, square1, clock, or a .tws, .grp or .json file
    /// [default: 3x3x3]
    #[arg(long, global = true, value_name = "NAME|FILE")]
    puzzle: Option<String>,
}

impl PuzzleOption {
    /// The puzzle, if one is named.
    pub(crate) fn named(&self) -> Result<Option<Puzzle>> {
        let open = |name| Files::Allowed.puzzle(name);
        self.puzzle.as_deref().map(open).transpose()
    }

    /// The puzzle that is named, or else the 3x3x3. Its notes are shown.
    pub(crate) fn load(&self) -> Result<Puzzle> {
        let puzzle = self.named()?.unwrap_or_else(Puzzle::cube);
        report::puzzle_notes(&puzzle);
        Ok(puzzle)
    }
}

#[derive(clap::Args)]
pub(crate) struct ReadOptions {
    #[command(flatten)]
    pub(crate) puzzle: PuzzleOption,
    /// Read moves, twizzle, facelets, array, reid, flubrd, digicube or cubex [default: detected]
    #[arg(long, value_name = "FORM")]
    from: Option<Form>,
    /// The order of the faces in a list of stickers [default: URFDLB]
    #[arg(long, value_name = "ORDER")]
    face_order: Option<String>,
    /// On a picture cube, each centre's clockwise quarter turns from home, such as 0,1,0,0,2,0; or
    /// track, to take them from the scramble
    #[arg(
        long,
        alias = "centers",
        value_name = "TURNS",
        allow_hyphen_values = true
    )]
    centres: Option<PictureCentres>,
    /// Take the inverse of the position
    #[arg(long)]
    inverse: bool,
    /// Read moves in round brackets as done on the inverse
    #[arg(long)]
    niss: bool,
}

impl ReadOptions {
    pub(crate) fn request(&self) -> ReadRequest {
        ReadRequest {
            from: self.from,
            face_order: self.face_order.clone(),
            centres: self.centres,
            inverse: self.inverse,
            niss: self.niss,
        }
    }
}

#[derive(clap::Args)]
pub(crate) struct Resources {
    /// Use at most this many threads [default: all cores]
    #[arg(long, global = true, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    pub(crate) threads: Option<u32>,
    /// Use at most this much memory, such as 2G or 512M [default: half of what is free]
    #[arg(long, global = true, value_name = "SIZE", value_parser = parse_size)]
    pub(crate) memory: Option<u64>,
}

impl Resources {
    /// A solver within these limits that says nothing and leaves Ctrl-C alone.
    pub(crate) fn quiet_solver(&self) -> Solver {
        let mut solver = Solver::new();
        if let Some(threads) = self.threads {
            solver = solver.threads(threads as usize);
        }
        if let Some(memory) = self.memory {
            solver = solver.memory(memory);
        }
        solver
    }

    /// A solver within these limits that shows its progress and stops on Ctrl-C.
    pub(crate) fn solver(&self) -> Solver {
        self.quiet_solver().control(watch::control())
    }
}

#[derive(clap::Args)]
pub(crate) struct MoveOptions {
    /// How moves are counted: htm, qtm, stm, axial, or twist on the Square-1 [default: htm]
    #[arg(long, global = true, value_name = "NAME")]
    pub(crate) metric: Option<Metric>,
    /// The moves allowed, such as R,U,F2: a bare face stands for all its turns
    #[arg(long, global = true, value_name = "LIST")]
    pub(crate) moves: Option<String>,
    /// Turns that cost nothing before and after the solution, such as U
    #[arg(long, global = true, value_name = "LIST")]
    pub(crate) free: Option<String>,
}

/// The arguments joined by spaces or, when there are none or just `-`, all of standard input.
pub(crate) fn input_text(words: &[String]) -> Result<String> {
    if !words.is_empty() && words != ["-"] {
        return Ok(words.join(" "));
    }
    if io::stdin().is_terminal() {
        let end = if cfg!(windows) { "Ctrl-Z" } else { "Ctrl-D" };
        report::note(format_args!("reading standard input; end it with {end}"));
    }
    watch::waiting(|| read_all(io::stdin(), "standard input", MAX_POSITION))
}
