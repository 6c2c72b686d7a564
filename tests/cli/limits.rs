//! Every verb and engine under a small `--memory`, a short `--time` and Ctrl-C.
//!
//! Nothing here is timed. A job that ignores its limit would run for hours, and is ended once it has
//! had far more processor time than it needs, which a busy machine does not change.
#![cfg(target_os = "linux")]

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::os::unix::process::ExitStatusExt;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::thread::sleep;
use std::time::Duration;

const FILES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/limits");

/// What a word in capitals stands for in a command.
const POSITIONS: &[(&str, &str)] = &[
    (
        "SCRAMBLE",
        "D2 L2 R L' B2 R D' R L2 B L' D2 B2 R2 U2 R L D' L R2 F' U2 D2 F' L",
    ),
    (
        "SUPERFLIP",
        "U R2 F B R B2 R U2 L B2 R U' D' R2 F R' L B2 U2 F2",
    ),
    ("BIG", "(Rw U F' Uw2 L Fw D' B2 Rw' F U' R)7"),
    ("MEGAMINX", "(R++ D-- R-- D++ R++ D++ U' F)11"),
];

/// MiB that `--memory` does not count: the program's own code, stacks and buffers.
const OVERHEAD: u64 = 40;
/// Processor time in which any job here ends, many times over.
const WATCHDOG: Duration = Duration::from_secs(60);
/// Processor time after which a job is well into its work.
const UNDER_WAY: Duration = Duration::from_millis(500);
/// Processor time that a job may use once it has been told to stop, many times what it needs.
const GRACE: Duration = Duration::from_secs(5);
const POLL: Duration = Duration::from_millis(5);
/// Ends a job that hangs without using the processor, after ten minutes or more.
const MAX_POLLS: u32 = 120_000;

const DONE: &[i32] = &[0];
/// An answer, or none within the limits.
const KEPT: &[i32] = &[0, 3];
/// The same, or a refusal of input past a limit.
const KEPT_OR_REFUSED: &[i32] = &[0, 1, 3];
const INTERRUPTED: &[i32] = &[130];

/// What a process has used so far.
struct Usage {
    processor: Duration,
    /// The most resident memory, in MiB.
    peak: u64,
}

impl Usage {
    /// `None` once the process has ended.
    fn of(process: &Child) -> Option<Self> {
        let read = |name| fs::read_to_string(format!("/proc/{}/{name}", process.id())).ok();
        let (status, stat) = (read("status")?, read("stat")?);
        let peak = status.split_once("VmHWM:")?.1.split_whitespace().next()?;
        // After the program's name, the 12th and 13th fields are user and system time, in 10 ms.
        let times = stat.rsplit_once(')')?.1.split_whitespace().skip(11).take(2);
        let ticks: u64 = times.map(|ticks| ticks.parse::<u64>().unwrap()).sum();
        Some(Self {
            processor: Duration::from_millis(10 * ticks),
            peak: peak.parse::<u64>().unwrap() >> 10,
        })
    }
}

/// Follows a process until it ends or `enough` says so, and fails as soon as it has held more than
/// `memory` MiB and the overhead, or has used another `allowance` of processor time.
fn watch(
    process: &Child,
    memory: u64,
    allowance: Duration,
    mut enough: impl FnMut(Duration) -> bool,
) -> Result<(), String> {
    let mut first = None;
    for _ in 0..MAX_POLLS {
        let Some(Usage { processor, peak }) = Usage::of(process) else {
            return Ok(());
        };
        let used = processor - *first.get_or_insert(processor);
        if peak > memory + OVERHEAD {
            return Err(format!(
                "holds {peak} MiB or more, with {memory} MiB allowed"
            ));
        }
        if used > allowance {
            return Err(format!(
                "is still at work after {allowance:?} of processor time"
            ));
        }
        if enough(used) {
            return Ok(());
        }
        sleep(POLL);
    }
    Err("hangs".into())
}

/// What happens to a job while it runs.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Event {
    Nothing,
    CtrlC,
    /// The reader of its output goes away after one line.
    PipeClosed,
}

#[derive(Clone)]
struct Job {
    /// The arguments, between spaces.
    command: String,
    stdin: String,
    event: Event,
    /// In MiB.
    memory: u64,
    exits: &'static [i32],
}

/// A job that ends by itself, within the `--memory` that it names.
fn run(command: &str, exits: &'static [i32]) -> Job {
    let option = command.split_once("--memory ");
    let memory = option.and_then(|(_, rest)| rest.split_once('M')?.0.parse().ok());
    Job {
        command: command.into(),
        stdin: String::new(),
        event: Event::Nothing,
        memory: memory.unwrap_or(0),
        exits,
    }
}

fn timed(command: &str) -> Job {
    run(&format!("{command} --time 200ms"), KEPT)
}

fn cancelled(command: &str) -> Job {
    run(command, INTERRUPTED).with(Event::CtrlC)
}

/// A search of hours, ended in both ways. The first run stores the tables, so Ctrl-C meets the search.
fn endless(command: &str) -> [Job; 2] {
    [timed(command), cancelled(command)]
}

fn spelled_out(word: &str) -> &str {
    let position = POSITIONS.iter().find(|(name, _)| *name == word);
    position.map_or(word, |(_, moves)| moves)
}

impl Job {
    fn with(self, event: Event) -> Self {
        Self { event, ..self }
    }

    fn reading(self, stdin: impl Into<String>) -> Self {
        let stdin = stdin.into();
        Self { stdin, ..self }
    }

    /// In place of what `--memory` allows.
    fn within(self, memory: u64) -> Self {
        Self { memory, ..self }
    }

    fn or_exits(self, exits: &'static [i32]) -> Self {
        Self { exits, ..self }
    }

    fn check(&self, tables: &Path) -> Result<(), String> {
        let notes = tempfile::NamedTempFile::new().unwrap();
        let mut command = Command::new(env!("CARGO_BIN_EXE_turnwise"));
        command.args(self.command.split(' ').map(spelled_out));
        if self.command.contains("--memory") {
            command.args(["--threads", "2"]);
        }
        command.current_dir(FILES).env("TURNWISE_TABLES", tables);
        command
            .stdin(Stdio::piped())
            .stderr(notes.reopen().unwrap());
        command.stdout(match self.event {
            Event::PipeClosed => Stdio::piped(),
            _ => Stdio::null(),
        });
        let mut process = command.spawn().unwrap();
        let (mut input, text) = (process.stdin.take().unwrap(), self.stdin.clone());
        std::thread::spawn(move || input.write_all(text.as_bytes()));

        let outcome = self.follow(&mut process);
        if outcome.is_err() {
            process.kill().unwrap();
        }
        let status = process.wait().unwrap();
        outcome?;
        // As a shell reports it.
        let exit = status.code().or(status.signal().map(|signal| 128 + signal));
        if self.exits.contains(&exit.unwrap()) {
            return Ok(());
        }
        let notes = fs::read_to_string(notes.path()).unwrap();
        Err(format!(
            "ends with {status}, not {:?}\n{notes:.1000}",
            self.exits
        ))
    }

    fn follow(&self, process: &mut Child) -> Result<(), String> {
        match self.event {
            Event::Nothing => return watch(process, self.memory, WATCHDOG, |_| false),
            Event::CtrlC => {
                watch(process, self.memory, WATCHDOG, |used| used >= UNDER_WAY)?;
                let signal = format!("kill -INT {}", process.id());
                Command::new("sh").args(["-c", &signal]).status().unwrap();
            }
            Event::PipeClosed => {
                let output = BufReader::new(process.stdout.take().unwrap());
                let reader = std::thread::spawn(move || output.lines().next());
                watch(process, self.memory, WATCHDOG, |_| reader.is_finished())?;
            }
        }
        watch(process, self.memory, GRACE, |_| false)
    }
}

/// Runs the jobs in turn, from an empty table folder, and reports all that fail.
fn check(jobs: impl IntoIterator<Item = Job>) {
    let tables = tempfile::tempdir().unwrap();
    let failure = |job: Job| {
        let fault = job.check(tables.path()).err()?;
        Some(format!(
            "`turnwise {}` ({:?}) {fault}",
            job.command, job.event
        ))
    };
    let failures: Vec<_> = jobs.into_iter().filter_map(failure).collect();
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

fn check_endless(commands: &[&str]) {
    check(commands.iter().flat_map(|command| endless(command)));
}

#[test]
fn the_short_solver() {
    check([
        run("solve --memory 16M SCRAMBLE", DONE),
        run("solve --memory 16M --costs five-motor SCRAMBLE", DONE),
        timed("solve --memory 16M SCRAMBLE"),
        timed("solve --memory 16M --costs six-motor SCRAMBLE"),
        timed("solve --memory 16M --robot two-gripper SCRAMBLE"),
        timed("solve --memory 16M --moves U,R,F,D,L SCRAMBLE"),
        cancelled("solve --memory 16M --time 10h SCRAMBLE"),
        cancelled("solve --memory 16M --time 10h --costs six-motor SCRAMBLE"),
        timed("solve --memory 16M --max-length 19 SUPERFLIP"),
        cancelled("solve --memory 16M --max-length 19 SUPERFLIP"),
    ]);
}

#[test]
fn the_optimal_solver() {
    check_endless(&[
        "solve --memory 16M --optimal SUPERFLIP",
        "solve --memory 48M --optimal SUPERFLIP",
        "solve --memory 16M --optimal --metric qtm SUPERFLIP",
        "solve --memory 16M --optimal --metric axial SUPERFLIP",
    ]);
}

#[test]
fn the_general_search() {
    check_endless(&[
        "solve --memory 32M --optimal --metric stm SUPERFLIP",
        "solve --memory 32M --optimal --goal ignore=UF,UR --free U SCRAMBLE",
        "solve --memory 32M --optimal --puzzle 4x4x4 BIG",
        "solve --memory 32M --max-length 20 --puzzle megaminx MEGAMINX",
    ]);
}

#[test]
fn lists_stream_and_stop() {
    let whole = "solve --memory 32M --all --goal eo --max-length 8 SCRAMBLE";
    let mut jobs = vec![run(whole, DONE)];
    for command in [
        "solve --memory 32M --all --goal eo --max-length 14 SCRAMBLE",
        "solve --memory 32M --all --max-length 24 R U",
    ] {
        jobs.extend(endless(command));
        jobs.extend(endless(&format!("{command} --json")));
        jobs.push(run(command, DONE).with(Event::PipeClosed));
    }
    check(jobs);
}

#[test]
fn a_short_list_builds_no_large_table_however_often_it_is_asked_for() {
    let job = run(
        "solve --memory 2000M --all R2 L2 U R2 L2 U2 R2 L2 U R2 L2",
        DONE,
    );
    check(vec![job.within(64); 3]);
}

#[test]
fn a_start_near_solved_needs_no_chain() {
    let commands = [
        "solve --memory 100M --puzzle sym1000.grp a b a2",
        "solve --memory 100M --puzzle adj300.grp Gcaa",
        "solve --memory 100M --puzzle loop20.grp Gcaa",
    ];
    check(commands.map(|command| run(command, DONE).within(32)));
}

#[test]
fn words_in_large_groups() {
    let jobs = [
        timed("solve --memory 32M --puzzle order510510.grp --metric qtm Gaaa255255"),
        timed("solve --memory 32M --puzzle sym1000.grp (1,500,3)(7,900)"),
        timed("solve --memory 32M --puzzle adj300.grp (1,300)(2,150)"),
        timed("solve --memory 32M --puzzle loop20.grp (1,2,3)"),
        timed("solve --memory 32M --puzzle 7x7x7 BIG"),
    ];
    check(jobs.map(|job| job.or_exits(KEPT_OR_REFUSED)));
    check(
        ["megaminx MEGAMINX", "4x4x4 BIG"]
            .into_iter()
            .flat_map(|position| {
                let command = format!("solve --memory 64M --puzzle {position}");
                [timed(&command), cancelled(&format!("{command} --time 10h"))]
            }),
    );
}

#[test]
fn methods() {
    let lines = format!("{}\n", spelled_out("SCRAMBLE")).repeat(10_000);
    let many_lines = "solve --memory 32M --method many-lines.toml SCRAMBLE";
    check([
        timed(many_lines).or_exits(KEPT_OR_REFUSED),
        // Lines leave room for the program itself.
        run(
            "solve --memory 50M --method many-lines.toml SCRAMBLE",
            KEPT_OR_REFUSED,
        )
        .within(50 - OVERHEAD),
        cancelled(&format!("{many_lines} --time 10h")).or_exits(&[0, 1, 3, 130]),
        run("solve --memory 32M --method beginner SCRAMBLE", DONE),
        timed("solve --memory 32M --method cfop SCRAMBLE"),
        timed("solve --memory 32M --method roux --max-length 10 SCRAMBLE"),
        timed("solve --memory 32M --method fmc SCRAMBLE"),
        // One position is done once the widest beam is, however much time is left.
        cancelled("solve --memory 32M --method fmc --time 10h --batch -").reading(lines),
    ]);
}

#[test]
fn picture_cubes() {
    check_endless(&[
        "solve --memory 32M --centres track --max-length 19 SUPERFLIP",
        "solve --memory 32M --centres track --optimal SUPERFLIP",
    ]);
}

#[test]
fn groups() {
    check([
        run("group order --memory 32M --puzzle 7x7x7", DONE),
        run(
            "group order --memory 32M --puzzle sym1000.grp",
            KEPT_OR_REFUSED,
        ),
        run(
            "group order --memory 32M --puzzle loop20.grp",
            KEPT_OR_REFUSED,
        ),
        run(
            "group contains --memory 32M --puzzle adj300.grp (1,300)",
            KEPT_OR_REFUSED,
        ),
        cancelled("group order --memory 2000M --puzzle sym1000.grp").or_exits(&[0, 1, 3, 130]),
        run("group distances --memory 32M", &[3]),
        run("group distances --memory 16M --moves R,U", &[3]),
        run("group distances --memory 32M --puzzle 4x4x4", &[3]),
        run(
            "group distances --memory 32M --puzzle order510510.grp --metric qtm",
            KEPT_OR_REFUSED,
        ),
        cancelled("group distances --memory 1000M"),
        cancelled("group distances --memory 1000M --moves R,U"),
        run("group export --memory 16M --puzzle adj300.grp", DONE),
    ]);
    check_endless(&[
        "group find-algs --memory 32M --max-pieces 1 --max-length 30",
        "group find-algs --memory 32M --max-pieces 3 --max-length 30 -n 1000000 --puzzle megaminx",
    ]);
}

#[test]
fn alg_sets() {
    check([
        run("algset huge-set.toml --list --memory 32M", &[1, 3]),
        run("scramble --set huge-set.toml --memory 32M", &[1, 3]),
        run("algset 1lll --list --memory 32M", DONE),
        run("algset pll --case Ga --memory 16M", DONE),
        cancelled("algset 1lll --extra 6 --memory 32M"),
        cancelled("algset f2l --extra 12 --algs 1000000 --memory 32M").or_exits(&[1, 3, 130]),
        cancelled("algset zbll --metric axial --extra 6 --memory 32M"),
    ]);
}

/// Written out, the alg is 16 MB of text.
#[test]
fn long_algs_take_memory_in_proportion_to_their_text() {
    let verbs = [
        "expand",
        "expand --json",
        "expand --as flubrd",
        "simplify",
        "length",
    ];
    check(verbs.map(|verb| run(&format!("alg {verb} (RU)4000000"), DONE).within(96)));
    check([
        run("alg order (RU)999999999", DONE),
        run("alg expand (RU)999999999", &[1]),
        run("solve --memory 16M (RU)999999999", DONE),
    ]);
}

#[test]
fn batches_and_scrambles() {
    let lines = format!("{}\n", spelled_out("SCRAMBLE")).repeat(1_000_000);
    let batch = |verb| cancelled(&format!("{verb} --memory 16M --batch -")).reading(&*lines);
    let scrambles = "scramble --memory 16M -n 1000000000";
    check([
        run("scramble --memory 16M", DONE),
        run("scramble --memory 64M --puzzle megaminx", DONE),
        cancelled(scrambles),
        cancelled(&format!("{scrambles} --set zbll")),
        cancelled(&format!("{scrambles} --puzzle skewb")),
        run(scrambles, DONE).with(Event::PipeClosed),
        batch("solve"),
        batch("check"),
        batch("show --as svg"),
    ]);
}

#[test]
fn building_tables() {
    check([
        run("tables build short --memory 16M", DONE),
        run("tables verify --memory 16M", DONE),
        run("tables build optimal --memory 1M", &[3]),
        cancelled("tables build short --memory 1000M"),
        cancelled("tables build optimal --memory 1000M"),
    ]);
}

/// These take no `--memory`. After Ctrl-C a Digicube session goes on, to the end of its input.
#[test]
fn the_classic_programs() {
    let superflip = "FU RU BU LU FD RD BD LD RF LF RB LB UFR URB UBL ULF DRF DFL DLB DBR\n";
    let digicube = |options, stdin: String| {
        let job = cancelled(options).reading(stdin);
        job.within(512).or_exits(&[0, 130])
    };
    check([
        run("digicube i k", DONE).reading("y\ns\n").within(512),
        digicube(
            "digicube i k",
            format!("{}k20\nsd\n", "1\n3\n-5\n1\n1\n-3\n5\n3\n".repeat(7)),
        ),
        digicube("digicube c4 k", "4\n3\n3\n20\n\n\n\n\n".into()),
        cancelled("acube o a")
            .reading(superflip)
            .within(2000)
            .or_exits(&[0, 130]),
        cancelled("solve3x -s9 loop20.grp")
            .reading("(1,2,3)\n")
            .within(2000),
        run("cubex random", DONE).within(16),
    ]);
}

#[test]
fn forbidden_pairs_are_kept_or_said_not_to_be() {
    let mut command = crate::turnwise();
    command.current_dir(FILES);
    command.args(["solve", "--puzzle", "forbidden-pair.def", "R U"]);
    let output = command.assert().success().get_output().clone();
    let has = |bytes: &[u8], words| String::from_utf8_lossy(bytes).contains(words);
    assert!(!has(&output.stdout, "U' R'") || has(&output.stderr, "ForbiddenPairs"));
}

#[cfg(feature = "web")]
#[test]
fn the_server_rests_once_its_client_has_left() {
    use crate::released::routes::Server;
    use serde_json::{Value, json};

    let (scramble, superflip) = (spelled_out("SCRAMBLE"), spelled_out("SUPERFLIP"));
    let list = json!({"position": scramble, "all": true, "goal": "eo", "max_length": 14});
    let requests = [
        ("solve", list),
        ("solve", json!({"position": superflip, "optimal": true})),
        (
            "solve",
            json!({"position": spelled_out("BIG"), "puzzle": "4x4x4", "optimal": true}),
        ),
        (
            "solve",
            json!({"position": scramble, "method": "fmc", "time": "10h"}),
        ),
        ("algset", json!({"set": "1lll", "extra": 6})),
    ];
    let leave = |route: &str, body: &Value| {
        let server = Server::start(&["--memory", "32M", "--threads", "2", "--time", "10h"]);
        let request = json!({"route": format!("/api/{route}"), "body": body});
        let connection = server.send(&serde_json::from_value(request).unwrap());
        // A server that has refused the request, or cut its list short, is at rest already.
        let mut resting = at_rest();
        watch(&server.process, 32, WATCHDOG, |used| {
            used >= UNDER_WAY || resting(used)
        })?;
        drop(connection);
        watch(&server.process, 32, GRACE, at_rest())?;
        Usage::of(&server.process)
            .map(drop)
            .ok_or("has died".to_owned())
    };
    let failure = |(route, body): &(&str, Value)| {
        let fault = leave(route, body).err()?;
        Some(format!("after /api/{route} {body} the server {fault}"))
    };
    let failures: Vec<_> = requests.iter().filter_map(failure).collect();
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

/// Says when the processor time that it is told has stood still for 100 polls.
#[cfg(feature = "web")]
fn at_rest() -> impl FnMut(Duration) -> bool {
    let (mut last, mut polls) = (Duration::ZERO, 0);
    move |used| {
        polls = if used == last { polls + 1 } else { 0 };
        last = used;
        polls >= 100
    }
}
