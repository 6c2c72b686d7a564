//! The methods of phases that come with Turnwise. Each has a file for each puzzle that it serves.

use std::sync::{Arc, OnceLock};

use super::chain::Chain;
use super::file;
use crate::puzzle::Origin;
use crate::text::list;
use crate::{Error, Puzzle, Result};

pub(crate) struct BuiltIn {
    pub(crate) name: &'static str,
    pub(crate) summary: &'static str,
    files: &'static [BuiltInChain],
}

struct BuiltInChain {
    puzzle: &'static str,
    text: &'static str,
    chain: OnceLock<Result<Arc<Chain>>>,
}

macro_rules! files {
    ($folder:literal: $($puzzle:literal),*) => {
        [$(BuiltInChain {
            puzzle: $puzzle,
            text: include_str!(concat!("../../../methods/", $folder, "/", $puzzle, ".toml")),
            chain: OnceLock::new(),
        }),*]
    };
}

static PHASES_FILES: [BuiltInChain; 6] =
    files!("phases": "4x4x4", "5x5x5", "6x6x6", "7x7x7", "megaminx", "fto");
static REDUCTION_FILES: [BuiltInChain; 2] = files!("reduction": "4x4x4", "5x5x5");
static SLICE_FILES: [BuiltInChain; 1] = files!("slices": "4x4x4");
static PICTURE_FILES: [BuiltInChain; 1] = files!("pictures": "4x4x4");

/// For a cube from a file whose moves are single layers, with each quarter turn counted.
pub(super) static SLICES: BuiltIn = BuiltIn {
    name: "slices",
    summary: "",
    files: &SLICE_FILES,
};

/// The same, if its centres all differ.
pub(super) static PICTURES: BuiltIn = BuiltIn {
    name: "pictures",
    summary: "",
    files: &PICTURE_FILES,
};

/// What a solve without a method uses.
pub(super) static PHASES: BuiltIn = BuiltIn {
    name: "phases",
    summary: "The solver's own chain of subgroups, with each phase shown",
    files: &PHASES_FILES,
};

static REDUCTION: BuiltIn = BuiltIn {
    name: "reduction",
    summary: "Centres, edges and parity, and then the 3x3x3 as a beginner solves it",
    files: &REDUCTION_FILES,
};

impl BuiltIn {
    pub(crate) fn all() -> [&'static Self; 2] {
        [&REDUCTION, &PHASES]
    }

    fn file(&self, puzzle: &Puzzle) -> Option<&BuiltInChain> {
        let is_built_in = matches!(*puzzle.origin, Origin::BuiltIn(_));
        (self.files.iter()).find(|file| is_built_in && file.puzzle == puzzle.name())
    }

    pub(crate) fn serves(&self, puzzle: &Puzzle) -> bool {
        self.file(puzzle).is_some()
    }

    pub(crate) fn chain(&self, puzzle: &Puzzle) -> Result<Arc<Chain>> {
        let file = self.file(puzzle).ok_or_else(|| {
            let (name, own) = (self.name, list(self.files.iter().map(|file| file.puzzle)));
            Error::usage(format!(
                "the {name} method is for the {own}, not the {puzzle}"
            ))
        })?;
        (file
            .chain
            .get_or_init(|| file::read(puzzle, file.text).map(Arc::new)))
        .clone()
    }
}
