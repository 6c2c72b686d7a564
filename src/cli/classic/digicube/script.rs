//! Reading elements from a script, or from one typed line.

use std::ops::Range;

use super::operation::Operation;
use super::options::Options;
use super::{Flow, Stop, files};
use crate::notation::digicube::{DigicubeModel, MAX_CYCLES, next_word, number};

const LOOP_BYTES: usize = 2000;

/// The most moves and turns on a typed line.
const LINE_STEPS: usize = 30;

/// How much of the text before an error is shown with it.
const CONTEXT: usize = 24;

/// An operation and where it is written.
pub(super) type Placed = (Operation, Range<usize>);

pub(super) enum Element {
    Single(Placed),
    Loop(u32, Vec<Placed>),
}

/// Text that is read an element at a time, since an element may change how the next is read.
pub(super) struct Script {
    text: String,
    /// The file's name, or `None` for a typed line.
    name: Option<String>,
    start: usize,
    /// The last word read.
    word: Range<usize>,
}

impl Script {
    /// The script in the input file that the options choose.
    pub(super) fn open(options: &Options) -> Flow<Self> {
        let text = files::read(&options.input, "input")?;
        let find =
            |label| files::after_label(&text, label).ok_or(format!("Label #{label} not found"));
        let start = options.label.map_or(Ok(0), find)?;
        Ok(Self {
            text,
            name: Some(options.input.clone()),
            start,
            word: start..start,
        })
    }

    pub(super) fn typed(line: String) -> Self {
        Self {
            text: line,
            name: None,
            start: 0,
            word: 0..0,
        }
    }

    pub(super) fn rewind(&mut self) {
        self.word = self.start..self.start;
    }

    /// `message`, with the element at `span` and a little of what comes before it.
    pub(super) fn blame(&self, message: &str, span: &Range<usize>) -> Stop {
        let before = &self.text[..span.start];
        let line = before.rsplit('\n').next().unwrap_or(before);
        let (dots, from) = line
            .char_indices()
            .nth_back(CONTEXT)
            .map_or(("", 0), |cut| ("...", cut.0));
        let shown = line[from..]
            .chars()
            .chain(self.text[span.clone()].chars().take(CONTEXT));
        let shown: String = shown
            .map(|c| if c.is_control() { ' ' } else { c })
            .collect();
        let place = match &self.name {
            Some(name) => format!("{name}, line {}", before.matches('\n').count() + 1),
            None => "at".into(),
        };
        Stop::Message(format!("{message}\n  {place}: {dots}{}", shown.trim()))
    }

    fn fault(&self, message: &str) -> Stop {
        self.blame(message, &self.word)
    }

    /// The next word that is not on a comment line.
    fn word(&mut self) -> Option<&str> {
        let mut from = self.word.end;
        loop {
            let span = next_word(&self.text, from)?;
            let (before, rest) = self.text.split_at(span.start);
            if !(rest.starts_with('*') && (before.is_empty() || before.ends_with('\n'))) {
                self.word = span.clone();
                return Some(&self.text[span]);
            }
            from = span.start + rest.find('\n')?;
        }
    }

    /// The next element, or `None` at the end.
    pub(super) fn next(&mut self, model: DigicubeModel) -> Flow<Option<Element>> {
        let mut operation = match self.word() {
            None => return Ok(None),
            Some("[") => return self.read_loop().map(Some),
            Some(_) => self.operation()?,
        };
        if let Operation::Paint(_, side, colours) = &mut operation.0 {
            if side.is_some_and(|side| side > model.sides()) {
                return Err(self.fault("Invalid for current model"));
            }
            if side.is_none() && self.name.is_none() {
                return Err(self.fault("Invalid operation"));
            }
            for _ in 0..side.map_or(model.digits(), |_| model.per_side()) {
                colours.push(self.colour(model)?);
            }
        }
        Ok(Some(Element::Single(operation)))
    }

    /// The last word as an operation.
    fn operation(&self) -> Flow<Placed> {
        let operation = match &self.text[self.word.clone()] {
            "[" | "]" => Err("Misplaced \"[\" or \"]\""),
            word if self.name.is_none() && word.contains('"') => Err("Invalid operation"),
            word => Operation::parse(word),
        };
        Ok((
            operation.map_err(|message| self.fault(message))?,
            self.word.clone(),
        ))
    }

    fn colour(&mut self, model: DigicubeModel) -> Flow<u8> {
        let is_file = self.name.is_some();
        let colour = match self.word() {
            Some(word @ ("1" | "2" | "3" | "4" | "5" | "6" | "9")) => {
                model.admit(word).map(|()| word.as_bytes()[0] - b'0')
            }
            Some(_) => Err("Invalid data"),
            None if is_file => Err("Unexpected end of input file"),
            None => Err("Incomplete operation"),
        };
        colour.map_err(|message| self.fault(message))
    }

    fn read_loop(&mut self) -> Flow<Element> {
        let opening = self.word.clone();
        let count = self.word().and_then(|word| number(word, MAX_CYCLES));
        let count = count.ok_or_else(|| self.fault("Invalid repeat count"))?;
        let (mut body, mut bytes) = (Vec::new(), 0);
        loop {
            match self.word() {
                None => return Err(self.blame("Missing \"]\"", &opening)),
                Some("]") => return Ok(Element::Loop(count, body)),
                Some(_) => {}
            }
            let operation = self.operation()?;
            let size = operation.0.bytes_in_loop();
            bytes += size.ok_or_else(|| self.fault("Operation invalid in loop"))?;
            if bytes > LOOP_BYTES && self.name.is_some() {
                return Err(self.fault("Loop limit exceeded"));
            }
            body.push(operation);
        }
    }

    /// A whole typed line, checked: one operation, some moves and turns, or one loop of those.
    pub(super) fn read_line(&mut self, model: DigicubeModel) -> Flow<Vec<Element>> {
        let is_step =
            |element: &Element| matches!(element, Element::Single((Operation::Step(_), _)));
        let (mut elements, mut steps) = (Vec::new(), 0);
        while let Some(element) = self.next(model)? {
            if elements
                .first()
                .is_some_and(|first| !is_step(first) || !is_step(&element))
            {
                return Err(self.fault("Invalid data"));
            }
            let moves = match &element {
                Element::Loop(_, body) => body.as_slice(),
                Element::Single(step) if is_step(&element) => std::slice::from_ref(step),
                Element::Single(_) => &[],
            };
            for (operation, span) in moves {
                steps += 1;
                let message = match operation {
                    Operation::Step(step) if step.side > model.sides() => {
                        "Invalid for current model"
                    }
                    Operation::Step(_) if steps > LINE_STEPS => "Too many moves/turns",
                    Operation::Step(_) => continue,
                    _ => "Operation invalid in loop",
                };
                return Err(self.blame(message, span));
            }
            elements.push(element);
        }
        Ok(elements)
    }
}
