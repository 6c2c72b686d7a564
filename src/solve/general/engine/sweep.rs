//! One length of a run, cut into parts by its first steps and shared among threads when that pays.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::run::{Deepening, GoalPath, Root};
use super::walk::{WalkParams, WalkPrefix, walk};
use crate::random::mix;
use crate::runtime::{Outlet, in_order};

/// A length that takes fewer look-ups than this is searched in one piece, on one thread.
const WORTH_SPLITTING: f64 = 30_000.0;
/// A length that takes more look-ups than this reports its progress, as does one whose look-ups
/// are slow.
const WORTH_REPORTING: f64 = 1e8;
/// A shard owns the sequences that start with certain pairs of steps.
const SHARD_STEPS: u32 = 2;

/// The sequences from one root that start alike.
struct Subtree {
    root: usize,
    prefix: WalkPrefix,
}

/// A sequence that ends at a goal.
struct SweepHit {
    root: usize,
    path: Vec<u8>,
    end: usize,
}

impl Deepening<'_> {
    /// Shows `visit` the sequences of exactly `length`, by root and then in dictionary order.
    pub(super) fn sweep(&self, length: u32, visit: &mut dyn FnMut(GoalPath) -> ControlFlow<()>) {
        let (parts, look_ups) = self.parts(length);
        let is_long = look_ups >= WORTH_SPLITTING;
        let is_slow = |root: &Root| root.target.space.is_slow(look_ups);
        let reports = look_ups >= WORTH_REPORTING || self.roots.first().is_some_and(is_slow);
        let task = reports.then(|| format!("searching length {length}"));
        let report = |done| {
            if let Some(task) = &task {
                self.context.control.step(task, done, parts.len() as u64);
            }
        };
        let done = AtomicU64::new(0);
        let work = |index: usize, outlet: &Outlet<SweepHit>| {
            if !self.is_cut_short() {
                self.walk(&parts[index], outlet);
                report(done.fetch_add(1, Relaxed));
            }
            if is_long && !outlet.is_closed() {
                self.should_stop();
            }
        };
        let threads = if is_long { self.context.threads } else { 1 };
        let _ = in_order(threads, parts.len(), work, |hit| {
            visit(self.spell(hit, length))
        });
        report(parts.len() as u64);
    }

    /// This shard's parts of `length`, in order, and about how many look-ups the whole length takes.
    fn parts(&self, length: u32) -> (Vec<Subtree>, f64) {
        let is_near = |&root: &usize| {
            self.roots[root]
                .lower_bound()
                .is_some_and(|it| it <= length)
        };
        let whole = |root| Subtree {
            root,
            prefix: WalkPrefix {
                path: Vec::new(),
                state: 0,
                left: length,
            },
        };
        let mut parts: Vec<Subtree> = (0..self.roots.len()).filter(is_near).map(whole).collect();
        let work = |part: &Subtree| self.search.look_ups(&self.roots[part.root].ball, length);
        let (look_ups, mut depth): (f64, _) = (parts.iter().map(work).sum(), 0);
        if let Some(shard) = self.wanted.shard {
            while depth < SHARD_STEPS {
                (parts, depth) = (self.split(parts), depth + 1);
            }
            let hash = |hash: u64, &step: &u8| mix(hash + 1 + u64::from(step)) >> 8;
            parts.retain(|part| shard.has(part.prefix.path.iter().fold(0, hash)));
        }
        let enough = (look_ups / WORTH_SPLITTING * 8.0).min(100.0 * self.context.threads as f64);
        while look_ups >= WORTH_SPLITTING && (parts.len() as f64) < enough && depth < length {
            (parts, depth) = (self.split(parts), depth + 1);
        }
        (parts, look_ups)
    }

    /// Each part with one more step in every way, in order.
    fn split(&self, parts: Vec<Subtree>) -> Vec<Subtree> {
        let order = self.search.order(self.wanted.every_spelling);
        let mut longer = Vec::new();
        for Subtree { root, prefix } in parts {
            let choices = order.choices(prefix.state);
            for choice in 0..choices.within(prefix.left) {
                let prefix = WalkPrefix {
                    path: [&prefix.path[..], &[choices.steps[choice]]].concat(),
                    state: choices.next[choice],
                    left: prefix.left - choices.costs[choice],
                };
                if !self.starts_free(&self.roots[root], &prefix.path) {
                    longer.push(Subtree { root, prefix });
                }
            }
            if prefix.left == 0 {
                longer.push(Subtree { root, prefix });
            }
        }
        longer
    }

    fn starts_free(&self, root: &Root, path: &[u8]) -> bool {
        let (free, steps) = (&self.search.free, &self.search.rules.steps);
        root.frame == 0 && free.before.absorbs(steps, path.iter())
    }

    /// Whether a list has this sequence from root number `index` in another place.
    fn is_repeat(&self, index: usize, path: &[u8]) -> bool {
        let (search, before) = (self.search, self.roots[index].before);
        let earlier = self.roots[..index].iter().rev();
        let mut earlier = earlier.take_while(|root| root.before == before);
        earlier.any(|root| root.target.space.is_solution(&root.state, path))
            || (search.free).disguise(&search.puzzle, &search.rules.steps, before, path)
    }

    fn walk(&self, part: &Subtree, outlet: &Outlet<SweepHit>) {
        let (search, root) = (self.search, &self.roots[part.root]);
        let on_hit = |path: &[u8], end| {
            if self.starts_free(root, path)
                || (search.free.after).absorbs(&search.rules.steps, path.iter().rev())
                || self.wanted.count > 1 && self.is_repeat(part.root, path)
            {
                return ControlFlow::Continue(());
            }
            let (root, path) = (part.root, path.to_vec());
            outlet.send(SweepHit { root, path, end })?;
            match self.wanted.count {
                1 => ControlFlow::Break(()),
                _ => ControlFlow::Continue(()),
            }
        };
        let route = WalkParams {
            space: &root.target.space,
            ball: &root.ball,
            order: search.order(self.wanted.every_spelling),
            root: &root.state,
            on_hit: &on_hit,
            should_stop: &|| outlet.is_closed() || self.should_stop(),
        };
        let look_ups = walk(route, &part.prefix);
        if part.prefix.left > root.ball.reach() {
            root.target.charge(look_ups);
        }
    }

    fn spell(&self, mut hit: SweepHit, length: u32) -> GoalPath {
        let (free, steps) = (&self.search.free, &self.search.rules.steps);
        let root = &self.roots[hit.root];
        if let Some(frames) = &steps.frames {
            frames.spell(root.frame, &mut hit.path);
        }
        let end = &root.end_set.ends[hit.end];
        GoalPath {
            before: free.before.turns[root.before].moves.clone(),
            moves: steps.spell(&hit.path),
            after: free.after.turns[end.after].moves.clone(),
            length,
            goal: end.goal,
        }
    }
}
