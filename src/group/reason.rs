//! Why some moves cannot take a start to a goal: the law that is broken, where a simple one is.

use super::Group;
use super::perm::{self, Orbits, Perm};
use super::subgroup::GroupMove;
use crate::puzzle::{Mask, Orbit, Transform};
use crate::text::list;
use crate::{Error, ErrorKind};

/// Whether a goal can be reached, and if not, why.
pub(crate) type Verdict<T = ()> = Result<T, Refusal>;

/// Why a goal cannot be reached.
#[derive(Clone, Debug)]
pub(crate) struct Refusal {
    pub(crate) reason: String,
    /// False if it rests on random trials, as the reason then says.
    pub(crate) proven: bool,
    /// Whether some piece cannot even get to its place.
    far: bool,
}

impl Refusal {
    pub(super) fn by_law(reason: String) -> Self {
        Self {
            reason,
            proven: true,
            far: false,
        }
    }

    /// The refusal of two goals. The one that is nearest to possible has the reason worth giving.
    pub(super) fn and(self, other: Self) -> Self {
        std::cmp::min_by_key(self, other, |it| (it.proven, it.far))
    }

    /// The error for a position that cannot be solved.
    pub(crate) fn unsolvable(&self) -> Error {
        let surely = if self.proven { "" } else { "probably " };
        let message = format!("this position {surely}cannot be solved: {}", self.reason);
        Error::new(ErrorKind::NotInGroup, message)
    }

    /// The error for a goal that cannot be reached.
    pub(super) fn unreachable(self) -> Error {
        Error::new(ErrorKind::Unreachable, self.reason)
    }
}

/// `R and U never`, or the like.
fn never(group: &Group) -> String {
    match &group.moves[..] {
        [only] => format!("turns of {} never", only.name()),
        few @ [_, ..] if few.len() <= 5 => {
            format!("{} never", list(few.iter().map(GroupMove::name)))
        }
        _ => "the moves never".into(),
    }
}

/// A slot's name or, where a position is an array with a value for each slot, its index from 0.
fn place(group: &Group, slot: usize) -> String {
    match group.puzzle.orbits() {
        [only] if only.orientations == 1 && group.puzzle.is_from_arrays() => {
            format!("index {slot}")
        }
        _ => group.puzzle.slot_name(slot),
    }
}

fn verb(orbit: &Orbit) -> &'static str {
    if orbit.orientations == 2 {
        "flip"
    } else {
        "twist"
    }
}

/// A piece that is not among the slots it has to get to, or is wrong in a slot that never moves.
fn misplaced(group: &Group, mask: &Mask, start: &Transform, goal: &Transform) -> Option<String> {
    let class = |of: &Transform, slot: usize| mask.class[usize::from(of.piece[slot])];
    let orbits = group.slot_orbits.names();
    for slot in (0..orbits.len()).filter(|&slot| !group.touched[slot]) {
        let modulus = mask.modulus[usize::from(start.piece[slot])];
        if class(start, slot) != class(goal, slot)
            || start.twist[slot] % modulus != goal.twist[slot] % modulus
        {
            let name = place(group, slot);
            return Some(format!("{} move the piece at {name}", never(group)));
        }
    }
    let sorted = |of: &Transform| {
        let slots = (0..orbits.len()).filter(|&slot| class(start, slot) != class(goal, slot));
        let mut keys: Vec<_> = slots.map(|it| (orbits[it], class(of, it), it)).collect();
        keys.sort_unstable();
        keys
    };
    let (have, want) = (sorted(start), sorted(goal));
    let count = |keys: &[(u16, u16, usize)], (orbit, class, _): (u16, u16, usize)| {
        keys.partition_point(|key| (key.0, key.1) <= (orbit, class))
            - keys.partition_point(|key| (key.0, key.1) < (orbit, class))
    };
    if (have.iter().zip(&want)).all(|(a, b)| (a.0, a.1) == (b.0, b.1)) {
        return None;
    }
    let stray = have
        .iter()
        .find(|&&it| count(&have, it) > count(&want, it))?;
    let name = place(group, stray.2);
    Some(format!(
        "{} take the piece at {name} to where it belongs",
        never(group)
    ))
}

/// A piece that cannot arrive with the right twist in any slot where it may go.
fn misturned(group: &Group, mask: &Mask, start: &Transform, goal: &Transform) -> Option<String> {
    let slots = 0..group.puzzle.slots();
    let action = group.whole_action();
    let mut orbits = Orbits::new(action.points());
    for own in group.moves.iter() {
        orbits.add(&action.perm(&own.transform));
    }
    let orbit = |slot, twist| action.point(slot, twist).map(|point| orbits.name(point));
    let stuck = slots.clone().find(|&slot| {
        let (piece, own) = (usize::from(start.piece[slot]), group.orbit_of(slot));
        let modulus = mask.modulus[piece];
        !own.slots.clone().any(|home| {
            let twists = (goal.twist[home] % modulus..own.orientations).step_by(modulus.into());
            mask.class[usize::from(goal.piece[home])] == mask.class[piece] && { twists }
                .any(|twist| orbit(home, twist) == orbit(slot, start.twist[slot]))
        })
    })?;
    let (orbit, name) = (group.orbit_of(stuck), place(group, stuck));
    Some(format!(
        "{} {} any of the {} in place, and the one at {name} needs it",
        never(group),
        verb(orbit),
        orbit.name.to_lowercase(),
    ))
}

fn twist_sum(group: &Group, mask: &Mask, start: &Transform, goal: &Transform) -> Option<String> {
    let orbit = group.puzzle.orbits().iter().find(|orbit| {
        let sum = |of: &Transform| {
            let twists = of.twist[orbit.slots.clone()].iter();
            twists.map(|&it| usize::from(it)).sum::<usize>() % usize::from(orbit.orientations)
        };
        (mask.modulus[orbit.slots.clone()].iter()).all(|&it| it == orbit.orientations)
            && group.moves.iter().all(|it| sum(&it.transform) == 0)
            && sum(start) != sum(goal)
    })?;
    let (verb, name) = (verb(orbit), orbit.name.to_lowercase());
    Some(format!(
        "the {verb}s of the {name} do not add up: {} {verb} one alone",
        never(group)
    ))
}

/// Looks for a set of orbits in which every move makes an even number of swaps and the task does not.
fn parity(group: &Group, mask: &Mask, start: &Transform, goal: &Transform) -> Option<String> {
    let odd = |of: &Transform, orbit: &Orbit| {
        let pieces = of.piece[orbit.slots.clone()].iter();
        perm::is_odd(&(pieces.map(|it| it - orbit.slots.start as u16)).collect::<Perm>())
    };
    let distinct =
        |orbit: &&Orbit| (orbit.slots.clone()).all(|it| it == usize::from(mask.class[it]));
    let orbits: Vec<_> = (group.puzzle.orbits().iter().filter(distinct))
        .take(10)
        .map(|orbit| {
            let moves = group.moves.iter().map(|it| odd(&it.transform, orbit));
            let task = odd(start, orbit) != odd(goal, orbit);
            (orbit.name.to_lowercase(), task, moves.collect::<Vec<_>>())
        })
        .collect();
    let members = |set: u32| {
        (orbits.iter().zip(0..)).filter_map(move |(it, bit)| (set >> bit & 1 == 1).then_some(it))
    };
    let broken = (1..1u32 << orbits.len()).filter(|&set| {
        let mut moves = 0..group.moves.len();
        members(set).filter(|orbit| orbit.1).count() % 2 == 1
            && moves.all(|index| members(set).filter(|orbit| orbit.2[index]).count() % 2 == 0)
    });
    let set = broken.min_by_key(|set| set.count_ones())?;
    Some(format!(
        "the parity is wrong: {} make an odd number of swaps among the {}",
        never(group),
        list(members(set).map(|orbit| orbit.0.clone()))
    ))
}

/// Refuses a task in which some piece cannot get home, which takes no chain to see.
pub(super) fn check_places(
    group: &Group,
    mask: &Mask,
    start: &Transform,
    goal: &Transform,
) -> Verdict {
    misplaced(group, mask, start, goal).map_or(Ok(()), |reason| {
        let far = true;
        Err(Refusal {
            far,
            ..Refusal::by_law(reason)
        })
    })
}

/// The same for a piece that cannot get there with the right twist.
pub(super) fn check_twists(
    group: &Group,
    mask: &Mask,
    start: &Transform,
    goal: &Transform,
) -> Verdict {
    misturned(group, mask, start, goal).map_or(Ok(()), |reason| Err(Refusal::by_law(reason)))
}

/// The reason for a task that was found impossible though each piece can get to its place. A broken
/// law is a proof even if that finding was not `proven`.
pub(super) fn explain(
    group: &Group,
    mask: &Mask,
    start: &Transform,
    goal: &Transform,
    proven: bool,
) -> Refusal {
    let laws = [misturned, twist_sum, parity];
    if let Some(reason) = laws.iter().find_map(|law| law(group, mask, start, goal)) {
        return Refusal::by_law(reason);
    }
    let doubt = if proven {
        ""
    } else {
        " (this is probable, not proven)"
    };
    let reason = format!(
        "{} make this arrangement, though each piece alone can get where it belongs{doubt}",
        never(group)
    );
    Refusal {
        proven,
        ..Refusal::by_law(reason)
    }
}
