//! The names of faces, written before their stickers: `U: …`, `"front": […]`, or a bare `U`.

use std::ops::Range;

use super::likeness::Size;
use super::written::{MAX_SYMBOLS, characters};
use crate::puzzle::Net;

const FACE_WORDS: [(&str, &str); 9] = [
    ("up", "U"),
    ("top", "U"),
    ("upper", "U"),
    ("right", "R"),
    ("front", "F"),
    ("down", "D"),
    ("bottom", "D"),
    ("left", "L"),
    ("back", "B"),
];

pub(super) struct Label {
    pub(super) face: usize,
    pub(super) span: Range<usize>,
    /// Which of the text's symbols follow it.
    pub(super) symbols: Range<usize>,
}

/// The face that `word` names: `F` or `front`.
pub(super) fn face_named(word: &str, net: &Net) -> Option<usize> {
    let long = FACE_WORDS.iter().find(|it| it.0.eq_ignore_ascii_case(word));
    let name = long.map_or(word, |long| long.1);
    (net.faces.iter()).position(|face| face.name.eq_ignore_ascii_case(name))
}

/// Takes the labels out of `words`, if the text has any. Their `symbols` are left empty.
pub(super) fn take(text: &str, words: &mut Vec<Range<usize>>, net: &Net) -> Vec<Label> {
    let all = LabelWords {
        text,
        spans: words,
        net,
    };
    let found = match words.len() {
        6..=MAX_SYMBOLS if all.face_or_colour(0).is_some() => all.marked().or_else(|| all.bare()),
        _ => None,
    };
    let label = |(taken, found): (usize, PossibleLabel)| Label {
        face: found.face,
        span: words.remove(found.word - taken),
        symbols: 0..0,
    };
    found.into_iter().flatten().enumerate().map(label).collect()
}

/// The faces that `text` gives, if it is nothing but labelled faces. It finds one or two, which are
/// too few for [`take`] to tell from a conjugate.
pub(crate) fn labelled_faces(text: &str, net: &Net) -> Option<Vec<&'static str>> {
    let parts: Vec<&str> = text.splitn(net.faces.len() + 1, [':', '=']).collect();
    let (each, mut faces) = (Size::of(net).each, Vec::new());
    for (index, part) in parts.iter().enumerate() {
        let words = part.split(|c: char| !c.is_alphanumeric());
        let mut words: Vec<&str> = words.filter(|word| !word.is_empty()).collect();
        if index + 1 < parts.len() {
            faces.push(net.faces[face_named(words.pop()?, net)?].name);
        }
        // One label before spaced letters is more likely the name of an alg.
        let fits = match words[..] {
            _ if index == 0 => words.is_empty(),
            [run] => run.chars().count() == each,
            _ => parts.len() > 2 && [words.len(), words.concat().len()].contains(&each),
        };
        fits.then_some(())?;
    }
    Some(faces).filter(|faces| (1..net.faces.len()).contains(&faces.len()))
}

/// A word that may be a label.
#[derive(Clone, Copy)]
struct PossibleLabel {
    word: usize,
    face: usize,
}

struct LabelWords<'a> {
    text: &'a str,
    spans: &'a [Range<usize>],
    net: &'a Net,
}

impl LabelWords<'_> {
    fn gap_after(&self, word: usize) -> &str {
        let next = self.spans.get(word + 1);
        &self.text[self.spans[word].end..next.map_or(self.text.len(), |next| next.start)]
    }

    fn face(&self, word: usize) -> Option<PossibleLabel> {
        let face = face_named(&self.text[self.spans[word].clone()], self.net)?;
        Some(PossibleLabel { word, face })
    }

    fn face_or_colour(&self, word: usize) -> Option<PossibleLabel> {
        let name = &self.text[self.spans[word].clone()];
        let face = (self.net.faces.iter()).position(|it| it.colour.eq_ignore_ascii_case(name));
        (face.map(|face| PossibleLabel { word, face })).or_else(|| self.face(word))
    }

    /// The stickers in these words, if a word is one and if a character is one.
    fn counts(&self, words: Range<usize>) -> [usize; 2] {
        let spans = self.spans[words].iter();
        let letters = spans
            .clone()
            .flat_map(|span| characters(self.text, span.clone()));
        [spans.len(), letters.count()]
    }

    /// The stickers that most of the labels are followed by, if that is a face of some puzzle.
    fn face_size(&self, labels: &[PossibleLabel]) -> Option<usize> {
        if !(3..=2 * self.net.faces.len()).contains(&labels.len()) || labels[0].word > 0 {
            return None;
        }
        let ends = labels[1..]
            .iter()
            .map(|label| label.word)
            .chain([self.spans.len()]);
        let counts: Vec<[usize; 2]> = (labels.iter().zip(ends))
            .map(|(label, end)| self.counts(label.word + 1..end))
            .collect();
        let is_usual = |each: &usize| {
            2 * counts.iter().filter(|counts| counts.contains(each)).count() > labels.len()
        };
        let sizes = [Size::of(self.net)].into_iter().chain(Size::ALL);
        sizes.map(|size| size.each).find(is_usual)
    }

    /// Labels that a colon or an equals sign follows.
    fn marked(&self) -> Option<Vec<PossibleLabel>> {
        let labels: Vec<_> = (0..self.spans.len())
            .filter(|&word| self.gap_after(word).contains([':', '=']))
            .filter_map(|word| self.face_or_colour(word))
            .collect();
        self.face_size(&labels).map(|_| labels)
    }

    /// Labels that are the only words to name faces, or that start evenly spaced lines.
    fn bare(&self) -> Option<Vec<PossibleLabel>> {
        let (all, size) = (0..self.spans.len(), Size::of(self.net));
        let line_starts: Vec<usize> = (all.clone())
            .filter(|&word| word == 0 || self.gap_after(word - 1).contains('\n'))
            .collect();
        let stride = line_starts.len().div_ceil(size.faces);
        let choices: [Vec<PossibleLabel>; 2] = [
            all.clone().filter_map(|word| self.face(word)).collect(),
            (line_starts
                .into_iter()
                .step_by(stride)
                .filter_map(|word| self.face(word)))
            .collect(),
        ];
        choices.into_iter().find(|labels| {
            let once = |label: &PossibleLabel| {
                labels.iter().filter(|it| it.face == label.face).count() == 1
            };
            self.face_size(labels).is_some_and(|each| {
                // If the count is right with them, they are stickers.
                let is_whole = |other: &Size| {
                    (each != size.each || *other == size)
                        && self.counts(all.clone()).contains(&other.stickers())
                };
                labels.iter().all(once) && !Size::ALL.iter().any(is_whole)
            })
        })
    }
}
