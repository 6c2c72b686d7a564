//! How far a long proof has got, kept on disk so that it can go on after an interruption or a crash.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::domino::Step;
use super::job::CubeJob;
use crate::runtime::{Checkpoint, Control, Saved};
use crate::{Alg, Move};

const FORMAT: u32 = 1;
/// A search shorter than this is not worth a file, and a longer one loses at most this much.
const INTERVAL: Duration = Duration::from_secs(10);

/// Every length below `depth` has been exhausted, and so have this many of its openings.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Cursor {
    pub(super) depth: u32,
    pub(super) openings: usize,
}

#[derive(Serialize, Deserialize)]
struct SavedCursor {
    format: u32,
    #[serde(flatten)]
    cursor: Cursor,
    checksum: String,
}

pub(super) struct ProofCheckpoint<'a> {
    /// Spells out the search, in a way that no release may change.
    search: String,
    pub(super) file: Checkpoint<'a>,
}

impl<'a> ProofCheckpoint<'a> {
    pub(super) fn new(job: &CubeJob<'a>) -> Self {
        let stickers: String = job.cube.stickers().iter().map(|face| face.name()).collect();
        let shard = job.problem.get_shard();
        let share = shard.map_or("0/1".into(), |it| format!("{}/{}", it.place(), it.count()));
        let (metric, faces) = (job.setup.metric, job.setup.faces);
        let mut search = format!("{stickers} {metric} {faces} {share}");
        if let Some(centres) = job.centres {
            let turns = centres.steps().into_iter().flat_map(Step::turns);
            search += &format!(" centres {}", turns.map(Move::from).collect::<Alg>());
        }
        let name = format!("optimal-{:016x}.progress", xxh3_64(search.as_bytes()));
        let file = Checkpoint::new(job.context, name, INTERVAL);
        Self { search, file }
    }

    fn checksum(&self, Cursor { depth, openings }: Cursor) -> String {
        let text = format!("{} {depth} {openings}", self.search);
        format!("{:016x}", xxh3_64(text.as_bytes()))
    }

    /// Where an earlier run got to.
    pub(super) fn read(&self, control: &Control) -> Option<Cursor> {
        let is_sound =
            |it: &SavedCursor| it.format == FORMAT && it.checksum == self.checksum(it.cursor);
        let place = self.file.place();
        match self.file.read(is_sound) {
            Saved::Sound(SavedCursor { cursor, .. }) => {
                let depth = cursor.depth;
                control.note(&format!(
                    "going on from length {depth}, as saved in {place}"
                ));
                return Some(cursor);
            }
            Saved::Damaged => {
                control.note(&format!(
                    "{place} is damaged or of another version; starting afresh"
                ));
            }
            Saved::Nothing => {}
        }
        None
    }

    pub(super) fn save(&self, cursor: Cursor) {
        self.file.save(&SavedCursor {
            format: FORMAT,
            cursor,
            checksum: self.checksum(cursor),
        });
    }
}
