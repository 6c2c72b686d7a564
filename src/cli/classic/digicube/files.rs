//! Digicube's text files, named as on Windows.

use std::fs::File;
use std::path::{Path, PathBuf};

use super::Flow;
use crate::notation::digicube::number;
use crate::text::{is_blank, read_all};

/// The most bytes in an input file. Users keep old results there too, so it is generous.
const MAX_BYTES: usize = 256 << 20;

/// The path of the file called `name`. Either slash separates folders, and a part that is not there
/// as written may be there in another letter case.
pub(super) fn locate(name: &str) -> PathBuf {
    let mut path = PathBuf::new();
    for part in Path::new(&name.replace('\\', "/")) {
        let similar = || {
            let entries = Path::new(".").join(&path).read_dir().ok()?.flatten();
            let names = entries.map(|entry| entry.file_name());
            names.filter(|name| name.eq_ignore_ascii_case(part)).min()
        };
        let found = if path.join(part).exists() {
            None
        } else {
            similar()
        };
        path.push(found.as_deref().unwrap_or(part));
    }
    path
}

/// The text of the file called `name`, which messages call the `role` file.
pub(super) fn read(name: &str, role: &str) -> Flow<String> {
    let file =
        File::open(locate(name)).map_err(|error| format!("Cannot open {name}\n  {error}"))?;
    let mut text = read_all(file, name, MAX_BYTES)
        .map_err(|error| format!("Error reading {role} file\n  {error}"))?;
    // DOS editors end a file with Ctrl-Z.
    text.truncate(text.find('\x1a').unwrap_or(text.len()));
    Ok(text.replace(['“', '”'], "\""))
}

/// Where the text goes on after the first line that begins with `#label`.
pub(super) fn after_label(text: &str, label: u32) -> Option<usize> {
    let mut start = 0;
    for line in text.split_inclusive('\n') {
        let word = line.split(is_blank).next().unwrap_or(line);
        if word
            .strip_prefix('#')
            .and_then(|digits| number(digits, 999))
            == Some(label)
        {
            return Some(start + word.len());
        }
        start += line.len();
    }
    None
}
