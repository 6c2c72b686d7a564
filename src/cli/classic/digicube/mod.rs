//! `turnwise digicube`.

pub(super) fn run(_: &[std::ffi::OsString]) -> u8 {
    eprintln!("error: not built yet");
    2
}
