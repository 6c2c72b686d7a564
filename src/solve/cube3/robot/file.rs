//! Robot files: parts with positions, and actions, read into a graph of grips.

use std::collections::{BTreeMap, HashMap};
use std::fmt::Display;

use serde::Deserialize;
use toml::{Spanned, Value};

use super::hold::Hold;
use crate::solve::cube3::domino::Step;
use crate::text::{TomlReader, list, parse_toml, quote};
use crate::{Alg, Error, Face, Puzzle, Result};

const FORMAT: i64 = 1;
/// Times are whole numbers of ticks, this many to the file's unit, so that sums are exact.
pub(super) const TICKS: f64 = 1e6;
const LONGEST: f64 = 1e7;
/// These limits keep the making of a timetable to seconds.
pub(super) const MAX_GRIPS: usize = 256;
const MAX_LINKS: usize = 2048;
const MAX_PARTS: usize = 32;
const MAX_POSITIONS: usize = 64;

/// One thing that a robot can do. Its effect is a step and then a rotation, as the robot sees them.
#[derive(Debug)]
pub(super) struct Action {
    pub(super) name: String,
    pub(super) step: Step,
    pub(super) rotation: Hold,
    pub(super) ticks: u64,
}

/// A position for each part of the robot.
#[derive(Debug)]
pub(super) struct Grip {
    /// As a file would write it.
    pub(super) name: String,
    /// Each action that is possible in it, and the grip after that.
    pub(super) links: Vec<(u16, u16)>,
    pub(super) may_end: bool,
}

/// The grips that the robot can reach, with the one that it starts in first.
#[derive(Debug)]
pub(super) struct Machine {
    pub(super) actions: Vec<Action>,
    pub(super) grips: Vec<Grip>,
}

type PartSettings = BTreeMap<Spanned<String>, Spanned<Value>>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct RobotFile {
    #[serde(rename = "format")]
    _format: u32,
    #[serde(default)]
    grip: PartSettings,
    actions: Spanned<Vec<ActionText>>,
    #[serde(default)]
    end: PartSettings,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ActionText {
    name: Spanned<String>,
    time: Spanned<f64>,
    effect: Option<Spanned<String>>,
    #[serde(default)]
    from: PartSettings,
    #[serde(default)]
    to: PartSettings,
}

/// Some parts by number, each with a bit for some of its positions.
type Condition = Vec<(usize, u64)>;

fn meets(grip: &[u8], condition: &Condition) -> bool {
    (condition.iter()).all(|&(part, positions)| positions >> grip[part] & 1 == 1)
}

struct RobotReader<'a> {
    text: &'a str,
    /// Each part's name and positions.
    parts: Vec<(String, Vec<String>)>,
}

impl TomlReader for RobotReader<'_> {
    fn text(&self) -> &str {
        self.text
    }
}

impl RobotReader<'_> {
    /// One position or a list of them.
    fn positions(&self, value: &Spanned<Value>) -> Result<Vec<String>> {
        let items = match value.get_ref() {
            Value::Array(items) if !items.is_empty() => &items[..],
            other => std::slice::from_ref(other),
        };
        let name = |item: &Value| match item {
            Value::String(name) => Ok(name.clone()),
            Value::Integer(number) => Ok(number.to_string()),
            _ => Err(self.error(
                value.span(),
                "expected one or more positions, each a name in quotes or a whole number",
            )),
        };
        items.iter().map(name).collect()
    }

    fn add_part(&mut self, name: &Spanned<String>, value: &Spanned<Value>) -> Result<()> {
        let positions = self.positions(value)?;
        if positions.len() > MAX_POSITIONS || self.parts.len() == MAX_PARTS {
            let message = format!("the limit is {MAX_PARTS} parts of {MAX_POSITIONS} positions");
            return Err(self.error(name.span(), message));
        }
        if let Some(place) =
            (1..positions.len()).find(|&it| positions[..it].contains(&positions[it]))
        {
            let message = format!("the position {} is given twice", quote(&positions[place]));
            return Err(self.error(value.span(), message));
        }
        self.parts.push((name.get_ref().clone(), positions));
        Ok(())
    }

    fn condition(&self, settings: &PartSettings) -> Result<Condition> {
        let setting = |(key, value): (&Spanned<String>, &Spanned<Value>)| {
            let name = quote(key.get_ref());
            let Some(part) = self.parts.iter().position(|it| it.0 == *key.get_ref()) else {
                let known = match self.parts.is_empty() {
                    true => "none".into(),
                    false => list(self.parts.iter().map(|it| quote(&it.0))),
                };
                let message = format!("unknown part {name}; `[grip]` has {known}");
                return Err(self.error(key.span(), message));
            };
            let (known, mut bits) = (&self.parts[part].1, 0);
            for position in self.positions(value)? {
                let unknown = || {
                    let (position, known) =
                        (quote(&position), list(known.iter().map(|it| quote(it))));
                    let message = format!("{name} has no position {position}, only {known}");
                    self.error(value.span(), message)
                };
                bits |= 1
                    << known
                        .iter()
                        .position(|it| *it == position)
                        .ok_or_else(unknown)?;
            }
            Ok((part, bits))
        };
        settings.iter().map(setting).collect()
    }

    fn destination(&self, settings: &PartSettings) -> Result<Condition> {
        let condition = self.condition(settings)?;
        match (settings.values().zip(&condition)).find(|(_, (_, bits))| bits.count_ones() > 1) {
            Some((value, _)) => Err(self.error(value.span(), "`to` takes one position for a part")),
            None => Ok(condition),
        }
    }

    fn effect(&self, text: &Spanned<String>) -> Result<(Step, Hold)> {
        let fault = |cause: &dyn Display| {
            let message = format!("the effect {}: {cause}", quote(text.get_ref()));
            self.error(text.span(), message)
        };
        let moved =
            (text.get_ref().parse::<Alg>()).and_then(|it| Puzzle::cube().solved().apply(&it));
        let moved = moved.map_err(|error| fault(&error))?;
        let centres = &moved.arrangement.piece[Puzzle::CUBE_CENTRES..];
        let rotation = Hold::all().find(|hold| {
            let centre = |face| usize::from(centres[hold.symmetry().face(face) as usize]);
            (Face::ALL.iter()).all(|&face| centre(face) == Puzzle::CUBE_CENTRES + face as usize)
        });
        let cube = moved.to_cube();
        let step = (Step::cubes().iter()).position(|&step| Some(step) == cube);
        match step.zip(rotation) {
            Some((step, rotation)) => {
                Ok((rotation.inverse().seen(Step::from_index(step)), rotation))
            }
            None => Err(fault(
                &"it turns layers about more than one axis; make it several actions",
            )),
        }
    }

    fn action(&self, entry: &ActionText) -> Result<Action> {
        let (name, time) = (entry.name.get_ref(), *entry.time.get_ref());
        if name.is_empty() || name.contains(|c: char| c.is_whitespace() || c.is_control()) {
            let message = format!(
                "an action's name must be one word, and {} is not",
                quote(name)
            );
            return Err(self.error(entry.name.span(), message));
        }
        if time != 0.0 && !(1.0 / TICKS..=LONGEST).contains(&time) {
            let message = format!("the time of {} must be 0, or from 1e-6 to 1e7", quote(name));
            return Err(self.error(entry.time.span(), message));
        }
        let effect = entry.effect.as_ref().map(|it| self.effect(it));
        let (step, rotation) = effect.transpose()?.unwrap_or_default();
        Ok(Action {
            name: name.clone(),
            step,
            rotation,
            ticks: (time * TICKS).round() as u64,
        })
    }

    fn grip_name(&self, grip: &[u8]) -> String {
        let setting = |((part, positions), &at): (&(String, Vec<String>), &u8)| {
            format!("{} at {}", quote(part), quote(&positions[usize::from(at)]))
        };
        match grip {
            [] => "its one grip".into(),
            _ => format!(
                "the grip with {}",
                list(self.parts.iter().zip(grip).map(setting))
            ),
        }
    }

    /// Follows the actions from the start, breadth first.
    fn grips(&self, file: &RobotFile) -> Result<Vec<Grip>> {
        let entries = file.actions.get_ref();
        let rule = |it: &ActionText| Ok((self.condition(&it.from)?, self.destination(&it.to)?));
        let rules = entries.iter().map(rule).collect::<Result<Vec<_>>>()?;
        let end = self.condition(&file.end)?;
        let (mut found, mut grips) = (vec![vec![0; self.parts.len()]], Vec::<Grip>::new());
        let mut count = 0;
        while let Some(grip) = found.get(grips.len()).cloned() {
            let (name, mut links, mut names) = (self.grip_name(&grip), Vec::new(), HashMap::new());
            for (action, (_, to)) in (0..).zip(&rules).filter(|(_, it)| meets(&grip, &it.0)) {
                let word = &entries[usize::from(action)].name;
                if names.insert(word.get_ref(), action).is_some() {
                    let message =
                        format!("two actions are named {} in {name}", quote(word.get_ref()));
                    return Err(self.error(word.span(), message));
                }
                let mut next = grip.clone();
                for &(part, position) in to {
                    next[part] = position.trailing_zeros() as u8;
                }
                let number = found.iter().position(|it| *it == next).unwrap_or_else(|| {
                    found.push(next);
                    found.len() - 1
                });
                links.push((action, number as u16));
                count += 1;
                if found.len() > MAX_GRIPS || count > MAX_LINKS {
                    return Err(self.too_large(file));
                }
            }
            grips.push(Grip {
                may_end: meets(&grip, &end),
                name,
                links,
            });
        }
        Ok(grips)
    }

    fn too_large(&self, file: &RobotFile) -> Error {
        let message = format!(
            "the robot is past the limit of {MAX_GRIPS} grips, with {MAX_LINKS} actions between them"
        );
        self.error(file.actions.span(), message)
    }
}

impl Machine {
    pub(super) fn read(text: &str) -> Result<Self> {
        let file: RobotFile = parse_toml(text, FORMAT)?;
        let parts = Vec::new();
        let mut reader = RobotReader { text, parts };
        for (name, positions) in &file.grip {
            reader.add_part(name, positions)?;
        }
        let entries = file.actions.get_ref();
        if entries.len() > MAX_LINKS {
            return Err(reader.too_large(&file));
        }
        Ok(Self {
            actions: (entries.iter().map(|it| reader.action(it))).collect::<Result<_>>()?,
            grips: reader.grips(&file)?,
        })
    }
}
