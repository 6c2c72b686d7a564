//! The JSON routes in WebAssembly. `js/routes.js` is the other side.

#![cfg(target_family = "wasm")]

use std::cell::RefCell;
use std::sync::Mutex;

use serde_json::json;
use turnwise::api::routes::{Call, ROUTES};
use turnwise::api::{
    CUT_SHORT, Options, ProgressEvent, Storage, Summary, Traffic, failure_json, parse_size,
};
use turnwise::{Control, Error, ErrorKind, Problem, Solver};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    /// What keeps tables between visits, and hears of progress.
    pub type Host;

    #[wasm_bindgen(method)]
    fn size(this: &Host, name: &str) -> Option<usize>;

    #[wasm_bindgen(method)]
    fn read(this: &Host, name: &str, into: &mut [u8]) -> bool;

    #[wasm_bindgen(method)]
    fn write(this: &Host, name: &str, bytes: &[u8]);

    /// A report that is `routine` only says how far a task has got, and may be dropped.
    #[wasm_bindgen(method)]
    fn progress(this: &Host, report: &str, routine: bool);
}

thread_local! {
    static HOST: RefCell<Option<Host>> = const { RefCell::new(None) };
}

fn with_host<T>(act: impl FnOnce(&Host) -> T) -> T {
    HOST.with_borrow(|host| act(host.as_ref().expect("`Routes::new` sets the host")))
}

#[wasm_bindgen]
pub struct Routes {
    solver: Solver,
    traffic: Traffic,
    /// The tables to get before the next call.
    forecast: Option<(Problem, u64)>,
}

#[wasm_bindgen]
impl Routes {
    /// `memory` is a size such as `512M`.
    #[wasm_bindgen(constructor)]
    pub fn new(host: Host, memory: &str) -> Result<Self, JsError> {
        HOST.set(Some(host));
        let storage = Storage {
            size: |name| with_host(|host| host.size(name)),
            read: |name, into| with_host(|host| host.read(name, into)),
            write: |name, bytes| with_host(|host| host.write(name, bytes)),
        };
        // Half of all that can be addressed, which is also the largest that one table can be.
        let memory = parse_size(memory)?.min(isize::MAX as u64);
        Ok(Self {
            solver: Solver::new()
                .threads(1)
                .memory(memory)
                .tables(storage.folder()),
            traffic: Traffic::waiting(),
            forecast: None,
        })
    }

    /// The route's object, or that of its error.
    pub fn call(&mut self, route: &str, options: &str) -> String {
        let known = Mutex::new(Summary::default());
        let control = Control::new().on_progress(move |progress| {
            let (event, mut known) = (
                ProgressEvent::from(progress),
                known.lock().expect("there is one thread"),
            );
            let routine = matches!(event, ProgressEvent::Step(_));
            known.add(event);
            with_host(|host| host.progress(&json!(*known).to_string(), routine));
        });
        let solver = self.solver.clone().control(control);
        if let Some((problem, count)) = self.forecast.take() {
            // If it fails, the smaller tables still answer.
            let _ = solver.prepare(&problem, count);
        }
        let unknown = || Error::new(ErrorKind::Usage, format!("there is no route `{route}`"));
        let route = ROUTES.iter().find(|it| it.0 == route).ok_or_else(unknown);
        let (route, options) = match route.and_then(|it| Ok((it.1, Options::parse(options)?))) {
            Ok(request) => request,
            Err(error) => return failure_json(None, &error).to_string(),
        };
        let mut list = String::new();
        let mut ahead = |piece: &str| {
            list += piece;
            Ok(())
        };
        let mut call = Call::new(options, &solver, &self.traffic, &mut ahead);
        let outcome = route(&mut call);
        let input = call.input;
        self.forecast = call.forecast;
        match outcome {
            Ok(rest) => list + &rest,
            Err(error) if list.is_empty() => failure_json(input, &error).to_string(),
            Err(_) => list + CUT_SHORT,
        }
    }
}
