//! `turnwise serve`.

#[derive(clap::Args)]
pub(crate) struct Arguments {}

pub(crate) fn run(_: &Arguments) -> crate::Result<u8> {
    Err(crate::Error::new(
        crate::ErrorKind::Unsupported,
        "not built yet",
    ))
}
