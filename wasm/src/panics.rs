//! Turns panics into plain traps.
//!
//! A module has nowhere to print, so a panic ends in a trap with nothing said. Yet each of the thousands of
//! checks that may panic has its own arguments and source location, which hardly compress.

use std::collections::HashSet;

use wasm_encoder::Instruction;

/// The ends of the paths in `core` of the functions that only panic, beside those in `panicking`.
const FAILURES: [&str; 5] = [
    "::unwrap_failed",
    "::expect_failed",
    "::slice_index_fail",
    "::slice_error_fail",
    "::len_mismatch_fail",
];

#[derive(Default)]
pub struct Panics {
    /// The functions that only panic.
    pub functions: HashSet<u32>,
    /// The last arguments of the calls that have gone, where they were constants.
    locations: Vec<usize>,
}

impl Panics {
    pub fn is_panic(name: &str) -> bool {
        let fails = || FAILURES.iter().any(|end| name.ends_with(end));
        name.starts_with("core[") && (name.contains("]::panicking::") || fails())
    }

    /// Adds to a function's code. A trap takes the place of a call that panics, and of its arguments.
    pub fn push<'a>(&mut self, code: &mut Vec<Instruction<'a>>, next: Instruction<'a>) {
        use Instruction::{Call, I32Add, I32Const, I32Load, LocalGet, Unreachable};
        if let (Unreachable, Some(Call(function))) = (&next, code.last())
            && self.functions.contains(function)
        {
            code.pop();
            if let Some(&I32Const(address)) = code.last() {
                self.locations.push(address as usize);
            }
            let is_argument =
                |it: &mut _| matches!(it, I32Const(_) | LocalGet(_) | I32Add | I32Load(_));
            while code.pop_if(is_argument).is_some() {}
        }
        code.push(next);
    }

    /// Zeroes their locations in the data that is loaded at `start`: a file's name, a line and a column each.
    pub fn forget_locations(&self, data: &mut [u8], start: usize) {
        for &address in &self.locations {
            let bytes =
                |address: usize, length| data.get(address.checked_sub(start)?..)?.get(..length);
            let word =
                |address| Some(u32::from_le_bytes(bytes(address, 4)?.try_into().ok()?) as usize);
            let file = || bytes(word(address)?, word(address + 4)?);
            if file().is_some_and(|name| name.ends_with(b".rs")) {
                data[address - start..][..16].fill(0);
            }
        }
    }
}
