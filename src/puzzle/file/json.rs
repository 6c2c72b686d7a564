//! Puzzles as JSON: generators as arrays, and the KPuzzle definitions of cubing.js.

use std::sync::Arc;

use serde::de::{IgnoredAny, MapAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::{Map, Value, json};

use super::{add_move, bad, check_points, tws};
use crate::puzzle::{Definition, Layers, Mask, MoveDef, Orbit, Origin, Transform};
use crate::text::{is_blank, quote};
use crate::{Puzzle, Result};

pub(super) fn looks_like(text: &str) -> bool {
    text.trim_start_matches(is_blank).starts_with('{')
}

/// A list of whole numbers below `bound`, which has `count` of them if that is known.
fn numbers(list: &Value, count: Option<usize>, bound: usize) -> Result<Vec<usize>> {
    let items = list
        .as_array()
        .ok_or_else(|| bad("expected a list of numbers"))?;
    if let Some(count) = count.filter(|&count| count != items.len()) {
        return Err(bad(format!(
            "expected {count} numbers, found {}",
            items.len()
        )));
    }
    let number = |(index, item): (usize, &Value)| match item.as_f64() {
        Some(number) if number.fract() == 0.0 && (0.0..bound as f64).contains(&number) => {
            Ok(number as usize)
        }
        _ => Err(bad(format!(
            "index {index}: expected a whole number from 0 to {}, found {}",
            bound - 1,
            quote(&item.to_string())
        ))),
    };
    items.iter().enumerate().map(number).collect()
}

fn permutation(list: &Value, count: usize) -> Result<Vec<usize>> {
    let (numbers, mut places) = (numbers(list, Some(count), count)?, vec![None; count]);
    for (index, &number) in numbers.iter().enumerate() {
        if let Some(first) = places[number].replace(index) {
            return Err(bad(format!(
                "index {index}: {number} is at index {first} already"
            )));
        }
    }
    Ok(numbers)
}

/// The moves under `key`, each made by `transform`.
fn moves(
    (file, key): (&Value, &str),
    orbits: &[Orbit],
    layers: impl Fn(&str) -> Layers,
    transform: impl Fn(&Value) -> Result<Transform>,
) -> Result<Vec<MoveDef>> {
    let named = file[key].as_object().filter(|it| !it.is_empty());
    let named = named.ok_or_else(|| {
        bad(format!(
            "`{key}` must be an object with a key for each move"
        ))
    })?;
    let mut moves = Vec::new();
    for (name, value) in named {
        let within = |error: crate::Error| error.within(format_args!("the move {}", quote(name)));
        if name.is_empty() || name.trim_matches(is_blank) != name || name.contains(char::is_control)
        {
            return Err(within(bad(
                "a name is one line of text, with no space at either end",
            )));
        }

        if name.starts_with('#')
            || name.starts_with("//")
            || name.contains(is_blank)
                && name
                    .split(is_blank)
                    .all(|it| named.contains_key(it.trim_end_matches('\'')))
        {
            return Err(within(bad(
                "this name would be read as a comment or as other moves",
            )));
        }
        add_move(
            &mut moves,
            orbits,
            name,
            transform(value).map_err(within)?,
            layers(name),
        )?;
    }
    Ok(moves)
}

/// A puzzle in which pieces of one orbit look alike if they have one label.
fn define(
    name: &str,
    orbits: &[Orbit],
    solved: &[(u32, u8)],
    mut mask: Mask,
    moves: Vec<MoveDef>,
) -> Puzzle {
    for orbit in orbits {
        for slot in orbit.slots.clone() {
            let twin = orbit
                .slots
                .clone()
                .find(|&it| solved[it].0 == solved[slot].0);
            mask.class[slot] = twin.unwrap_or(slot) as u16;
        }
    }
    let definition = Definition {
        name: name.into(),
        orbits: orbits.into(),
        moves,
        mask: Arc::new(mask),
    };
    Puzzle::with_origin(definition, Origin::Sets(solved.into()))
}

const MAX_VALUE: usize = 1 << 16;

fn generated(name: &str, file: &Value) -> Result<Puzzle> {
    let first = file["generators"]
        .as_object()
        .and_then(|it| it.values().next());
    let list = file["solved"]
        .as_array()
        .or(first.and_then(Value::as_array));
    if list.is_some_and(Vec::is_empty) {
        return Err(bad("the arrays are empty"));
    }
    let count = list.map_or(1, Vec::len);
    let mut arrays = file["generators"]
        .as_object()
        .into_iter()
        .flat_map(Map::values);
    let length = first.and_then(Value::as_array).map_or(count, Vec::len);
    if length != count && arrays.all(|it| it.as_array().is_some_and(|it| it.len() == length)) {
        return Err(bad(format!(
            "`solved` has length {count}, and the generators have {length}"
        )));
    }
    check_points(count)?;
    let values = match &file["solved"] {
        Value::Null => (0..count).collect(),
        list => numbers(list, Some(count), MAX_VALUE).map_err(|error| error.within("`solved`"))?,
    };
    let orbits = [Orbit {
        name: "SLOTS".into(),
        slots: 0..count,
        orientations: 1,
    }];
    let moves = moves(
        (file, "generators"),
        &orbits,
        |_| Layers::Face,
        |list| {
            Ok(Transform {
                piece: permutation(list, count)?
                    .into_iter()
                    .map(|it| it as u16)
                    .collect(),
                twist: vec![0; count],
            })
        },
    )?;
    let solved: Vec<_> = values.into_iter().map(|it| (it as u32 + 1, 0)).collect();
    Ok(define(name, &orbits, &solved, Mask::exact(&orbits), moves))
}

fn orbits(file: &Value) -> Result<Vec<Orbit>> {
    let (mut orbits, mut points) = (Vec::<Orbit>::new(), 0);
    for (index, own) in file["orbits"].as_array().into_iter().flatten().enumerate() {
        let (name, size, ways) = (
            &own["orbitName"],
            &own["numPieces"],
            &own["numOrientations"],
        );
        let (Some(name), Some(size @ 1..), Some(ways @ 1..=127)) =
            (name.as_str(), size.as_u64(), ways.as_u64())
        else {
            return Err(bad(format!(
                "`orbits`, index {index}: expected `orbitName`, `numPieces` from 1 and `numOrientations` from 1 to 127"
            )));
        };
        if orbits.iter().any(|orbit| orbit.name == name) {
            return Err(bad(format!(
                "`orbits`, index {index}: there is already an orbit {}",
                quote(name)
            )));
        }
        points += size.min(u32::MAX.into()) * ways;
        check_points(points.min(u32::MAX.into()) as usize)?;
        let start = orbits.last().map_or(0, |orbit| orbit.slots.end);
        orbits.push(Orbit {
            name: name.into(),
            slots: start..start + size as usize,
            orientations: ways as u8,
        });
    }
    match orbits.is_empty() {
        true => Err(bad(
            "expected `generators`, or a KPuzzle's list of `orbits`",
        )),
        false => Ok(orbits),
    }
}

/// An orbit that is left out stays as it is, so a mistyped name would make another puzzle.
fn check_orbit_names(data: &Value, orbits: &[Orbit]) -> Result<()> {
    let mut names = data.as_object().into_iter().flat_map(Map::keys);
    match names.find(|&name| orbits.iter().all(|orbit| orbit.name != *name)) {
        Some(name) => Err(bad(format!("{} is none of the `orbits`", quote(name)))),
        None => Ok(()),
    }
}

/// An orbit's list under `key`, or zeros if there is none.
fn row(data: &Value, orbit: &Orbit, key: &str, bound: usize) -> Result<Vec<usize>> {
    let (list, count) = (&data[&orbit.name][key], orbit.slots.len());
    let row = match key {
        "permutation" | "pieces" if data[&orbit.name].is_null() => Ok((0..count).collect()),
        "permutation" => permutation(list, count),
        "orientationDelta" if list.is_array() => {
            let turned = |it: &Value| {
                it.as_i64()
                    .map_or_else(|| it.clone(), |it| it.rem_euclid(bound as i64).into())
            };
            numbers(
                &list.as_array().into_iter().flatten().map(turned).collect(),
                Some(count),
                bound,
            )
        }
        _ if list.is_null() && key != "pieces" => Ok(vec![0; count]),
        _ => numbers(list, Some(count), bound),
    };
    row.map_err(|error| error.within(format_args!("{}, `{key}`", quote(&orbit.name))))
}

fn kpuzzle(name: &str, file: &Value, notes: &mut Vec<String>) -> Result<Puzzle> {
    let orbits = orbits(file)?;
    check_orbit_names(&file["defaultPattern"], &orbits)
        .map_err(|it| it.within("`defaultPattern`"))?;
    let (mut solved, mut mask) = (Vec::new(), Mask::exact(&orbits));
    for orbit in &orbits {
        let ways = usize::from(orbit.orientations);
        let row = |key, bound| {
            row(&file["defaultPattern"], orbit, key, bound)
                .map_err(|it| it.within("`defaultPattern`"))
        };
        let pieces = row("pieces", MAX_VALUE)?
            .into_iter()
            .zip(row("orientation", ways)?);
        solved.extend(pieces.map(|(label, twist)| (label as u32 + 1, twist as u8)));
        for (slot, modulus) in orbit.slots.clone().zip(row("orientationMod", ways + 1)?) {
            mask.modulus[slot] = crate::puzzle::gcd(ways as u64, modulus as u64) as u8;
        }
    }
    let layers = |name: &str| {
        if tws::is_rotation(name) {
            Layers::Rotation
        } else {
            Layers::Face
        }
    };
    let mut moves = moves((file, "moves"), &orbits, layers, |data| {
        check_orbit_names(data, &orbits)?;
        let mut out = Transform::identity(solved.len());
        for orbit in &orbits {
            let twists = row(data, orbit, "orientationDelta", orbit.orientations.into())?;
            let arrivals = row(data, orbit, "permutation", 0)?.into_iter().zip(twists);
            for (slot, (from, twist)) in orbit.slots.clone().zip(arrivals) {
                let piece = orbit.slots.start + from;
                out.piece[slot] = piece as u16;
                out.twist[slot] =
                    tws::corrected(twist as u8, solved[piece].1, solved[slot].1, orbit);
            }
        }
        Ok(out)
    })?;
    let mut derived = Vec::from_iter(file["derivedMoves"].as_object().into_iter().flatten());
    loop {
        let (puzzle, count) = (
            define(name, &orbits, &solved, mask.clone(), moves.clone()),
            derived.len(),
        );
        derived.retain(|&(name, alg)| {
            let alg = alg.as_str().and_then(|it| puzzle.parse_alg(it).ok());
            let turns = alg.iter().flat_map(|it| it.moves()).flatten();
            let is_rotated = { turns }.any(|it| tws::is_rotation(it.name()));
            let transform = alg.and_then(|it| puzzle.alg_transform(&it).ok());
            let added =
                transform.and_then(|it| add_move(&mut moves, &orbits, name, it, layers(name)).ok());
            // A face that the file makes by rotating another is a move like any other.
            let is_face = is_rotated && !name.contains(char::is_lowercase);
            added.map(|def| def.standard = is_face).is_none()
        });
        if derived.len() == count {
            let unread = |it: &(&String, _)| {
                format!(
                    "{} of `derivedMoves` cannot be read, and is left out",
                    quote(it.0)
                )
            };
            notes.extend(
                derived
                    .iter()
                    .take(3)
                    .map(unread)
                    .chain(tws::rotation_note(&puzzle)),
            );
            return match puzzle.moves().iter().any(|def| def.standard) {
                true => Ok(puzzle),
                false => Err(bad("the file has no move but rotations")),
            };
        }
    }
}

#[derive(Deserialize)]
struct Names {
    generators: Option<Keys>,
}

/// A key that an object has twice, which a [`Value`] would lose.
struct Keys(Option<String>);

impl<'de> Deserialize<'de> for Keys {
    fn deserialize<D: Deserializer<'de>>(from: D) -> std::result::Result<Self, D::Error> {
        from.deserialize_map(Self(None))
    }
}

impl<'de> Visitor<'de> for Keys {
    type Value = Self;

    fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> std::result::Result<Self, A::Error> {
        let mut seen = std::collections::HashSet::new();
        while let Some((key, IgnoredAny)) = map.next_entry::<String, _>()? {
            self.0 = self.0.or(seen.replace(key));
        }
        Ok(self)
    }
}

pub(super) fn parse(name: &str, text: &str, notes: &mut Vec<String>) -> Result<Puzzle> {
    let file = serde_json::from_str::<Value>(text.trim_matches(is_blank));
    let file = file.map_err(|error| bad(format!("malformed JSON: {error}")))?;
    if let Ok(Names {
        generators: Some(Keys(Some(twice))),
    }) = serde_json::from_str(text.trim_matches(is_blank))
    {
        return Err(bad(format!("there is already a move {}", quote(&twice))));
    }
    match file["generators"].is_null() {
        true => kpuzzle(name, &file, notes),
        false => generated(name, &file),
    }
}

impl Puzzle {
    /// A puzzle whose moves are named arrays: `g` takes the array `a` to `[a[i] for i in g]`. Equal
    /// numbers in `solved` look alike, and without it all differ.
    ///
    /// ```
    /// use turnwise::{Group, Puzzle};
    ///
    /// let puzzle = Puzzle::from_generators("lrx", &[("L", [1, 2, 3, 0]), ("X", [1, 0, 2, 3])], None)?;
    /// assert_eq!(Group::new(&puzzle).order()?, "24");
    /// assert_eq!(puzzle.parse_position("[1, 2, 3, 0]")?, puzzle.parse_position("L")?);
    /// # Ok::<(), turnwise::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If a generator is no permutation of the right length, with the index at fault.
    pub fn from_generators(
        name: &str,
        generators: &[(impl AsRef<str>, impl AsRef<[usize]>)],
        solved: Option<&[usize]>,
    ) -> Result<Self> {
        let mut named = Map::new();
        for (name, array) in generators {
            if named
                .insert(name.as_ref().into(), array.as_ref().into())
                .is_some()
            {
                return Err(bad(format!(
                    "there is already a move {}",
                    quote(name.as_ref())
                )));
            }
        }
        Self::parse(
            name,
            &json!({"generators": named, "solved": solved}).to_string(),
        )
    }

    /// Whether its file is JSON, whose users write positions as arrays.
    pub(crate) fn is_from_arrays(&self) -> bool {
        self.source().is_some_and(looks_like)
    }
}
