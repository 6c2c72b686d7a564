//! `turnwise solve3x`.

pub(super) fn run(_: &[std::ffi::OsString]) -> u8 {
    eprintln!("error: not built yet");
    2
}

pub(super) fn run_pocket(arguments: &[std::ffi::OsString]) -> u8 {
    run(arguments)
}
