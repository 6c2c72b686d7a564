//! `turnwise completions`, `manual` and `links`: what a packager or a shell's owner installs.

use std::io;
use std::path::{Path, PathBuf};

use clap_complete::Shell;
use clap_mangen::Man;

use crate::cli::classic::PROGRAMS;
use crate::cli::definition;
use crate::cli::output::{Output, print, write_error};
use crate::{Error, ErrorKind, Result};

#[derive(clap::Args)]
pub(crate) struct Completions {
    /// The shell to write the script for
    shell: Shell,
}

#[derive(clap::Args)]
pub(crate) struct Manual {
    /// Write a page for each command into this folder, in place of printing the main page
    folder: Option<PathBuf>,
}

#[derive(clap::Args)]
pub(crate) struct Links {
    /// Where to make the links [default: beside this program]
    folder: Option<PathBuf>,
}

fn print_bytes(bytes: &[u8]) -> Result<u8> {
    let mut output = Output::new();
    output.text(&String::from_utf8_lossy(bytes))?;
    output.flush().map(|()| 0)
}

fn cannot_write(path: &Path, error: &io::Error) -> Error {
    Error::new(
        ErrorKind::Io,
        format!("cannot write {}: {error}", path.display()),
    )
}

pub(crate) fn completions(arguments: &Completions) -> Result<u8> {
    let mut script = Vec::new();
    clap_complete::generate(arguments.shell, &mut definition(), "turnwise", &mut script);
    print_bytes(&script)
}

pub(crate) fn manual(arguments: &Manual) -> Result<u8> {
    if let Some(folder) = &arguments.folder {
        let write = std::fs::create_dir_all(folder)
            .and_then(|()| clap_mangen::generate_to(definition(), folder));
        return write
            .map(|()| 0)
            .map_err(|error| cannot_write(folder, &error));
    }
    let mut page = Vec::new();
    Man::new(definition())
        .render(&mut page)
        .map_err(write_error)?;
    print_bytes(&page)
}

/// Links each classic name to this program. Another program of that name is left alone.
pub(crate) fn links(arguments: &Links, started_as: &Path) -> Result<u8> {
    // In the Python package, the process is the interpreter and the program is its script.
    let script = Some(started_as).filter(|path| path.components().count() > 1);
    let program = script
        .map_or_else(std::env::current_exe, Path::canonicalize)
        .map_err(|error| {
            Error::new(
                ErrorKind::Io,
                format!("cannot find this program's own file: {error}"),
            )
        })?;
    let beside = program.parent().unwrap_or(Path::new("."));
    let folder = arguments.folder.as_deref().unwrap_or(beside);
    std::fs::create_dir_all(folder).map_err(|error| cannot_write(folder, &error))?;
    let mut code = 0;
    for (name, ..) in PROGRAMS {
        let path = folder
            .join(name)
            .with_extension(std::env::consts::EXE_EXTENSION);
        match link(&program, &path) {
            Err(error) if path.canonicalize().ok().as_ref() != Some(&program) => {
                code = crate::cli::report::report(&cannot_write(&path, &error), None);
            }
            _ => print(path.display())?,
        }
    }
    Ok(code)
}

#[cfg(unix)]
use std::os::unix::fs::symlink as link;

// Symbolic links need a privilege on Windows.
#[cfg(not(unix))]
use std::fs::hard_link as link;
