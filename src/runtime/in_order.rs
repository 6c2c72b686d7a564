//! Numbered tasks on many threads, whose results are handed on in the tasks' order.

use std::collections::VecDeque;
use std::ops::ControlFlow::{self, Break, Continue};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Condvar, Mutex, MutexGuard};
use std::{cell::RefCell, thread};

/// The items that may wait for the first unfinished task, and as many for all later ones together.
const WAITING: usize = 4096;

/// Where a task puts its results.
pub(crate) struct Outlet<'a, T> {
    send: &'a dyn Fn(T) -> ControlFlow<()>,
    closed: &'a AtomicBool,
}

impl<T> Outlet<'_, T> {
    /// Hands on an item, first waiting if too many are ahead of it. Breaks once no more are wanted.
    pub(crate) fn send(&self, item: T) -> ControlFlow<()> {
        if self.is_closed() {
            return Break(());
        }
        (self.send)(item)
    }

    /// Whether no more items are wanted, so that the task may as well end.
    pub(crate) fn is_closed(&self) -> bool {
        self.closed.load(Relaxed)
    }
}

/// Runs `work` for tasks `0..tasks`, and shows `visit` what they send: on this thread, in the order
/// that one thread would give, and in constant memory. Once `visit` breaks, no further task starts.
///
/// To let the first hit win, break at the first item.
pub(crate) fn in_order<T: Send>(
    threads: usize,
    tasks: usize,
    work: impl Fn(usize, &Outlet<T>) + Sync,
    mut visit: impl FnMut(T) -> ControlFlow<()>,
) -> ControlFlow<()> {
    let queue = Queue {
        tasks,
        state: Mutex::new(QueueState {
            first: 0,
            started: VecDeque::new(),
            waiting: 0,
        }),
        closed: AtomicBool::new(false),
        news: Condvar::new(),
        room: Condvar::new(),
    };
    if threads.min(tasks) > 1 {
        let flow = thread::scope(|scope| {
            let spawn = |_| thread::Builder::new().spawn_scoped(scope, || queue.serve(&work));
            let workers = (0..threads.min(tasks)).map(spawn).filter(Result::is_ok);
            (workers.count() > 0).then(|| queue.deliver(&mut visit))
        });
        if let Some(flow) = flow {
            return flow;
        }
    }
    let (visit, closed) = (RefCell::new(visit), &queue.closed);
    let send = &|item| {
        let flow = visit.borrow_mut()(item);
        closed.store(flow.is_break(), Relaxed);
        flow
    };
    let outlet = Outlet { send, closed };
    (0..tasks).try_for_each(|task| {
        work(task, &outlet);
        if outlet.is_closed() {
            return Break(());
        }
        Continue(())
    })
}

struct Queue<T> {
    tasks: usize,
    state: Mutex<QueueState<T>>,
    closed: AtomicBool,
    /// The first task has items or has ended.
    news: Condvar,
    /// Items have been taken, or another task has become the first.
    room: Condvar,
}

struct QueueState<T> {
    /// The first task that has not been delivered whole.
    first: usize,
    /// That task and all after it that have started.
    started: VecDeque<PendingTask<T>>,
    /// The items of all of those.
    waiting: usize,
}

struct PendingTask<T> {
    items: Vec<T>,
    ended: bool,
}

/// Closes the queue, so that no thread waits for one that has left or panicked.
struct Closer<'a, T>(&'a Queue<T>);

impl<T> Drop for Closer<'_, T> {
    fn drop(&mut self) {
        let _state = self.0.lock();
        self.0.closed.store(true, Relaxed);
        self.0.news.notify_all();
        self.0.room.notify_all();
    }
}

impl<T> Queue<T> {
    fn lock(&self) -> MutexGuard<'_, QueueState<T>> {
        super::lock(&self.state)
    }

    /// The state once it `is_ready`, unless the queue closes first.
    fn wait(
        &self,
        signal: &Condvar,
        is_ready: impl Fn(&QueueState<T>) -> bool,
    ) -> ControlFlow<(), MutexGuard<'_, QueueState<T>>> {
        let is_open = || !self.closed.load(Relaxed);
        match signal.wait_while(self.lock(), |state| is_open() && !is_ready(state)) {
            Ok(state) if is_open() => Continue(state),
            _ => Break(()),
        }
    }

    fn serve(&self, work: &impl Fn(usize, &Outlet<T>)) {
        let on_panic = Closer(self);
        while let Some(task) = self.start() {
            let (send, closed) = (&|item| self.put(task, item), &self.closed);
            work(task, &Outlet { send, closed });
            let mut state = self.lock();
            let place = task - state.first;
            state.started[place].ended = true;
            if place == 0 {
                self.news.notify_one();
            }
        }
        std::mem::forget(on_panic);
    }

    fn start(&self) -> Option<usize> {
        let mut state = self.lock();
        let task = state.first + state.started.len();
        (task < self.tasks && !self.closed.load(Relaxed)).then(|| {
            let (items, ended) = (Vec::new(), false);
            state.started.push_back(PendingTask { items, ended });
            task
        })
    }

    fn put(&self, task: usize, item: T) -> ControlFlow<()> {
        let mut state = self.wait(&self.room, |state| match task - state.first {
            0 => state.started[0].items.len() < WAITING,
            _ => state.waiting < WAITING,
        })?;
        let place = task - state.first;
        state.started[place].items.push(item);
        state.waiting += 1;
        if place == 0 && state.started[0].items.len() == 1 {
            self.news.notify_one();
        }
        Continue(())
    }

    fn deliver(&self, visit: &mut impl FnMut(T) -> ControlFlow<()>) -> ControlFlow<()> {
        let _closer = Closer(self);
        loop {
            let mut state = self.wait(&self.news, |state| {
                let has_news = |task: &PendingTask<T>| task.ended || !task.items.is_empty();
                state.first == self.tasks || state.started.front().is_some_and(has_news)
            })?;
            let Some(task) = state.started.front_mut() else {
                return Continue(());
            };
            let items = std::mem::take(&mut task.items);
            if task.ended {
                state.started.pop_front();
                state.first += 1;
            }
            state.waiting -= items.len();
            drop(state);
            self.room.notify_all();
            items.into_iter().try_for_each(&mut *visit)?;
        }
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::AtomicUsize;

    use super::*;

    #[test]
    fn items_come_in_order_and_few_wait() {
        let size = |task: usize| [0, 3 * WAITING, 1, 700][task % 4];
        let expected = (0..20).flat_map(|task| (0..size(task)).map(move |item| (task, item)));
        for threads in [1, 2, 7] {
            let (sent, mut seen) = (AtomicUsize::new(0), Vec::new());
            let work = |task, outlet: &Outlet<_>| {
                for item in 0..size(task) {
                    assert!(outlet.send((task, item)).is_continue());
                    sent.fetch_add(1, Relaxed);
                }
            };
            let flow = in_order(threads, 20, work, |item| {
                seen.push(item);
                assert!(sent.load(Relaxed) <= seen.len() + 4 * WAITING);
                Continue(())
            });
            assert!(flow.is_continue() && seen.into_iter().eq(expected.clone()));
        }
    }

    #[test]
    fn a_break_ends_tasks_that_would_never_end() {
        for threads in [1, 3] {
            let work = |task, outlet: &Outlet<_>| while outlet.send(task).is_continue() {};
            let mut seen = Vec::new();
            let flow = in_order(threads, usize::MAX, work, |task| {
                seen.push(task);
                Break(())
            });
            assert_eq!((flow, seen), (Break(()), vec![0]));
        }
    }

    #[test]
    #[should_panic(expected = "panicked")]
    fn a_panic_in_a_task_reaches_the_caller() {
        let work = |task, outlet: &Outlet<_>| {
            assert_ne!(task, 0, "the first task panicked");
            while outlet.send(task).is_continue() {}
        };
        let _ = in_order(2, 2, work, |_| Continue(()));
    }
}
