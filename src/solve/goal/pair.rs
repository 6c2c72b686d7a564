//! The next pair of the first two layers, which depends on what the start has solved.

use super::{Aim, Goal, names};
use crate::{Error, ErrorKind, Position, Result};

/// The face that a cross or a pair is named after.
fn face(aim: &Aim) -> Option<&str> {
    Goal::face_in(aim.name.as_deref()?)
}

/// Those of the `wanted` pairs that may come next in `start`, each with the pairs that are solved.
/// Of several solved crosses, those with most pairs count.
pub(super) fn next(wanted: Vec<Aim>, start: &Position) -> Result<Vec<Aim>> {
    let start = start.as_held().unwrap_or_else(|| start.clone());
    let is_met = |aim: &Aim| {
        let mask = aim.position.mask.join(&start.mask);
        mask.matches(&start.arrangement, &aim.position.arrangement)
    };
    let solved = |name| {
        let all = names::aims(&start.puzzle, name).unwrap_or(Ok(Vec::new()))?;
        Ok::<_, Error>(Vec::from_iter(all.into_iter().filter(is_met)))
    };
    let (crosses, pairs) = (solved("cross")?, solved(names::PAIR)?);
    let beside = |aim: &Aim| Vec::from_iter(pairs.iter().filter(|it| face(it) == face(aim)));
    let mut open = wanted;
    open.retain(|aim| crosses.iter().any(|cross| face(cross) == face(aim)));
    let most = open.iter().map(|aim| beside(aim).len()).max().ok_or_else(|| {
        let place = if crosses.is_empty() { "" } else { " there" };
        let message = format!("the next pair needs a solved cross, and this position has none{place}; `xcross` solves both");
        Error::new(ErrorKind::Unreachable, message)
    })?;
    open.retain(|aim| beside(aim).len() == most);
    if !open.iter().all(is_met) {
        open.retain(|aim| !is_met(aim));
    }
    let with_the_rest = |aim: Aim| {
        let name = aim.name.clone();
        let all = beside(&aim)
            .into_iter()
            .try_fold(aim, |all, pair| all.and(pair))?;
        Some(Aim { name, ..all })
    };
    Ok(open.into_iter().filter_map(with_the_rest).collect())
}
