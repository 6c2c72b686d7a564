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
use serde_json::{Map, Value, json};
use tokio::sync::{OwnedSemaphorePermit, Semaphore, mpsc, watch};
use tokio::time::{sleep, timeout};

use super::call::{Call, Route};
use super::demand::Demand;
use super::reply::{Reply, line};
use crate::cli::report::note;
use crate::{Cancel, Control, ErrorKind, Progress, Solver};

/// The media type of a reply that reports progress: one JSON object a line.
pub(super) const LINES: &str = "application/x-ndjson";

/// The most requests at work at once. They share the cores, so none waits for another to end.
const MAX_JOBS: usize = 128;
/// The least time between two reports of progress.
const REPORT_EVERY: Duration = Duration::from_millis(100);
/// How long cancelled work is given to hand in its best answer.
const GRACE: Duration = Duration::from_secs(2);

pub(super) struct Jobs {
    solver: Solver,
    time: Duration,
    demand: Arc<Demand>,
    places: Arc<Semaphore>,
}

pub(super) struct Job {
    route: Route,
    body: Vec<u8>,
    solver: Solver,
    time: Duration,
    demand: Arc<Demand>,
    place: OwnedSemaphorePermit,
    /// Where to keep what is known so far, if the client wants it.
    news: Option<watch::Sender<Map<String, Value>>>,
}

impl Jobs {
    pub(super) fn new(solver: Solver, time: Duration) -> Self {
        Self {
            demand: Arc::new(Demand::new(solver.clone())),
            solver,
            time,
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
            solver: self.solver.clone(),
            time: self.time,
            demand: Arc::clone(&self.demand),
            place,
            news: None,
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
    /// Does the work. Dropping the future, as the server does when a client leaves, cancels it.
    pub(super) async fn finish(self) -> Reply {
        let switch = CancelOnDrop(Cancel::new());
        let control = Control::new().cancel_with(&switch.0);
        let control = control.on_progress(move |progress| match (progress, &self.news) {
            (Progress::Note(text), _) => note(text),
            (_, Some(news)) => news.send_modify(|known| record(known, progress)),
            (_, None) => {}
        });
        let mut work = tokio::task::spawn_blocking(move || {
            let _place = self.place;
            Call::make(
                self.route,
                &self.body,
                self.solver.control(control),
                self.demand,
            )
        });
        let done = match timeout(self.time, &mut work).await {
            Ok(done) => done,
            Err(_) => {
                drop(switch);
                match timeout(GRACE, work).await {
                    Ok(Ok(best)) if best.is_answer() => Ok(best),
                    _ => Ok(Reply::refusal(
                        StatusCode::UNPROCESSABLE_ENTITY,
                        ErrorKind::NoSolution,
                        format!(
                            "no answer within the server's time limit of {:?}, which `turnwise serve --time` sets",
                            self.time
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

    /// Does the work, sending lines of progress and then the answer.
    pub(super) fn stream(mut self) -> Response {
        let (lines, body) = mpsc::channel(2);
        let (news, mut known) = watch::channel(Map::new());
        self.news = Some(news);
        tokio::spawn(async move {
            let mut work = pin!(self.finish());
            loop {
                tokio::select! {
                    reply = &mut work => break lines.send(reply.into_line()).await.ok(),
                    () = lines.closed() => break None,
                    () = sleep(REPORT_EVERY) => {}
                }
                // Each report holds all that is known, so a slow reader can miss some.
                if let Ok(room) = lines.try_reserve()
                    && known.has_changed().unwrap_or(false)
                {
                    room.send(line(&json!({ "progress": *known.borrow_and_update() })));
                }
            }
        });
        ([(CONTENT_TYPE, LINES)], Body::new(Lines(body))).into_response()
    }
}

fn record(known: &mut Map<String, Value>, progress: Progress<'_>) {
    let news = match progress {
        Progress::Building { name, .. } => {
            json!({ "task": format!("building {name}"), "done": null, "total": null })
        }
        Progress::Step { task, done, total } if done < total => {
            json!({ "task": task, "done": done, "total": total })
        }
        Progress::Step { .. } => json!({ "task": null, "done": null, "total": null }),
        Progress::Found { alg, length } => json!({ "solution": alg.to_string(), "length": length }),
        Progress::LowerBound(length) => json!({ "lower_bound": length }),
        _ => return,
    };
    if let Value::Object(news) = news {
        known.extend(news);
    }
    known.retain(|_, value| !value.is_null());
}

struct Lines(mpsc::Receiver<Bytes>);

impl HttpBody for Lines {
    type Data = Bytes;
    type Error = Infallible;

    fn poll_frame(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
    ) -> Poll<Option<Result<Frame<Bytes>, Infallible>>> {
        (self.0.poll_recv(context)).map(|line| line.map(|line| Ok(Frame::data(line))))
    }
}
