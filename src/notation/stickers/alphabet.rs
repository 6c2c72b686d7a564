//! The symbols that tell which colour they stand for: faces' letters, colours' names and initials,
//! and emoji.

use crate::puzzle::{Net, NetFace};

/// Colours that have an emoji, as a square and as a disc.
const EMOJI: [(&str, [char; 2]); 7] = [
    ("white", ['⬜', '⚪']),
    ("red", ['🟥', '🔴']),
    ("green", ['🟩', '🟢']),
    ("yellow", ['🟨', '🟡']),
    ("orange", ['🟧', '🟠']),
    ("blue", ['🟦', '🔵']),
    ("purple", ['🟪', '🟣']),
];

/// Other names for the built-in puzzles' colours.
const SYNONYMS: [(&str, &str); 9] = [
    ("gray", "grey"),
    ("violet", "purple"),
    ("beige", "cream"),
    ("light yellow", "cream"),
    ("light green", "lime"),
    ("light blue", "sky blue"),
    ("cyan", "sky blue"),
    ("dark blue", "blue"),
    ("dark green", "green"),
];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Spelling {
    /// Faces' letters, as we write them.
    Faces,
    SmallFaces,
    Names,
    Initials,
    Emoji(usize),
}

impl Spelling {
    const ALL: [Self; 6] = [
        Self::Names,
        Self::Faces,
        Self::SmallFaces,
        Self::Initials,
        Self::Emoji(0),
        Self::Emoji(1),
    ];

    fn of(self, face: &NetFace) -> Option<String> {
        let emoji = || EMOJI.iter().find(|it| it.0 == face.colour);
        Some(match self {
            Self::Faces => face.symbol.into(),
            Self::SmallFaces => face.symbol.to_ascii_lowercase().into(),
            Self::Names => face.colour.into(),
            Self::Initials => face.colour[..1].to_uppercase(),
            Self::Emoji(shape) => emoji()?.1[shape].into(),
        })
    }

    /// Whether `word`, which is read as `value`, is the colour of `face`.
    fn means(self, face: &NetFace, value: char, word: &str) -> bool {
        let own = match self {
            Self::Names => {
                let word = Vec::from_iter(word.split_whitespace()).join(" ");
                let word = word.to_lowercase();
                let synonym = SYNONYMS.iter().find(|it| it.0 == word);
                return synonym.map_or(&*word, |it| it.1) == face.colour;
            }
            Self::Faces => return value == face.symbol,
            _ => self.of(face).and_then(|it| it.chars().next()),
        };
        own.is_some_and(|own| own.eq_ignore_ascii_case(&value))
    }
}

/// What a sheet's symbols mean.
#[derive(Clone)]
pub(super) struct SymbolSet {
    pub(super) spelling: Spelling,
    /// For each colour of the palette, the face that usually has it.
    pub(super) faces: Vec<u8>,
}

impl SymbolSet {
    pub(super) fn of_face_letters() -> Self {
        Self {
            spelling: Spelling::Faces,
            faces: (0..6).collect(),
        }
    }

    /// The alphabet that has all of `words`, which are read as `values`. Its other colours are
    /// added to them. Among five usual colours, any sixth stands for the last: black for white.
    pub(super) fn complete(net: &Net, values: &[char], words: &mut Vec<String>) -> Option<Self> {
        let alphabet = |spelling: Spelling, may_be_odd: bool| {
            let (mut faces, mut odd) = (Vec::with_capacity(net.faces.len()), None);
            for (&value, word) in values.iter().zip(&*words) {
                let mut meant = (0..).zip(&net.faces);
                let mut meant = meant
                    .by_ref()
                    .filter(|it| spelling.means(it.1, value, word));
                match meant.next() {
                    Some((face, _)) if !faces.contains(&face) && meant.next().is_none() => {
                        faces.push(face)
                    }
                    None if may_be_odd && odd.is_none() => odd = Some(faces.len()),
                    _ => return None,
                }
            }
            if let Some(place) = odd {
                faces.insert(place, (0..).find(|face| !faces.contains(face))?);
            }
            Some(Self { spelling, faces })
        };
        let with_one_odd = || {
            let mut colours = Spelling::ALL
                .into_iter()
                .filter(|it| !matches!(it, Spelling::Faces | Spelling::SmallFaces));
            colours.find_map(|it| alphabet(it, values.len() == 6 && net.faces.len() == 6))
        };
        let plain = Spelling::ALL.into_iter().find_map(|it| alphabet(it, false));
        let mut found = plain.or_else(with_one_odd)?;
        let is_small = words.iter().all(|word| !word.contains(char::is_uppercase));
        for (face, own) in (0..).zip(&net.faces) {
            if !found.faces.contains(&face) {
                let word = found.spelling.of(own).unwrap_or_else(|| "?".into());
                words.push(if is_small { word.to_lowercase() } else { word });
                found.faces.push(face);
            }
        }
        Some(found)
    }
}
