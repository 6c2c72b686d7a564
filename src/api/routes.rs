//! Every verb from JSON to JSON, for a caller who may name no file and whose answers are capped.
//!
//! A route that is named after a command takes its options and gives what it prints.

use serde_json::{Value, json};

use super::page::{self, FramesRequest, LinkRequest};
use super::{
    Ahead, AlgAnswer, AlgRequest, AlgSetRequest, Files, GroupRequest, GroupVerb, Notation, Options,
};
use super::{ReadRequest, ScrambleRequest, ShowForm, SolveRequest, Traffic};
use crate::{Error, ErrorKind, Problem, Puzzle, Result, Solver};

/// The most scrambles, or algs that disturb few pieces, in one answer.
const MAX_ITEMS: usize = 10_000;
/// The most algs for one case of a set.
const MAX_CASE_ALGS: u32 = 100;
/// The most moves of an alg that has to be written out.
const MAX_MOVES: u64 = 100_000;

/// Answers a call with the text of an object, or with as much of it as has not gone ahead.
pub type Route = fn(&mut Call) -> Result<String>;

pub const ROUTES: &[(&str, Route)] = &[
    ("solve", solve),
    ("check", check),
    ("show", show),
    ("batch", batch),
    ("scramble", scramble),
    ("alg", alg),
    ("algset", algset),
    ("fmc", fmc),
    ("group", group),
    ("info", info),
    ("net", net),
    ("frames", frames),
    ("link", link),
    #[cfg(feature = "scan-pixels")]
    ("face", face),
    #[cfg(feature = "scan-pixels")]
    ("scan", scan),
];

/// What a route is given, and what it leaves for its caller besides the answer.
pub struct Call<'a> {
    options: Options,
    solver: &'a Solver,
    traffic: &'a Traffic,
    ahead: Ahead<'a>,
    /// The position or alg that an error is about.
    pub input: Option<Value>,
    /// Arguments for [`Solver::prepare`], which the caller should do on the side.
    pub forecast: Option<(Problem, u64)>,
}

impl<'a> Call<'a> {
    pub fn new(
        options: Options,
        solver: &'a Solver,
        traffic: &'a Traffic,
        ahead: Ahead<'a>,
    ) -> Self {
        Self {
            options,
            solver,
            traffic,
            ahead,
            input: None,
            forecast: None,
        }
    }

    /// Takes the text that the call is about, which an error then repeats.
    fn input(&mut self, name: &'static str) -> Result<String> {
        let text: String = self.options.require(name)?;
        self.input = Some(text.as_str().into());
        Ok(text)
    }

    fn named_puzzle(&mut self) -> Result<Option<Puzzle>> {
        let name: Option<String> = self.options.take("puzzle")?;
        name.map(|name| Files::Forbidden.puzzle(&name)).transpose()
    }

    fn puzzle(&mut self) -> Result<Puzzle> {
        Ok(self.named_puzzle()?.unwrap_or_else(Puzzle::cube))
    }

    /// The request that `take` makes of all the options that are left.
    fn rest<T>(&mut self, take: impl FnOnce(&mut Options) -> Result<T>) -> Result<T> {
        let request = take(&mut self.options)?;
        self.options.end().map(|()| request)
    }
}

fn check_count(count: usize) -> Result<()> {
    if !(1..=MAX_ITEMS).contains(&count) {
        let message = format!("`n` must be from 1 to the limit of {MAX_ITEMS}");
        return Err(Error::new(ErrorKind::Limit, message));
    }
    Ok(())
}

fn solve(call: &mut Call) -> Result<String> {
    let (text, puzzle) = (call.input("position")?, call.puzzle()?);
    let job = call
        .rest(SolveRequest::take)?
        .job(&puzzle, Files::Forbidden)?;
    let answer = job.json(call.solver, &text, call.ahead)?;
    call.forecast = call.traffic.count(&job.problem);
    Ok(answer.text)
}

fn check(call: &mut Call) -> Result<String> {
    let (text, puzzle) = (call.input("position")?, call.puzzle()?);
    let job = call.rest(ReadRequest::take)?.job(&puzzle)?;
    Ok(job.check(call.solver, &text)?.json(&text).to_string())
}

fn show(call: &mut Call) -> Result<String> {
    let (text, puzzle) = (call.input("position")?, call.puzzle()?);
    let form = call.options.parsed("as")?.unwrap_or(ShowForm::Net);
    let job = call.rest(ReadRequest::take)?.job(&puzzle)?;
    let shown = job.show(call.solver, &text, form, false)?;
    Ok(form.json(&text, &shown).to_string())
}

fn batch(call: &mut Call) -> Result<String> {
    let (text, puzzle) = (call.options.require::<String>("text")?, call.puzzle()?);
    let column = call.options.parsed("column")?;
    let job = call.rest(ReadRequest::take)?.job(&puzzle)?;
    Ok(job.split(text.as_bytes(), column)?.to_string())
}

fn scramble(call: &mut Call) -> Result<String> {
    let (count, puzzle) = (call.options.take("n")?.unwrap_or(1), call.named_puzzle()?);
    check_count(count)?;
    let request = call.rest(ScrambleRequest::take)?;
    let mut scrambler = request.scrambler(puzzle, Files::Forbidden, call.solver)?;
    let scrambles = scrambler.take(call.solver, count)?;
    let mut object = json!({"scramble": scrambles[0], "scrambles": scrambles});
    if request.set.is_some() {
        object["cases"] = scrambler.case_names().into();
    }
    if request.form == Some(super::ScrambleForm::Html) {
        object["html"] = scrambler.sheet(&scrambles)?.into();
    }
    Ok(object.to_string())
}

fn alg(call: &mut Call) -> Result<String> {
    let algs = match call.options.take::<Vec<String>>("algs")? {
        Some(algs) => algs,
        None => vec![call.options.require("alg")?],
    };
    let algs: Vec<&str> = algs.iter().map(String::as_str).collect();
    call.input = Some(AlgAnswer::input_json(&algs));
    let (puzzle, request) = (call.puzzle()?, call.rest(AlgRequest::take)?);
    // An alg that cannot be read gets its error from the verb.
    if request.writes_out()
        && let [text] = algs[..]
        && let Ok(alg) = Notation::of(request.from, &puzzle, text).read(&puzzle, text)
    {
        page::check_length(&alg, MAX_MOVES)?;
    }
    Ok(request
        .answer(&puzzle, &algs, call.solver.context().control)?
        .json(&algs)
        .to_string())
}

fn algset(call: &mut Call) -> Result<String> {
    let (puzzle, request) = (call.named_puzzle()?, call.rest(AlgSetRequest::take)?);
    if request
        .algs
        .is_some_and(|count| count.get() > MAX_CASE_ALGS)
    {
        return Err(Error::usage(format!(
            "`algs` must be from 1 to {MAX_CASE_ALGS}"
        )));
    }
    let answer = request.answer(puzzle, Files::Forbidden, call.solver)?;
    Ok(answer.json().to_string())
}

fn fmc(call: &mut Call) -> Result<String> {
    let request = call.rest(super::FmcRequest::take)?;
    call.input = Some(request.scramble.as_str().into());
    Ok(request.json(call.solver)?.to_string())
}

fn group(call: &mut Call) -> Result<String> {
    let (puzzle, request) = (call.puzzle()?, GroupRequest::take(&mut call.options)?);
    let mut verb = call.rest(GroupVerb::take)?;
    match &mut verb {
        GroupVerb::Positions { count, .. } => check_count(*count.get_or_insert(MAX_ITEMS))?,
        GroupVerb::Contains { position } => call.input = Some(position.trim().into()),
        GroupVerb::FindAlgs(wanted) => check_count(wanted.count)?,
        _ => {}
    }
    Ok(request.job(&puzzle)?.json(call.solver, &verb)?.to_string())
}

fn info(call: &mut Call) -> Result<String> {
    call.options.end()?;
    Ok(page::info()?.to_string())
}

fn net(call: &mut Call) -> Result<String> {
    let puzzle = call.puzzle()?;
    call.options.end()?;
    Ok(page::net(&puzzle)?.to_string())
}

fn frames(call: &mut Call) -> Result<String> {
    let puzzle = call.puzzle()?;
    Ok(call.rest(FramesRequest::take)?.answer(&puzzle)?.to_string())
}

fn link(call: &mut Call) -> Result<String> {
    let puzzle = call.puzzle()?;
    Ok(call.rest(LinkRequest::take)?.answer(&puzzle)?.to_string())
}

#[cfg(feature = "scan-pixels")]
fn face(call: &mut Call) -> Result<String> {
    Ok(call
        .rest(super::camera::FaceRequest::take)?
        .answer()?
        .to_string())
}

#[cfg(feature = "scan-pixels")]
fn scan(call: &mut Call) -> Result<String> {
    let photos: Option<Vec<String>> = call.options.take("photos")?;
    let rgb: Option<Value> = call.options.take("rgb")?;
    let request = call.rest(super::ScanRequest::take)?;
    let answer = match (photos, rgb) {
        (Some(photos), None) => {
            let photos = photos.iter().map(|it| crate::Photo::unpack(it));
            request.photos(&photos.collect::<Result<Vec<_>>>()?)?
        }
        (None, Some(rgb)) => request.readings(&rgb.to_string())?,
        _ => return Err(Error::usage("give either `photos` or `rgb`")),
    };
    Ok(answer.json().to_string())
}
