//! Robots, checked by a simulator that reads their files for itself; and the co-process they talk to.

use std::collections::{BTreeMap, HashSet};
use std::io::{BufRead, BufReader, Read, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::LazyLock;
use std::time::Duration;

use serde_json::Value;
use turnwise::{Alg, Costs, Cube, ErrorKind, Goal, Metric, Position, Problem, Puzzle, Random};
use turnwise::{MoveSet, Robot, Solution, Solver, TableFolder};

use super::{stdout, turnwise};

const FLIP_AND_TURN: &str = include_str!("../../methods/robots/flip-and-turn.toml");
const FLIP_AND_SWING: &str = include_str!("../../methods/robots/flip-and-swing.toml");
const TWO_GRIPPER: &str = include_str!("../../methods/robots/two-gripper.toml");
/// It has no grips, turns one way only, and can turn two layers.
const ONE_WAY: &str = r#"format = 1
actions = [
    { name = "one", effect = "D", time = 2 },
    { name = "two", effect = "Dw", time = 3 },
    { name = "tip", effect = "x", time = 4 },
    { name = "spin", effect = "y", time = 5 },
]"#;
const SCRAMBLE: &str = "B' R2 U' F' R2 U B' R B' U2 B2 D L B U' B U2 B' L F";

static SOLVER: LazyLock<Solver> =
    LazyLock::new(|| Solver::new().tables(TableFolder::none()).memory(30 << 20));

/// A robot with a motor on each of these faces, which never reorients the cube.
fn motors(faces: &str) -> String {
    let turns = faces
        .chars()
        .flat_map(|it| [format!("{it}"), format!("{it}'")]);
    let actions =
        turns.map(|it| format!("[[actions]]\nname = {it:?}\neffect = {it:?}\ntime = 1\n"));
    format!("format = 1\n{}", String::from_iter(actions))
}

type Grip = BTreeMap<String, Value>;

struct Simulator(Value);

fn settings(table: &Value) -> impl Iterator<Item = (&String, &Value)> {
    table.as_object().into_iter().flatten()
}

fn meets(grip: &Grip, condition: &Value) -> bool {
    settings(condition).all(|(part, wanted)| match wanted {
        Value::Array(any) => any.contains(&grip[part]),
        one => *one == grip[part],
    })
}

impl Simulator {
    fn new(file: &str) -> Self {
        Self(toml::from_str(file).unwrap())
    }

    fn start(&self) -> Grip {
        let first = |(part, positions): (&String, &Value)| (part.clone(), positions[0].clone());
        settings(&self.0["grip"]).map(first).collect()
    }

    /// Each action that is possible: its name and time, and the grip and position after it.
    fn options(&self, grip: &Grip, position: &Position) -> Vec<(&str, f64, Grip, Position)> {
        let actions = self.0["actions"].as_array().unwrap().iter();
        let options = actions.filter(|it| meets(grip, &it["from"])).map(|action| {
            let mut next = grip.clone();
            next.extend(settings(&action["to"]).map(|(part, to)| (part.clone(), to.clone())));
            let effect: Alg = action["effect"].as_str().unwrap_or("").parse().unwrap();
            let (name, time) = (action["name"].as_str(), action["time"].as_f64());
            (
                name.unwrap(),
                time.unwrap(),
                next,
                position.apply(&effect).unwrap(),
            )
        });
        options.collect()
    }

    /// Where the actions leave the puzzle, and how long they take.
    fn run(&self, start: &Position, actions: &[impl AsRef<str>]) -> (Position, f64) {
        let (mut grip, mut position, mut total) = (self.start(), start.clone(), 0.0);
        for name in actions.iter().map(AsRef::as_ref) {
            let option = self
                .options(&grip, &position)
                .into_iter()
                .find(|it| it.0 == name);
            let (_, time, next, moved) = option.expect("the action is possible in this grip");
            (grip, position, total) = (next, moved, total + time);
        }
        assert!(meets(&grip, &self.0["end"]));
        (position, total)
    }

    /// The least time of any actions at all that solve `start`.
    fn least_time(&self, start: &Position) -> f64 {
        let mut waiting = BTreeMap::from([((0, 0), (self.start(), start.clone()))]);
        let (mut seen, mut count) = (HashSet::new(), 0);
        loop {
            let ((millis, _), (grip, position)) = waiting.pop_first().unwrap();
            if !seen.insert((format!("{grip:?}"), position.facelets().unwrap())) {
                continue;
            }
            if meets(&grip, &self.0["end"]) && position.is_solved() {
                return millis as f64 / 1e3;
            }
            for (_, time, grip, position) in self.options(&grip, &position) {
                count += 1;
                waiting.insert(
                    (millis + (time * 1e3).round() as u64, count),
                    (grip, position),
                );
            }
        }
    }
}

fn problem(puzzle: &Puzzle, file: &str) -> Problem {
    Problem::new(puzzle).robot(Robot::parse(file).unwrap())
}

/// The solution and where its actions lead, once they are seen to take the time that it says.
fn performed(file: &str, problem: &Problem, start: &Position) -> (Solution, Position) {
    let solution = SOLVER.solve(problem, start).unwrap();
    let (end, time) = Simulator::new(file).run(start, solution.actions().unwrap());
    assert!(
        (time - solution.cost().unwrap()).abs() < 1e-6,
        "{solution:?}"
    );
    (solution, end)
}

fn solved(file: &str, problem: &Problem, start: &Position) -> Solution {
    let (solution, end) = performed(file, problem, start);
    assert!(end.is_solved() && start.apply(solution.alg()).unwrap().is_solved());
    solution
}

fn hurried(problem: Problem) -> Problem {
    problem.time(Duration::from_millis(20)).at_least_one(true)
}

#[test]
fn the_actions_solve_random_cubes_however_they_are_held() {
    let mut random = Random::seeded(1);
    for file in [
        FLIP_AND_TURN,
        FLIP_AND_SWING,
        TWO_GRIPPER,
        ONE_WAY,
        &motors("RFDLB"),
    ] {
        let problem = hurried(problem(&Puzzle::cube(), file));
        for hold in ["", "x", "y' z", "M"] {
            let cube = Position::from(Cube::random(&mut random));
            solved(file, &problem, &cube.apply(&hold.parse().unwrap()).unwrap());
        }
    }
}

#[test]
fn near_solved_no_actions_at_all_are_quicker() {
    for (puzzle, file, scrambles) in [
        ("3x3x3", FLIP_AND_TURN, &["", "U", "R2 L", "B' D2 F"][..]),
        ("3x3x3", TWO_GRIPPER, &["U2", "D B'", "x R F'"]),
        ("3x3x3", ONE_WAY, &["R", "U D2 F'"]),
        ("2x2x2", FLIP_AND_SWING, &["U", "R F2", "y L U' B"]),
        ("2x2x2", TWO_GRIPPER, &["U F'", "R2 U"]),
        ("2x2x2", &motors("RU"), &["R", "R U'"]),
        ("2x2x2", &motors("RFLB"), &["U"]),
    ] {
        let puzzle = Puzzle::named(puzzle).unwrap();
        let problem = problem(&puzzle, file);
        for scramble in scrambles {
            let start = puzzle.solved().apply(&scramble.parse().unwrap()).unwrap();
            let least = Simulator::new(file).least_time(&start);
            assert_eq!(
                solved(file, &problem, &start).cost(),
                Some(least),
                "{scramble}"
            );
        }
    }
}

#[test]
fn the_search_is_quicker_than_a_short_solution_translated() {
    let start = Cube::random(&mut Random::seeded(2)).into();
    for file in [FLIP_AND_TURN, TWO_GRIPPER] {
        let problem = problem(&Puzzle::cube(), file);
        let translated = solved(file, &problem.clone().max_length(20), &start);
        assert!(solved(file, &problem, &start).cost() < translated.cost());
    }
}

#[test]
fn a_robot_reaches_other_goals_and_keeps_to_its_faces() {
    let (cube, pocket) = (Puzzle::cube(), Puzzle::named("2x2x2").unwrap());
    let (start, gripper) = (
        cube.parse_position(SCRAMBLE).unwrap(),
        problem(&cube, TWO_GRIPPER),
    );

    let goal = cube.parse_position("U2 D2 F2 B2 R2 L2").unwrap();
    let (solution, end) = performed(
        TWO_GRIPPER,
        &hurried(gripper.clone().goal(goal.clone())),
        &start,
    );
    assert_eq!(
        (start.apply(solution.alg()).unwrap(), end.to_cube()),
        (goal.clone(), goal.to_cube())
    );

    let edges = Goal::parse(&cube, "eo").unwrap();
    let (_, end) = performed(TWO_GRIPPER, &gripper.clone().goal(edges.clone()), &start);
    assert_eq!(
        SOLVER
            .solve(&Problem::new(&cube).goal(edges), &end)
            .unwrap()
            .length(),
        0
    );

    let five = gripper.moves(MoveSet::parse(&cube, "U,R,F,D,L").unwrap());
    assert!(
        !solved(TWO_GRIPPER, &hurried(five), &start)
            .to_string()
            .contains('B')
    );

    let two = motors("RU");
    solved(
        &two,
        &problem(&cube, &two),
        &cube.parse_position("R U2 R' U R").unwrap(),
    );
    let stuck = SOLVER.solve(&problem(&cube, &two), &start).unwrap_err();
    assert_eq!(stuck.kind(), ErrorKind::Unreachable);

    for file in [FLIP_AND_TURN, &motors("DLB")] {
        solved(
            file,
            &problem(&pocket, file),
            &pocket.parse_position(SCRAMBLE).unwrap(),
        );
    }
}

#[test]
fn the_command_prints_the_actions_of_a_file_for_each_cube() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("own.toml");
    std::fs::write(&path, ONE_WAY).unwrap();
    let mut command = turnwise();
    command
        .args(["solve", "--batch", "-", "--robot"])
        .arg(&path);
    let output = command.write_stdin("D\nF2 R\n").assert().success();
    let lines = Vec::from_iter(output.get_output().stdout.lines().map(Result::unwrap));
    assert_eq!(lines[0], "one one one");
    let start = Puzzle::cube().parse_position("F2 R").unwrap();
    let actions = Vec::from_iter(lines[1].split(' '));
    assert!(Simulator::new(ONE_WAY).run(&start, &actions).0.is_solved());
}

#[test]
fn a_bad_robot_file_gets_its_place_and_the_cause() {
    let file = |action: &str| {
        let turn = r#"{ name = "turn", effect = "D", time = 1, from = { lid = "open" } }"#;
        format!("format = 1\ngrip.lid = [\"open\", \"shut\"]\nactions = [{turn},\n{{ {action} }}]")
    };
    for (action, cause) in [
        (
            r#"name = "a", time = -1"#,
            "line 4: the time of `a` must be",
        ),
        (
            r#"name = "a", time = nan"#,
            "line 4: the time of `a` must be",
        ),
        (r#"name = "a""#, "line 4: missing field `time`"),
        (
            r#"name = "a b", time = 1"#,
            "line 4: an action's name must be one word",
        ),
        (
            r#"name = "a", time = 1, efect = "x""#,
            "line 4: unknown field `efect`",
        ),
        (
            r#"name = "a", time = 1, effect = "Q""#,
            "line 4: the effect `Q`: ",
        ),
        (
            r#"name = "a", time = 1, effect = "R U""#,
            "more than one axis",
        ),
        (
            r#"name = "a", time = 1, to.led = "shut""#,
            "line 4: unknown part `led`",
        ),
        (
            r#"name = "a", time = 1, from.lid = "up""#,
            "no position `up`, only `open` and `shut`",
        ),
        (
            r#"name = "a", time = 1, to.lid = ["open", "shut"]"#,
            "line 4: `to` takes one",
        ),
        (
            r#"name = "turn", time = 1"#,
            "line 4: two actions are named `turn`",
        ),
        (
            r#"name = "a", time = 1, effect = "D", to.lid = "shut", from.lid = "open""#,
            "`lid` at `shut`, there is no face",
        ),
    ] {
        let error = Robot::parse(&file(action)).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::BadFile);
        assert!(error.message().contains(cause), "{error}");
    }
    let endless = file(r#"name = "a", time = 1"#) + "\nend.lid = \"shut\"";
    assert!(
        Robot::parse(&endless)
            .unwrap_err()
            .message()
            .contains("`end`")
    );
}

#[test]
fn with_costs_a_maximum_length_is_counted_in_the_metric_and_the_first_will_do() {
    let cube = Puzzle::cube();
    let start = cube.parse_position(SCRAMBLE).unwrap();
    for (metric, most) in [(Metric::Htm, 20), (Metric::Qtm, 28), (Metric::Axial, 17)] {
        let plain = Problem::new(&cube).metric(metric).max_length(most);
        let priced = plain.clone().costs(Costs::named("flip-and-turn").unwrap());
        let [first, answer, timed] =
            [plain, priced.clone(), hurried(priced)].map(|it| SOLVER.solve(&it, &start).unwrap());
        assert!(first.length().max(answer.length()) <= most);
        assert!(timed.length() <= most && timed.cost() <= answer.cost());
        assert!(start.apply(timed.alg()).unwrap().is_solved());
    }
}

#[test]
fn at_least_one_answers_when_there_is_no_time() {
    for options in [
        "--moves U,R,F,D,L",
        "--max-length 20",
        "--costs flip-and-turn --max-length 21",
        "--robot two-gripper",
        "--optimal",
        "--all --goal cross",
    ] {
        // A scramble could be undone at once.
        let cube = SCRAMBLE.parse::<Cube>().unwrap().to_string();
        let mut arguments = vec!["solve", "--memory", "16M", "--time", "0.000001ms", &cube];
        arguments.extend(options.split(' '));
        turnwise().args(&arguments).assert().code(3);
        arguments.push("--at-least-one");
        assert_eq!(stdout(&arguments).lines().count(), 1, "{options}");
    }
    let impossible = [
        "solve",
        "--time",
        "1s",
        "--at-least-one",
        "--max-length",
        "2",
        "R U F",
    ];
    turnwise().args(impossible).assert().code(3);
}

/// `solve --batch -`, as a robot's program talks to it.
struct CoProcess(Child);

impl CoProcess {
    fn start(tables: &Path, options: &str) -> Self {
        let mut command = Command::new(env!("CARGO_BIN_EXE_turnwise"));
        command
            .args(["solve", "--batch", "-"])
            .args(options.split(' '));
        command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        Self(command.env("TURNWISE_TABLES", tables).spawn().unwrap())
    }

    fn solve(&mut self, count: usize) {
        let mut answers = BufReader::new(self.0.stdout.as_mut().unwrap()).lines();
        let mut random = Random::seeded(3);
        for _ in 0..count {
            let cube = Position::from(Cube::random(&mut random));
            writeln!(
                self.0.stdin.as_ref().unwrap(),
                "{}",
                cube.facelets().unwrap()
            )
            .unwrap();
            let answer = answers.next().unwrap().unwrap();
            assert!(cube.apply(&answer.parse().unwrap()).unwrap().is_solved());
        }
    }

    /// Closes its input, and returns the rest of its standard error.
    fn end(mut self) -> String {
        drop(self.0.stdin.take());
        let mut notes = String::new();
        (self.0.stderr.as_mut().unwrap().read_to_string(&mut notes)).unwrap();
        assert!(self.0.wait().unwrap().success(), "{notes}");
        notes
    }
}

impl Drop for CoProcess {
    fn drop(&mut self) {
        let _ = self.0.kill();
    }
}

#[test]
fn a_timed_co_process_answers_while_a_table_cannot_be_had() {
    let folder = tempfile::tempdir().unwrap();
    // As another process would, hold the right to build the table that 100 cubes repay.
    let lock = std::fs::File::create(folder.path().join("short-htm-tails.lock")).unwrap();
    lock.lock().unwrap();
    let mut process = CoProcess::start(folder.path(), "--time 5ms --at-least-one --memory 64M");
    let (done, waiting) = std::sync::mpsc::channel::<()>();
    let watchman = std::thread::spawn(move || {
        let is_stuck = waiting.recv_timeout(Duration::from_secs(60)).is_err();
        drop(lock);
        is_stuck
    });
    process.solve(110);
    process.end();
    done.send(())
        .expect("the answers came while the lock was held");
    assert!(!watchman.join().unwrap());
}

#[test]
fn once_ready_a_co_process_gets_no_more_tables() {
    let folder = tempfile::tempdir().unwrap();
    let names = || {
        let tables = TableFolder::at(folder.path()).list().unwrap();
        Vec::from_iter(tables.iter().map(|it| it.name().to_owned()))
    };
    let mut process = CoProcess::start(
        folder.path(),
        "--ready --time 5ms --at-least-one --memory 40M",
    );
    let mut notes = BufReader::new(process.0.stderr.as_mut().unwrap()).lines();
    assert!(notes.any(|line| line.unwrap() == "ready"));
    let before = names();
    assert!(before.contains(&"short-htm-tails".into()), "{before:?}");
    process.solve(110);
    assert_eq!((process.end(), names()), (String::new(), before));
}
