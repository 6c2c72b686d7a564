//! `turnwise serve`, over real connections to a server that each test starts.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use serde_json::{Value, json};
use turnwise::{Alg, Puzzle};

/// A position that takes 20 moves, so that no test lasts long enough to prove it.
const SUPERFLIP: &str = "U R2 F B R B2 R U2 L B2 R U' D' R2 F R' L B2 U2 F2";

pub(super) struct Server {
    process: Child,
    host: String,
}

impl Server {
    pub(super) fn start(arguments: &[&str]) -> Self {
        let mut process = Command::new(env!("CARGO_BIN_EXE_turnwise"))
            .args(["serve", "--port", "0", "--memory", "64M", "--threads", "1"])
            .args(arguments)
            .env(
                "TURNWISE_TABLES",
                concat!(env!("CARGO_TARGET_TMPDIR"), "/tables"),
            )
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        let mut address = String::new();
        let mut output = BufReader::new(process.stdout.take().unwrap());
        output.read_line(&mut address).unwrap();
        let host = address.trim().trim_start_matches("http://").to_owned();
        let server = Self { process, host };
        assert!(address.starts_with("http://127.0.0.1:"), "{address}");
        server
    }

    /// Sends a request, with the server's own `Host` unless `headers` has one.
    fn send(&self, line: &str, headers: &str, body: &str) -> TcpStream {
        let mut stream = TcpStream::connect(&self.host).unwrap();
        let patience = Some(Duration::from_secs(100));
        stream.set_read_timeout(patience).unwrap();
        let mut head = format!("{line} HTTP/1.1\r\n{headers}Connection: close\r\n");
        if !headers.contains("Host:") {
            head += &format!("Host: {}\r\n", self.host);
        }
        let request = format!("{head}Content-Length: {}\r\n\r\n{body}", body.len());
        stream.write_all(request.as_bytes()).unwrap();
        stream
    }

    fn exchange(&self, line: &str, headers: &str, body: &str) -> (u16, String) {
        let mut reply = String::new();
        (self.send(line, headers, body).read_to_string(&mut reply)).unwrap();
        let (head, body) = reply.split_once("\r\n\r\n").unwrap();
        let body = match head.contains("transfer-encoding: chunked") {
            // JSON has no carriage return, so every second line is a part.
            true => body.split("\r\n").skip(1).step_by(2).collect(),
            false => body.to_owned(),
        };
        (head[9..12].parse().unwrap(), body)
    }

    pub(super) fn post(&self, route: &str, body: &Value) -> (u16, Value) {
        let (status, text) = self.exchange(&format!("POST /api/{route}"), "", &body.to_string());
        (status, serde_json::from_str(&text).unwrap())
    }

    fn answer(&self, route: &str, body: &Value) -> Value {
        let (status, answer) = self.post(route, body);
        assert_eq!(status, 200, "{answer}");
        answer
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.process.kill().unwrap();
        self.process.wait().unwrap();
    }
}

fn solves(scramble: &str, answer: &Value) -> bool {
    let moves = format!("{scramble} {}", answer["solution"].as_str().unwrap());
    let solved = Puzzle::cube().solved();
    solved.apply(&moves.parse::<Alg>().unwrap()).unwrap() == solved
}

#[test]
fn a_long_list_comes_in_parts_that_make_the_commands_object() {
    let server = Server::start(&[]);
    let arguments = [
        "solve",
        "--all",
        "--goal",
        "eo",
        "--max-length",
        "8",
        "-n",
        "20000",
        "--json",
        "F U",
    ];
    let printed = crate::stdout(&arguments);
    assert!(printed.len() > 1 << 16);
    let body = json!({"position": "F U", "all": true, "goal": "eo", "max_length": 8, "n": 20000});
    for accept in ["", "Accept: application/x-ndjson\r\n"] {
        let (status, text) = server.exchange("POST /api/solve", accept, &body.to_string());
        assert!(status == 200 && text.lines().last() == Some(&*printed));
    }
}

#[test]
fn the_servers_time_limit_ends_a_list_in_whole_json() {
    let server = Server::start(&["--time", "3s"]);
    let list = server.answer("solve", &endless_list());
    assert_eq!(
        (&list["solutions"][0], &list["complete"]),
        (&list["solution"], &json!(false))
    );
}

fn endless_list() -> Value {
    json!({"position": "F U", "all": true, "goal": "eo", "max_length": 14})
}

#[test]
fn an_alg_set_is_listed_and_a_case_gets_an_alg_that_solves_it() {
    let server = Server::start(&[]);
    let (status, list) = server.post("algset", &json!({"set": "pll", "list": true}));
    assert_eq!((status, list["cases"].as_array().unwrap().len()), (200, 21));
    let (_, sheet) = server.post("algset", &json!({"set": "pll", "case": "Aa"}));
    let case = &sheet["cases"][0];
    assert_eq!(case["algs"][0]["length"], 9, "{sheet}");
    let start = Puzzle::cube().parse_position(case["facelets"].as_str().unwrap());
    let alg: Alg = case["algs"][0]["moves"].as_str().unwrap().parse().unwrap();
    let end = start.unwrap().apply(&alg).unwrap();
    let after = |turn| end.apply(&str::parse(turn).unwrap()).unwrap();
    assert!(
        ["", "U", "U2", "U'"]
            .map(after)
            .contains(&Puzzle::cube().solved())
    );
}

#[test]
fn bad_requests_get_a_status_and_an_error_object() {
    let server = Server::start(&[]);
    let (solve, fine) = ("POST /api/solve", r#"{"position": "R"}"#);
    let huge = json!({"position": "R ".repeat(4 << 20)}).to_string();
    let cases = [
        (solve, "", "{", 400, "JSON"),
        (solve, "", "[]", 400, "object"),
        (solve, "", "{}", 400, "position"),
        (solve, "", r#"{"position": 3}"#, 400, "position"),
        (
            solve,
            "",
            r#"{"position": "R", "colour": 1}"#,
            400,
            "colour",
        ),
        (solve, "", &huge, 413, "1 MiB"),
        (solve, "Host: other.test\r\n", fine, 403, "other.test"),
        ("GET /", "Host: other.test\r\n", "", 403, "other.test"),
        (solve, "Origin: http://other.test\r\n", fine, 403, "origin"),
        ("GET /api/solve", "", "", 405, "POST"),
        ("POST /api/nothing", "", "{}", 404, "solve"),
        ("GET /../Cargo.toml", "", "", 404, "Cargo.toml"),
    ];
    for (line, headers, body, expected, word) in cases {
        let (status, text) = server.exchange(line, headers, body);
        let reply: Value = serde_json::from_str(&text).unwrap();
        let message = reply["error"]["message"].as_str().unwrap();
        assert!(
            status == expected && message.contains(word),
            "{status} {text}"
        );
    }
    let own = format!("Origin: http://{}\r\n", server.host);
    assert_eq!(server.exchange(solve, &own, fine).0, 200);
    assert!(
        server
            .exchange("GET /", "", "")
            .1
            .contains("<title>Turnwise")
    );
}

#[test]
fn stickers_are_no_alg_to_play_or_link_to() {
    let server = Server::start(&[]);
    let stickers = "UUFUUFUUFRRRRRRRRRFFDFFDFFDDDBDDBDDBLLLLLLLLLUBBUBBUBB";
    for (route, key) in [("frames", "alg"), ("link", "alg"), ("link", "setup")] {
        let (status, reply) = server.post(route, &json!({key: stickers}));
        let message = reply["error"]["message"].as_str().unwrap_or_default();
        assert!(status == 422 && message.contains("stickers"), "{reply}");
    }
    server.answer("frames", &json!({"alg": stickers, "notation": "moves"}));
}

#[test]
fn no_request_can_name_a_file() {
    let server = Server::start(&[]);
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("own.tws");
    for (route, option) in [
        ("solve", "puzzle"),
        ("solve", "method"),
        ("solve", "costs"),
        ("solve", "robot"),
        ("solve", "goal"),
        ("solve", "batch"),
        ("check", "puzzle"),
        ("frames", "puzzle"),
        ("net", "puzzle"),
        ("scramble", "set"),
        ("algset", "set"),
        ("algset", "ease"),
        ("algset", "puzzle"),
        ("scramble", "puzzle"),
        ("group", "puzzle"),
        ("link", "puzzle"),
    ] {
        let mut body = json!({ option: path });
        if matches!(route, "solve" | "check") {
            body["position"] = json!("R");
        }
        if route == "algset" && option != "set" {
            body["set"] = json!("pll");
        }
        let without = server.post(route, &body);
        std::fs::write(&path, "Name own\nSet A 2 1\nMove R\nA\n2 1\nEnd\n").unwrap();
        assert_eq!(server.post(route, &body), without, "{body}");
        assert!((400..500).contains(&without.0), "{body}");
        std::fs::remove_file(&path).unwrap();
    }
}

#[test]
fn frames_follow_the_moves_on_every_puzzle() {
    let server = Server::start(&[]);
    for puzzle in server.answer("info", &json!({}))["puzzles"]
        .as_array()
        .unwrap()
    {
        let net = server.answer("net", &json!({ "puzzle": puzzle }));
        let solved = net["solved"].as_str().unwrap();
        if let Some(alg) = [("square1", "(1,0) /"), ("clock", "UR3+ y2")]
            .iter()
            .find(|it| puzzle == it.0)
        {
            let played = server.answer("frames", &json!({"puzzle": puzzle, "alg": alg.1}));
            let picture = |at: usize| &played["pictures"][played["frames"][at].as_str().unwrap()];
            assert!(picture(0).is_string() && picture(0) != picture(1) && picture(1) != picture(2));
            continue;
        }
        assert_eq!(net["stickers"].as_array().unwrap().len(), solved.len());
        let body = json!({"puzzle": puzzle, "position": "R U", "alg": "(R U)'"});
        let played = server.answer("frames", &body);
        assert_eq!(played["moves"], json!(["U'", "R'"]));
        let is_solved = [0, 1, 2].map(|frame| played["frames"][frame] == solved);
        assert_eq!(is_solved, [false, false, true], "{puzzle}");
    }
    let turned = server.answer("frames", &json!({"alg": "x"}));
    assert_eq!(turned["frames"][1].as_str().unwrap()[..9], "F".repeat(9));
    let (_, long) = server.post("frames", &json!({"alg": "(R U)9999"}));
    assert_eq!(long["error"]["code"], "limit");
}

#[test]
fn sixteen_clients_each_get_their_own_answer() {
    let server = Server::start(&[]);
    let answer = server.answer("scramble", &json!({"n": 32, "seed": 1}));
    let scrambles = answer["scrambles"].as_array().unwrap();
    assert_eq!(scrambles.len(), 32);
    std::thread::scope(|scope| {
        for share in scrambles.chunks(2) {
            scope.spawn(|| {
                for scramble in share.iter() {
                    let answer = server.answer("solve", &json!({ "position": scramble }));
                    assert!(solves(scramble.as_str().unwrap(), &answer));
                }
            });
        }
    });
}

#[test]
fn the_servers_time_limit_beats_the_requests() {
    let server = Server::start(&["--time", "300ms"]);
    let body = json!({"position": SUPERFLIP, "optimal": true, "time": "1h"});
    match server.post("solve", &body) {
        (200, best) => assert!(solves(SUPERFLIP, &best) && best["optimal"] == false),
        (status, reply) => assert!(status == 422 && reply.to_string().contains("300ms")),
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_long_search_holds_nobody_up_and_ends_with_its_client() {
    let server = Server::start(&[]);
    let is_working = || {
        let ticks = || {
            let stat = std::fs::read_to_string(format!("/proc/{}/stat", server.process.id()));
            let stat = stat.unwrap();
            stat.split(' ').nth(13).unwrap().to_owned()
        };
        let before = ticks();
        std::thread::sleep(Duration::from_millis(400));
        ticks() != before
    };
    let body = json!({"position": SUPERFLIP, "optimal": true}).to_string();
    for accept in ["", "Accept: application/x-ndjson\r\n"] {
        let client = server.send("POST /api/solve", accept, &body);
        if !accept.is_empty() {
            let mut lines = BufReader::new(&client).lines();
            assert!(lines.any(|line| line.unwrap().starts_with(r#"{"progress""#)));
        }
        assert!(solves(
            "R U",
            &server.answer("solve", &json!({"position": "R U"}))
        ));
        assert!((0..10).any(|_| is_working()));
        drop(client);
        assert!((0..20).any(|_| !is_working()));
    }

    // A list waits for a client that does not read, and ends when it leaves.
    let body = endless_list().to_string();
    for reads_on in [true, false] {
        let mut client = server.send("POST /api/solve", "", &body);
        client.read_exact(&mut [0; 10_000]).unwrap();
        if !reads_on {
            assert!((0..200).any(|_| !is_working()));
        }
        drop(client);
        assert!((0..20).any(|_| !is_working()));
    }
}

#[test]
fn a_batch_is_split_by_its_column() {
    let server = Server::start(&[]);
    let text = "scramble,solution\nR U F,F' U' R'\nL D B,\n";
    let split = server.answer("batch", &json!({"text": text, "column": 2}));
    assert_eq!(
        split["positions"][0],
        json!({"line": 2, "input": "F' U' R'"})
    );
    assert!(split["positions"][1]["error"].is_object(), "{split}");
    let (_, refusal) = server.post("batch", &json!({"text": text}));
    let message = refusal["error"]["message"].as_str().unwrap();
    assert!(message.contains("--column"), "{message}");
}
