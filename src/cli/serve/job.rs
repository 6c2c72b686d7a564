//! Running one request's work: on a thread of its own, within the server's limits, and only for
//! as long as its client waits.

use std::convert::Infallible;
use std::pin::{Pin, pin};
use std::sync::Arc;
use std::task::{Context, Poll};
use std::time::Duration;

use axum::body::{Body, Bytes, HttpBody};
use axum::http::StatusCode;
use axum::http::header::CONTENT_TYPE;
use axum::response::{IntoResponse, Response};
use http_body::Frame;
use serde_json::json;
use tokio::sync::{OwnedSemaphorePermit, Semaphore, mpsc, watch};
use tokio::time::{Instant, MissedTickBehavior, interval_at, timeout};

use super::reply::{JSON, Reply};
use crate::api::routes::{Call, Route};
use crate::api::{Ahead, CUT_SHORT, Options, ProgressEvent, Summary, Traffic};
use crate::cli::report::note;
use crate::text::decode;
use crate::{Cancel, Control, Error, ErrorKind, Solver};

/// The media type of a reply that reports progress: one JSON object a line.
pub(super) const LINES: &str = "application/x-ndjson";

/// The most requests at work at once. They share the cores, so none waits for another to end.
const MAX_JOBS: usize = 128;
/// The time between two reports of progress, and the longest that a begun list is held back.
const REPORT_EVERY: Duration = Duration::from_millis(100);
/// A list that ends within this time of its start, and in one part, is sent with its length.
const LIST_PATIENCE: Duration = Duration::from_secs(1);
/// How much of a list is gathered into one part of a reply.
const PART_BYTES: usize = 1 << 16;
/// How many solutions the search may be ahead of a slow client.
const BACKLOG: usize = 1024;
/// How long cancelled work is given to hand in its best answer.
const GRACE: Duration = Duration::from_secs(2);

/// What all requests share.
struct Shared {
    solver: Solver,
    time: Duration,
    traffic: Traffic,
}

pub(super) struct Jobs {
    shared: Arc<Shared>,
    places: Arc<Semaphore>,
}

pub(super) struct Job {
    route: Route,
    body: Vec<u8>,
    shared: Arc<Shared>,
    _place: OwnedSemaphorePermit,
}

/// What a job hands to its connection: any number of parts, and then the end.
enum Sent {
    Part(String),
    End(Reply),
}

impl Jobs {
    pub(super) fn new(solver: Solver, time: Duration) -> Self {
        let traffic = Traffic::default();
        Self {
            shared: Arc::new(Shared {
                solver,
                time,
                traffic,
            }),
            places: Arc::new(Semaphore::new(MAX_JOBS)),
        }
    }

    pub(super) fn accept(&self, route: Route, body: Vec<u8>) -> Result<Job, Reply> {
        let place = Arc::clone(&self.places).try_acquire_owned().map_err(|_| {
            let message = format!("the server is at its limit of {MAX_JOBS} requests at once");
            Reply::refusal(StatusCode::SERVICE_UNAVAILABLE, ErrorKind::Limit, message)
        })?;
        Ok(Job {
            route,
            body,
            shared: Arc::clone(&self.shared),
            _place: place,
        })
    }
}

struct CancelOnDrop(Cancel);

impl Drop for CancelOnDrop {
    fn drop(&mut self) {
        self.0.cancel();
    }
}

impl Job {
    /// Starts the work. Dropping the future or the response, as the server does when a client
    /// leaves, cancels it.
    pub(super) async fn respond(self, with_progress: bool) -> Response {
        let (outbox, mut rest) = mpsc::channel(2);
        tokio::spawn(self.relay(outbox, with_progress));
        let (kind, first) = match with_progress {
            true => (LINES, None),
            false => match rest.recv().await {
                Some(Sent::End(whole)) => return whole.into_response(),
                first => (JSON, first),
            },
        };
        ([(CONTENT_TYPE, kind)], Body::new(Parts { first, rest })).into_response()
    }

    /// Does the work and sends its reply: progress until a list begins, the list as fast as the
    /// client takes it, and the end.
    async fn relay(self, outbox: mpsc::Sender<Sent>, with_progress: bool) {
        let (pieces, mut list) = mpsc::channel::<String>(BACKLOG);
        let (news, mut known) = watch::channel(Summary::default());
        let mut work = pin!(self.finish(pieces, with_progress.then_some(news)));
        let mut ticks = interval_at(Instant::now() + REPORT_EVERY, REPORT_EVERY);
        ticks.set_missed_tick_behavior(MissedTickBehavior::Delay);
        let (mut held, mut begun, mut is_due) = (String::new(), None, false);
        let mut reply = loop {
            is_due |= held.len() >= PART_BYTES;
            tokio::select! {
                reply = &mut work => break reply,
                () = outbox.closed() => return,
                Some(piece) = list.recv(), if !is_due => {
                    begun.get_or_insert_with(Instant::now);
                    held += &piece;
                }
                Ok(room) = outbox.reserve(), if is_due => {
                    room.send(Sent::Part(std::mem::take(&mut held)));
                    is_due = false;
                }
                _ = ticks.tick() => if let Some(begun) = begun {
                    is_due = !held.is_empty() && begun.elapsed() >= LIST_PATIENCE;
                // Each report holds all that is known, so a slow reader can miss some.
                } else if known.has_changed().unwrap_or(false) && let Ok(room) = outbox.try_reserve() {
                    room.send(Sent::Part(format!("{}\n", json!({"progress": *known.borrow_and_update()}))));
                },
            }
        };
        list.close();
        while let Ok(piece) = list.try_recv() {
            held += &piece;
        }
        if begun.is_some() || !held.is_empty() {
            reply = Reply::answer(
                held + if reply.is_answer() {
                    &reply.object
                } else {
                    CUT_SHORT
                },
            );
        }
        let _ = outbox.send(Sent::End(reply)).await;
    }

    /// Does the work within the server's time. Dropping the future cancels it.
    async fn finish(
        self,
        pieces: mpsc::Sender<String>,
        news: Option<watch::Sender<Summary>>,
    ) -> Reply {
        let (switch, time) = (CancelOnDrop(Cancel::new()), self.shared.time);
        let control = Control::new().cancel_with(&switch.0);
        let control = control.on_progress(move |progress| match (progress.into(), &news) {
            (ProgressEvent::Note { text }, _) => note(text),
            (event, Some(news)) => news.send_modify(|known| known.add(event)),
            (_, None) => {}
        });
        let mut work = tokio::task::spawn_blocking(move || {
            let gone = |_| Error::new(ErrorKind::Cancelled, "the client has gone");
            self.call(control, &mut |piece| {
                pieces.blocking_send(piece.into()).map_err(gone)
            })
        });
        let done = match timeout(time, &mut work).await {
            Ok(done) => done,
            Err(_) => {
                drop(switch);
                match timeout(GRACE, work).await {
                    Ok(Ok(best)) if best.is_answer() => Ok(best),
                    _ => Ok(Reply::refusal(
                        StatusCode::UNPROCESSABLE_ENTITY,
                        ErrorKind::NoSolution,
                        format!(
                            "no answer within the server's time limit of {time:?}, which `turnwise serve --time` sets"
                        ),
                    )),
                }
            }
        };
        done.unwrap_or_else(|error| {
            let message = format!("a fault in Turnwise: {error}");
            Reply::refusal(
                StatusCode::INTERNAL_SERVER_ERROR,
                ErrorKind::Internal,
                message,
            )
        })
    }

    fn call(&self, control: Control, ahead: Ahead) -> Reply {
        let options = match self.body.is_empty() {
            true => Ok(Options::default()),
            false => Options::parse(&decode(&self.body)),
        };
        let solver = self.shared.solver.clone().control(control);
        let mut call = match options {
            Ok(options) => Call::new(options, &solver, &self.shared.traffic, ahead),
            Err(error) => return Reply::failure(&error, None),
        };
        let outcome = (self.route)(&mut call);
        if let Some((problem, count)) = call.forecast {
            // If it fails, the smaller tables still answer.
            let solver = self.shared.solver.clone();
            std::thread::spawn(move || solver.prepare(&problem, count));
        }
        outcome.map_or_else(|error| Reply::failure(&error, call.input), Reply::answer)
    }
}

/// The body of a reply that is sent as it is made.
struct Parts {
    first: Option<Sent>,
    rest: mpsc::Receiver<Sent>,
}

impl HttpBody for Parts {
    type Data = Bytes;
    type Error = Infallible;

    fn poll_frame(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
    ) -> Poll<Option<Result<Frame<Bytes>, Infallible>>> {
        let next = match self.first.take() {
            None => self.rest.poll_recv(context),
            first => Poll::Ready(first),
        };
        let text = |sent| match sent {
            Sent::Part(text) => text,
            Sent::End(reply) => reply.object + "\n",
        };
        next.map(|sent| sent.map(|sent| Ok(Frame::data(text(sent).into()))))
    }
}
