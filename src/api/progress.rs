//! Progress as JSON: event by event, or summed up for a reader who may miss some.

use serde::Serialize;

use crate::Progress;

/// How far a task has got.
#[derive(Clone, Debug, Serialize)]
pub struct TaskProgress {
    task: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    done: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    total: Option<u64>,
}

/// The best solution so far.
#[derive(Clone, Debug, Serialize)]
pub struct BestSoFar {
    solution: String,
    length: u32,
}

/// One piece of [`Progress`], which can be kept and sent.
#[derive(Clone, Debug, Serialize)]
#[serde(tag = "event", rename_all = "snake_case")]
pub enum ProgressEvent {
    Note {
        text: String,
    },
    Building {
        name: String,
        bytes: u64,
        seconds: f64,
    },
    Step(TaskProgress),
    Found(BestSoFar),
    LowerBound {
        length: u32,
    },
}

impl From<Progress<'_>> for ProgressEvent {
    fn from(progress: Progress<'_>) -> Self {
        match progress {
            Progress::Note(text) => Self::Note { text: text.into() },
            Progress::Building {
                name,
                bytes,
                estimate,
            } => Self::Building {
                name: name.into(),
                bytes,
                seconds: estimate.as_secs_f64(),
            },
            Progress::Step { task, done, total } => Self::Step(TaskProgress {
                task: task.into(),
                done: Some(done),
                total: Some(total),
            }),
            Progress::Found { alg, length } => Self::Found(BestSoFar {
                solution: alg.to_string(),
                length,
            }),
            Progress::LowerBound(length) => Self::LowerBound { length },
        }
    }
}

/// All that the events so far have said.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Summary {
    #[serde(flatten)]
    task: Option<TaskProgress>,
    #[serde(flatten)]
    best: Option<BestSoFar>,
    #[serde(skip_serializing_if = "Option::is_none")]
    lower_bound: Option<u32>,
}

impl Summary {
    pub fn add(&mut self, event: ProgressEvent) {
        match event {
            ProgressEvent::Note { .. } => {}
            ProgressEvent::Building { name, .. } => {
                self.task = Some(TaskProgress {
                    task: format!("building {name}"),
                    done: None,
                    total: None,
                });
            }
            ProgressEvent::Step(task) => self.task = (task.done < task.total).then_some(task),
            ProgressEvent::Found(best) => self.best = Some(best),
            ProgressEvent::LowerBound { length } => self.lower_bound = Some(length),
        }
    }
}
