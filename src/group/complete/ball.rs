//! The colourings within some distance of a few others, each written out and found by its hash.
//!
//! This serves where the group's elements are too many to number: identical pieces, and the first
//! depths of a huge group.

use std::collections::BTreeSet;

use xxhash_rust::xxh3::xxh3_64;

use super::super::action::Action;
use super::super::generators::{Edge, halves, shape_of};
use crate::Result;
use crate::moves::Letter;
use crate::runtime::{Buffer, Deadline, Reservation, parallel, prefetch};

/// The colourings that a thread expands at a time.
const CHUNK: usize = 1024;

/// A record holds the colour of the first point of each slot, which tells those of the others.
#[derive(Clone)]
pub(in crate::group) struct Packing {
    slots: Vec<std::ops::Range<u16>>,
    /// The colour of the next point of a slot.
    successor: Vec<u16>,
    bits: usize,
    len: usize,
    /// Whether it ends in the four bytes of a shape.
    has_shape: bool,
}

impl Packing {
    /// For the colourings that lead to `want`.
    pub(in crate::group) fn new(action: &Action, want: &[u16]) -> Self {
        let slots: Vec<_> = action.slots().filter(|it| !it.is_empty()).collect();
        let mut successor = vec![0; want.iter().max().map_or(0, |&last| usize::from(last) + 1)];
        for slot in &slots {
            let own = &want[slot.start.into()..slot.end.into()];
            for (&colour, &next) in own.iter().zip(own.iter().cycle().skip(1)) {
                successor[usize::from(colour)] = next;
            }
        }
        let bits = successor.len().next_power_of_two().ilog2() as usize;
        Self {
            len: (slots.len() * bits).div_ceil(8).max(1),
            slots,
            successor,
            bits,
            has_shape: false,
        }
    }

    /// For the colourings of a bandaged puzzle.
    pub(in crate::group) fn with_shapes(self) -> Self {
        Self {
            len: self.len + 4,
            has_shape: true,
            ..self
        }
    }

    #[inline]
    fn pack_whole(&self, colours: &[u16], out: &mut Vec<u8>) {
        let shape = if self.has_shape { shape_of(colours) } else { 0 };
        self.pack(|point| colours[point], shape, out);
    }

    /// The memory that each colouring takes in a ball.
    pub(in crate::group) fn bytes_each(&self) -> u64 {
        self.len as u64 + 6
    }

    #[inline]
    fn pack(&self, colour: impl Fn(usize) -> u16, shape: u32, out: &mut Vec<u8>) {
        let end = out.len() + self.len;
        let (mut waiting, mut count) = (0u64, 0);
        for slot in &self.slots {
            waiting |= u64::from(colour(slot.start.into())) << count;
            count += self.bits;
            if count >= 32 {
                out.extend_from_slice(&(waiting as u32).to_le_bytes());
                (waiting, count) = (waiting >> 32, count - 32);
            }
        }
        out.extend_from_slice(&waiting.to_le_bytes());
        if self.has_shape {
            out.truncate(end - 4);
            out.extend_from_slice(&shape.to_le_bytes());
        }
        out.truncate(end);
    }

    fn unpack(&self, record: &[u8], colours: &mut Vec<u16>) {
        let (mut bytes, mut waiting, mut count) = (record.iter(), 0u32, 0);
        colours.clear();
        for slot in &self.slots {
            while count < self.bits {
                waiting |= u32::from(*bytes.next().unwrap_or(&0)) << count;
                count += 8;
            }
            let mut colour = (waiting & ((1 << self.bits) - 1)) as u16;
            (waiting, count) = (waiting >> self.bits, count - self.bits);
            for _ in slot.clone() {
                colours.push(colour);
                colour = self.successor[usize::from(colour)];
            }
        }
        if let Some(&shape) = record.last_chunk().filter(|_| self.has_shape) {
            colours.extend(halves(u32::from_le_bytes(shape)));
        }
    }
}

pub(in crate::group) struct ColouringBall {
    packing: Packing,
    /// In order of distance.
    records: Buffer,
    count: usize,
    capacity: usize,
    /// Open addressing: a record's number plus one, or 0.
    index: Buffer,
    /// Where each distance ends.
    ends: Vec<usize>,
    /// It grows with the ball, if it is one of a solver's.
    pub(in crate::group) memory: Reservation,
}

impl ColouringBall {
    /// The ball of radius 0, with room for `most` colourings or as many as fit in `memory`.
    pub(in crate::group) fn new(
        packing: Packing,
        sources: &[&[u16]],
        most: u64,
        memory: u64,
        deadline: Deadline,
    ) -> Result<Self> {
        let room = most.min(memory / packing.bytes_each());
        let capacity = (room.min(u64::from(u32::MAX) - 1) as usize).max(sources.len());
        let mut ball = Self {
            records: Buffer::zeroed(capacity.saturating_mul(packing.len))?,
            index: Buffer::zeroed(4)?,
            count: 0,
            ends: Vec::new(),
            memory: Reservation::default(),
            capacity,
            packing,
        };
        let mut records = Vec::new();
        for source in sources {
            ball.packing.pack_whole(source, &mut records);
        }
        ball.insert(&records, deadline)?;
        ball.ends.push(ball.count);
        Ok(ball)
    }

    pub(in crate::group) fn len(&self) -> usize {
        self.count
    }

    fn record(&self, number: usize) -> &[u8] {
        &self.records[number * self.packing.len..][..self.packing.len]
    }

    #[inline]
    fn home(&self, record: &[u8]) -> usize {
        ((u128::from(xxh3_64(record)) * (self.index.len() / 4) as u128) >> 64) as usize
    }

    /// The number of a record, or else the cell of the index where it would go.
    #[inline]
    fn find(&self, record: &[u8], mut cell: usize) -> Result<usize, usize> {
        let index = self.index.as_slice::<u32>();
        while let Some(number) = (index[cell] as usize).checked_sub(1) {
            if self.record(number) == record {
                return Ok(number);
            }
            cell = if cell + 1 == index.len() { 0 } else { cell + 1 };
        }
        Err(cell)
    }

    /// The cells where these records' searches begin, on their way into the cache.
    fn homes(&self, records: &[u8]) -> Vec<usize> {
        let index = self.index.as_slice::<u32>();
        let homes = records.chunks(self.packing.len).map(|it| self.home(it));
        let homes: Vec<usize> = homes.inspect(|&cell| prefetch(index, cell)).collect();
        for &cell in &homes {
            let number = (index[cell] as usize).saturating_sub(1);
            prefetch(&self.records, number * self.packing.len);
        }
        homes
    }

    /// Makes the index large enough for `coming` records, or for as many as there is room for.
    fn grow_index(&mut self, coming: usize, deadline: Deadline) -> Result<()> {
        let largest = self.capacity * 3 / 2 + 1;
        let mut cells = self.index.len() / 4;
        if cells < (2 * coming).min(largest) {
            cells = (6 * coming).min(largest);
        }
        let bytes = coming.min(self.capacity) * self.packing.len + 4 * (cells - 1);
        self.memory.resize("the next distance", bytes as u64)?;
        if 4 * cells == self.index.len() {
            return Ok(());
        }
        self.index = Buffer::zeroed(4 * cells)?;
        for number in 0..self.count {
            if number % (1 << 16) == 0 {
                deadline.check()?;
            }
            let mut cell = self.home(self.record(number));
            let index = self.index.as_mut_slice::<u32>();
            while index[cell] != 0 {
                cell = (cell + 1) % index.len();
            }
            index[cell] = number as u32 + 1;
        }
        Ok(())
    }

    /// Adds those that are new. False if there was no room for one.
    fn insert(&mut self, records: &[u8], deadline: Deadline) -> Result<bool> {
        let len = self.packing.len;
        self.grow_index(self.count + records.len() / len, deadline)?;
        for batch in records.chunks(64 * len) {
            for (record, home) in batch.chunks(len).zip(self.homes(batch)) {
                if let Err(cell) = self.find(record, home) {
                    if self.count == self.capacity {
                        return Ok(false);
                    }
                    self.records[self.count * len..][..len].copy_from_slice(record);
                    self.count += 1;
                    self.index.as_mut_slice::<u32>()[cell] = self.count as u32;
                }
            }
        }
        Ok(true)
    }

    /// The neighbours, at this cost, of some records, less those that are here already.
    fn neighbours(&self, numbers: std::ops::Range<usize>, edges: &[Edge], cost: usize) -> Vec<u8> {
        let (mut colours, mut batch, mut new) = (Vec::new(), Vec::new(), Vec::new());
        for number in numbers.clone() {
            self.packing.unpack(self.record(number), &mut colours);
            for edge in edges.iter().filter(|edge| edge.cost == cost) {
                if let Some(shape) = edge.next_shape(&colours) {
                    self.packing.pack(
                        |point| colours[usize::from(edge.undo[point])],
                        shape,
                        &mut batch,
                    );
                }
            }
            if batch.len() >= 64 * self.packing.len || number + 1 == numbers.end {
                for (record, home) in batch.chunks(self.packing.len).zip(self.homes(&batch)) {
                    if self.find(record, home).is_err() {
                        new.extend_from_slice(record);
                    }
                }
                batch.clear();
            }
        }
        new
    }

    /// Adds the next distance and returns how many lie there, or `None` if only some had room.
    pub(in crate::group) fn grow(
        &mut self,
        edges: &[Edge],
        threads: usize,
        deadline: Deadline,
    ) -> Result<Option<usize>> {
        let (depth, before) = (self.ends.len(), self.count);
        let costs: BTreeSet<usize> = edges.iter().map(|edge| edge.cost).collect();
        let chunk = (CHUNK * 256 / (edges.len() * self.packing.len).max(256)).max(1);
        let mut whole = true;
        for &cost in costs.range(..=depth) {
            let end = self.ends[depth - cost];
            let mut next = (depth - cost).checked_sub(1).map_or(0, |it| self.ends[it]);
            while whole && next < end {
                deadline.check()?;
                let starts = (next..end).step_by(chunk).take(4 * threads);
                let expand = |start| self.neighbours(start..end.min(start + chunk), edges, cost);
                for records in parallel::map(threads, starts, expand) {
                    whole &= self.insert(&records, deadline)?;
                    next += chunk;
                }
            }
        }
        self.ends.push(self.count);
        Ok(whole.then_some(self.count - before))
    }

    /// Grows until nothing is left or there is no more room.
    pub(in crate::group) fn fill(
        &mut self,
        edges: &[Edge],
        threads: usize,
        deadline: Deadline,
    ) -> Result<()> {
        let dearest = edges.iter().map(|edge| edge.cost).max().unwrap_or(0);
        let mut empty = 0;
        while empty < dearest
            && let Some(count) = self.grow(edges, threads, deadline)?
        {
            empty = if count == 0 { empty + 1 } else { 0 };
        }
        Ok(())
    }

    /// The distance of the colouring that was added as this number.
    pub(super) fn depth(&self, number: usize) -> usize {
        self.ends.partition_point(|&end| end <= number)
    }

    pub(in crate::group) fn distance(&self, colours: &[u16]) -> Option<usize> {
        let mut record = Vec::new();
        self.packing.pack_whole(colours, &mut record);
        Some(self.depth(self.find(&record, self.home(&record)).ok()?))
    }

    /// A cheapest way from a colouring in the ball to a source.
    pub(in crate::group) fn descend(&self, colours: &[u16], edges: &[Edge]) -> Vec<Letter> {
        let (mut colours, mut letters) = (colours.to_vec(), Vec::new());
        while let Some(depth @ 1..) = self.distance(&colours) {
            let mut moved = edges
                .iter()
                .filter_map(|edge| Some((edge, edge.after(&colours)?)));
            let closer = moved.find(|(edge, next)| {
                self.distance(next)
                    .is_some_and(|rest| rest + edge.cost == depth)
            });
            let (edge, next) = closer.expect("an edge led here");
            letters.push(edge.letter);
            colours = next;
        }
        letters
    }

    /// The colouring in both balls with the least sum of distances.
    pub(in crate::group) fn meet(&self, other: &Self) -> Option<Vec<u16>> {
        let shared = (0..self.count).filter_map(|number| {
            let record = self.record(number);
            let theirs = other.find(record, other.home(record)).ok()?;
            Some((self.depth(number) + other.depth(theirs), number))
        });
        Some(self.colouring(shared.min()?.1))
    }

    /// The colouring that was added as this number.
    pub(in crate::group) fn colouring(&self, number: usize) -> Vec<u16> {
        let mut colours = Vec::new();
        self.packing.unpack(self.record(number), &mut colours);
        colours
    }
}
