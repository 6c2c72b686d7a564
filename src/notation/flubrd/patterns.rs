//! Pretty patterns by name: those of the flubrd mail, and other well-known ones.

use super::parse_position;
use crate::Position;

/// Each pattern's names, the usual one first, and flubrd moves that make it.
const PATTERNS: &[(&[&str], &str)] = &[
    (&["superflip"], "URRFBRBBRUULBBRudRRFrLBBUUFF"),
    (&["checkerboard", "pons-asinorum"], "HHSSPP"),
    (&["laughter", "zigzag"], "3(lrfb)"),
    (&["four-crosses"], "3(lrfb)K3(lrfb)k"),
    (&["crux-christmani"], "UFFBBudlrFFBBLRFFBBD"),
    (&["crux-plummeri"], "RRlDFFrdrLuDRDBBrUDD"),
    (&["six-spots", "dots"], "UdRlFbUd"),
    (&["four-spots"], "FFBBUdRRLLUd"),
    (&["cube-in-cube"], "FLFuRUFFLLulBdbLLU"),
    (&["cube-in-cube-in-cube"], "ulufRRbRFUBBUbLuFURf"),
    (&["anaconda"], "LUbuRlBrFbDRdf"),
    (&["python"], "FFrbUrLfLfBdRBLL"),
    (&["tetris"], "LRFBudlr"),
    (&["six-ts"], "FFRRUUfBDDLLFB"),
    (&["stripes"], "FUFRLLBdRDDLdBRRLFUF"),
    (&["centres-fur-cw"], "HshS"),
    (&["centres-fur-ccw"], "sHSh"),
    (&["centres-frd-cw"], "SHsh"),
    (&["centres-frd-ccw"], "HShs"),
    (&["centres-fdl-cw"], "PHph"),
    (&["centres-fdl-ccw"], "HPhp"),
    (&["centres-flu-cw"], "PSps"),
    (&["centres-flu-ccw"], "SPsp"),
];

/// The usual name of each pattern.
pub(crate) fn pattern_names() -> impl Iterator<Item = &'static str> {
    PATTERNS.iter().map(|(names, _)| names[0])
}

/// The 3x3x3 pattern of this name, with its centres at home. Case, spaces and hyphens are ignored.
pub(crate) fn pattern(name: &str) -> Option<Position> {
    let plain = |name: &str| name.replace([' ', '-', '_'], "").to_lowercase();
    let wanted = plain(name.trim());
    let known = |names: &[&str]| names.iter().any(|name| plain(name) == wanted);
    let (_, moves) = PATTERNS.iter().find(|(names, _)| known(names))?;
    Some(parse_position(moves).ok()?.to_cube()?.into())
}
