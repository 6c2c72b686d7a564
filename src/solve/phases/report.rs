//! From a line to the stages that the user reads.

use std::collections::{BTreeMap, BTreeSet};

use super::chain::{Chain, Phase};
use super::seeds::PhaseLine;
use crate::puzzle::Net;
use crate::text::list;
use crate::{Alg, Face, Metric, Position, Result, Stage};

/// A stage for each phase of `line`, in the moves and holds of the chain's file.
pub(super) fn stages(chain: &Chain, line: &PhaseLine) -> Vec<Stage> {
    let stage = |(phase, (hold, turns)): (&Phase, (usize, &[u8]))| {
        let turns = || turns.iter().map(|&turn| &phase.turns[usize::from(turn)]);
        let names: Vec<&str> = turns().filter_map(|turn| turn.name.as_deref()).collect();
        Stage {
            name: Stage::title(&phase.name, Stage::alg_names(&names)),
            alg: turns().fold(phase.holds[hold].alg.clone(), |all, turn| {
                all.then(&turn.alg)
            }),
            explanation: phase.explanation.clone(),
        }
    };
    chain.phases.iter().zip(line.legs()).map(stage).collect()
}

/// For each face of a cube, the face whose colour is in its middle.
pub(super) fn colours(cube: &Position) -> Result<[Face; 6]> {
    let stickers: Vec<char> = cube.facelets()?.chars().collect();
    let (area, side) = (stickers.len() / 6, (stickers.len() / 6).isqrt());
    Ok(Face::ALL.map(|face| {
        let middle = stickers[face as usize * area + side / 2 * (side + 1)];
        (Face::ALL
            .into_iter()
            .find(|it| it.name().starts_with(middle)))
        .unwrap_or(face)
    }))
}

/// The colours of each edge of a cube whose pieces are all together, as the faces that have them when solved.
fn paired_edges(cube: &Position, net: &Net) -> Result<BTreeSet<[usize; 2]>> {
    let letters: Vec<char> = cube.facelets()?.chars().collect();
    let colour = |at: usize| (net.faces.iter()).position(|it| it.name.starts_with(letters[at]));
    let mut edges = BTreeMap::<_, Vec<_>>::new();
    for slot in &net.slots {
        if let &[a, b] = &slot[..] {
            let stickers = [a.min(b), a.max(b)];
            let faces = stickers.map(|it| net.stickers[it].face);
            edges.entry(faces).or_default().push(stickers.map(colour));
        }
    }
    let paired = edges
        .values()
        .filter(|all| all.iter().all(|it| *it == all[0]));
    let colours = paired.filter_map(|all| all[0][0].zip(all[0][1]));
    Ok(colours.map(|(a, b)| [a.min(b), a.max(b)]).collect())
}

/// On a cube, puts in for `{U}` and the like the colour in the middle of that face after the stage,
/// and for `{edge}` the colours of the edges that it has paired.
pub(super) fn name_colours(
    chain: &Chain,
    scheme: [Face; 6],
    mut position: Position,
    stages: &mut [Stage],
) -> Result<()> {
    let Some(net) = chain.puzzle.net().filter(|_| chain.finish.is_some()) else {
        return Ok(());
    };
    let name = |face: usize| net.faces[scheme[face] as usize].colour;
    let mut before = paired_edges(&position, net)?;
    for stage in stages {
        position = position.apply(&stage.alg)?;
        for (face, colour) in Face::ALL.into_iter().zip(colours(&position)?) {
            stage.explanation =
                (stage.explanation).replace(&format!("{{{face}}}"), name(colour as usize));
        }
        let paired = paired_edges(&position, net)?;
        let edges = paired.difference(&before).map(|it| it.map(name).join("-"));
        stage.explanation = stage.explanation.replace("{edge}", &list(edges));
        before = paired;
    }
    Ok(())
}

/// A stage that only turns the whole puzzle has nothing to show, and leaves that to the next.
pub(super) fn put_off_rotations(chain: &Chain, stages: &mut [Stage]) -> Result<()> {
    let mut owed = Alg::new();
    for stage in stages {
        let alg = std::mem::take(&mut owed).then(&stage.alg);
        match Metric::Htm.length(&chain.puzzle, &alg)? {
            0 => (owed, stage.alg) = (chain.puzzle.simplify(&alg)?, Alg::new()),
            _ => stage.alg = alg,
        }
    }
    Ok(())
}
