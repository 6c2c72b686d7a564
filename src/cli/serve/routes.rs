//! The JSON routes. Those named after a command take its options and return what it prints.

use axum::http::StatusCode;
use serde_json::{Value, json};

use super::call::{Call, Route};
use super::film;
use super::reply::Reply;
use crate::cli::commands::alg::AlgRequest;
use crate::cli::request::{Files, Request, Scrambler};
use crate::text::{list, quote};
use crate::{AlgQuery, AlgSet, Error, ErrorKind, Goal, Group, Method, Puzzle, Result};

/// The most scrambles in one reply.
const MAX_SCRAMBLES: usize = 10_000;
/// The most moves of an alg that has to be written out.
const MAX_MOVES: u64 = 100_000;

const ROUTES: &[(&str, Route)] = &[
    ("solve", solve),
    ("check", check),
    ("show", show),
    ("scramble", scramble),
    ("alg", alg),
    ("algset", algset),
    ("group", group),
    ("info", info),
    ("net", film::net),
    ("frames", film::frames),
];

pub(super) fn find(path: &str) -> Result<Route, Reply> {
    let name = path.strip_prefix("/api/");
    let found = ROUTES.iter().find(|route| Some(route.0) == name);
    found.map(|route| route.1).ok_or_else(|| {
        let known = list(ROUTES.iter().map(|route| route.0));
        let message = format!("nothing is at {}; /api/ has {known}", quote(path));
        Reply::refusal(StatusCode::NOT_FOUND, ErrorKind::UnknownName, message)
    })
}

fn solve(call: &mut Call) -> Result<Value> {
    let text = call.input("position")?;
    let job = call.job()?;
    let answer = job.solve(&call.solver, &text)?;
    call.demand.count(&job.problem);
    Ok(answer.json(&text))
}

fn check(call: &mut Call) -> Result<Value> {
    let text = call.input("position")?;
    call.job()?.check(&text)
}

fn show(call: &mut Call) -> Result<Value> {
    let text = call.input("position")?;
    let form = (call.take::<String>("as")?).map_or("net".into(), |form| form.to_lowercase());
    let shown = call.job()?.show(&text, &form, false)?;
    Ok(json!({"input": text, form: shown}))
}

fn scramble(call: &mut Call) -> Result<Value> {
    let count = call.take("n")?.or(call.take("count")?).unwrap_or(1);
    if !(1..=MAX_SCRAMBLES).contains(&count) {
        let message = format!("`n` must be from 1 to the server's limit of {MAX_SCRAMBLES}");
        return Err(Error::new(ErrorKind::Limit, message));
    }
    let (seed, set) = (call.take("seed")?, call.take::<String>("set")?);
    let request = Request::from_json(json!({
        "puzzle": call.take::<String>("puzzle")?,
        "moves": call.take::<Value>("moves")?,
    }))?;
    call.end()?;
    let mut scrambler = Scrambler::new(&request, set.as_deref(), seed, Files::Forbidden)?;
    let scrambles = scrambler.take(&call.solver, count)?;
    let scrambles: Value = scrambles.iter().map(ToString::to_string).collect();
    Ok(json!({"scramble": scrambles[0], "scrambles": scrambles}))
}

fn alg(call: &mut Call) -> Result<Value> {
    let algs = match call.take::<Vec<String>>("algs")? {
        Some(algs) => algs,
        None => vec![call.input("alg")?],
    };
    let algs: Vec<&str> = algs.iter().map(String::as_str).collect();
    let (puzzle, options) = (call.puzzle()?, call.rest());
    let by_powers = matches!(options["verb"].as_str(), Some("order" | "effect" | "equal"));
    // An alg that cannot be read gets its error from the verb.
    if !by_powers
        && let [text] = algs[..]
        && let Ok(alg) = film::read_alg(&puzzle, options["from"].as_str(), text)
    {
        film::check_length(&alg, MAX_MOVES)?;
    }
    AlgRequest::from_json(options)?.answer(&puzzle, &algs)
}

fn algset(call: &mut Call) -> Result<Value> {
    let set = AlgSet::named(&call.require::<String>("set")?)?;
    let mut query = AlgQuery::new(&set);
    if let Some(name) = call.take::<String>("case")? {
        query = query.case(&name)?;
    }
    if let Some(moves) = call.moves(set.puzzle())? {
        query = query.moves(moves);
    }
    if let Some(metric) = call.take::<String>("metric")? {
        query = query.metric(metric.parse()?);
    }
    match call.take("algs")? {
        Some(count @ 1..=100) => query = query.algs(count),
        Some(_) => return Err(Error::usage("`algs` must be from 1 to 100")),
        None => {}
    }
    if let Some(length) = call.take::<u8>("extra")? {
        query = query.extra(length.into());
    }
    if let Some(length) = call.take("max_length")? {
        query = query.max_length(length);
    }
    let listing = call.take("list")?.unwrap_or(false);
    call.end()?;
    let sheet = match listing {
        true => query.blank_sheet(),
        false => call.solver.find_algs(&query)?,
    };
    Ok(json!({
        "puzzle": set.puzzle().name(),
        "cases": sheet.json().collect::<Value>(),
        "complete": listing || sheet.is_complete(),
    }))
}

fn group(call: &mut Call) -> Result<Value> {
    let (verb, puzzle) = (call.require::<String>("verb")?, call.puzzle()?);
    let group = match call.moves(&puzzle)? {
        Some(moves) => Group::generated_by(&puzzle, &moves),
        None => Group::new(&puzzle),
    };
    let group = group.control(call.solver.context().control.clone());
    match verb.as_str() {
        "order" => {
            call.end()?;
            Ok(json!({"order": group.order()?}))
        }
        "contains" => {
            let text = call.input("position")?;
            call.end()?;
            match group.contains(&puzzle.parse_position(&text)?) {
                Ok(()) => Ok(json!({"input": text, "contains": true})),
                Err(error) if error.kind() == ErrorKind::NotInGroup => {
                    Ok(json!({"input": text, "contains": false, "reason": error.message()}))
                }
                Err(error) => Err(error),
            }
        }
        _ => Err(Error::usage(
            "the server's `group` has the verbs order and contains",
        )),
    }
}

/// The names that the other routes take.
fn info(call: &mut Call) -> Result<Value> {
    call.end()?;
    let named = |name, summary: &str| json!({"name": name, "summary": summary});
    let methods = Method::names().map(|name| Ok(named(name, Method::named(name)?.summary())));
    let goals = Goal::names().map(|(name, summary)| named(name, summary));
    Ok(json!({
        "version": env!("CARGO_PKG_VERSION"),
        "puzzles": Puzzle::NAMES,
        "methods": methods.collect::<Result<Value>>()?,
        "goals": goals.collect::<Value>(),
        "patterns": crate::notation::flubrd::pattern_names().collect::<Value>(),
        "sets": AlgSet::names().collect::<Value>(),
    }))
}
