//! Run options: those given before a run, and those that `+` and `-` change during one.

use std::ffi::OsString;

use super::custom::Custom;
use super::{Flow, files};
use crate::notation::digicube::{DigicubeModel, number};
use crate::text::is_blank;

const OPTIONS_FILE: &str = "digopt.txt";
const MAX_OPTIONS: usize = 15;
const MAX_CHARACTERS: usize = 125;
const MAX_NAME: usize = 100;

/// An option that is carried out in place of a run. The first of these wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Special {
    End,
    Options,
    Operations,
    Customs,
    Licence,
}

/// How many of a solution's positions are listed. Each level has those before it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Detail {
    #[default]
    Nothing,
    Initial,
    Ends,
    Goals,
}

/// The options that can change during a run.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Settings {
    pub(super) model: DigicubeModel,
    pub(super) detail: Detail,
    pub(super) rows: bool,
    pub(super) pieces: bool,
    pub(super) schematic: bool,
    pub(super) reverse: bool,
    pub(super) wide: bool,
    pub(super) no_log: bool,
}

impl Settings {
    /// Sets or resets the option `word`, in lower case. `None` if there is no such option.
    pub(super) fn switch(&mut self, word: &str, on: bool) -> Option<()> {
        match (word, on) {
            ("m", false) | ("m1", true) => self.model = DigicubeModel::Cube,
            ("m2", true) => self.model = DigicubeModel::Pocket,
            ("m3", true) => self.model = DigicubeModel::Pyramid,
            ("d", false) => self.detail = Detail::Nothing,
            ("d", true) => self.detail = Detail::Initial,
            ("d1", true) => self.detail = Detail::Ends,
            ("d2", true) => self.detail = Detail::Goals,
            ("j", _) => self.rows = on,
            ("u", _) => self.pieces = on,
            ("a", _) => self.schematic = on,
            ("r", _) => self.reverse = on,
            ("w", _) => self.wide = on,
            ("k", _) => self.no_log = on,
            _ => return None,
        }
        Some(())
    }
}

/// What one run is to do.
#[derive(Debug, Default)]
pub(super) struct Options {
    pub(super) special: Option<Special>,
    pub(super) settings: Settings,
    pub(super) custom: Option<Custom>,
    pub(super) interactive: bool,
    pub(super) input: String,
    pub(super) output: String,
    pub(super) label: Option<u32>,
    pub(super) new_log: bool,
    /// The label in the options file whose options replace these.
    redirection: Option<u32>,
}

/// The line of options that the command's arguments stand for. The shell has taken the quotes off a
/// file name with spaces, so they are put back.
pub(super) fn from_arguments(arguments: &[OsString]) -> String {
    let restore = |argument: &OsString| {
        let word = argument.to_string_lossy();
        match word.split_at_checked(1) {
            _ if word == "--help" || word == "-h" => "h".into(),
            Some((letter @ ("i" | "I" | "o" | "O"), name))
                if name.contains(' ') && !name.starts_with(' ') && !name.contains('"') =>
            {
                format!("{letter}\"{name}\"")
            }
            _ => word.into_owned(),
        }
    };
    arguments.iter().map(restore).collect::<Vec<_>>().join(" ")
}

/// The file that `text` names, with or without quotes.
fn file_name(text: &str) -> Option<String> {
    let bare = text
        .strip_prefix('"')
        .map_or(Some(text), |rest| rest.strip_suffix('"'))?;
    let sound = (1..=MAX_NAME).contains(&bare.chars().count()) && !bare.contains('"');
    let has_extension = bare.to_ascii_lowercase().ends_with(".txt");
    sound.then(|| format!("{bare}{}", if has_extension { "" } else { ".txt" }))
}

impl Options {
    /// Reads a line of options, and then the line in the options file that it may point to.
    pub(super) fn read(line: &str) -> Flow<Self> {
        let options = Self::parse(line)?;
        let Some(label) = options.redirection.filter(|_| options.special.is_none()) else {
            return Ok(options);
        };
        let text = files::read(OPTIONS_FILE, "options")?;
        let start = files::after_label(&text, label)
            .ok_or_else(|| format!("Options label #{label} not found"))?;
        let stored = Self::parse(text[start..].lines().next().unwrap_or_default())?;
        if stored.redirection.is_some() && stored.special.is_none() {
            return Err("Redirection invalid in options file".into());
        }
        Ok(stored)
    }

    fn parse(line: &str) -> Flow<Self> {
        let mut quoted = false;
        let parts = line.split(|c| {
            quoted ^= c == '"';
            !quoted && is_blank(c)
        });
        let words: Vec<&str> = parts.filter(|word| !word.is_empty()).collect();
        if words.len() > MAX_OPTIONS || line.trim().chars().count() > MAX_CHARACTERS {
            return Err("Too many options".into());
        }
        let mut options = Self {
            input: "diginp.txt".into(),
            output: "digout.txt".into(),
            ..Self::default()
        };
        let mut seen = Vec::new();
        for word in words {
            let fault = |message: &str| format!("{message}: {word}");
            let letter = word
                .chars()
                .next()
                .map(|letter| letter.to_ascii_lowercase());
            let letter = letter.filter(|&letter| "mdjuarwnkisogchlzx".contains(letter));
            let letter = letter.ok_or_else(|| fault("Unidentified option"))?;
            options
                .take(letter, word)
                .ok_or_else(|| fault("Invalid option"))?;
            // C and C1 are two options, unlike D and D1.
            let key = (letter, letter == 'c' && word.len() > 1);
            if seen.contains(&key) {
                return Err(fault("Duplicate option").into());
            }
            seen.push(key);
        }
        Ok(options)
    }

    fn take(&mut self, letter: char, word: &str) -> Option<()> {
        let mut special =
            |new: Special| self.special = Some(self.special.map_or(new, |old| old.min(new)));
        match (letter, &word[1..]) {
            ('x', "") => special(Special::End),
            ('h', "") => special(Special::Options),
            ('l', "") => special(Special::Operations),
            ('c', "") => special(Special::Customs),
            ('z', "") => special(Special::Licence),
            ('n', "") => self.new_log = true,
            ('i', "") => self.interactive = true,
            ('i', name) => self.input = file_name(name)?,
            ('o', name) => self.output = file_name(name)?,
            ('s', label) => self.label = Some(number(label, 999)?),
            ('g', label) => self.redirection = Some(number(label, 999)?),
            ('c', digits) => self.custom = Some(Custom::numbered(number(digits, 99)?)?),
            _ => self.settings.switch(&word.to_ascii_lowercase(), true)?,
        }
        Some(())
    }
}
