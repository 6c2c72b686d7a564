//! The table of cases in `cases.jsonl`, through the command and the server. Python's tests run it too.
//!
//! A case has a `command` and its `options`. It must give an object with all that `answer` has, or
//! an `error` of that code whose message has the `word`.

#![cfg(feature = "web")]

use serde_json::{Value, json};

use crate::serve::Server;
use crate::turnwise;

/// The options that the command takes without a flag, in its order.
const POSITIONAL: [&str; 4] = ["verb", "position", "alg", "scramble"];

/// Whether `given` has all that `wanted` has. There `{}` is any value, and `null` is none.
fn has(given: &Value, wanted: &Value) -> bool {
    match (given, wanted) {
        (Value::Null, _) => wanted.is_null(),
        (_, Value::Object(fields)) => fields.iter().all(|(key, value)| has(&given[key], value)),
        (Value::Array(given), Value::Array(wanted)) => {
            given.len() == wanted.len() && given.iter().zip(wanted).all(|(a, b)| has(a, b))
        }
        _ => given == wanted,
    }
}

fn word(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Array(items) => items.iter().map(word).collect::<Vec<_>>().join(","),
        other => other.to_string(),
    }
}

fn arguments(command: &str, options: &Value) -> Vec<String> {
    let mut words = vec![command.to_owned()];
    for (name, value) in options.as_object().unwrap() {
        let flag = format!("--{}", name.replace('_', "-"));
        match (&**name, value) {
            _ if POSITIONAL.contains(&&**name) => {}
            ("set", _) if command == "algset" => words.push(word(value)),
            ("n", _) => words.push(format!("-n{value}")),
            ("goal", Value::Array(goals)) => {
                words.extend(goals.iter().map(|goal| format!("{flag}={}", word(goal))))
            }
            (_, Value::Bool(true)) => words.push(flag),
            _ => words.push(format!("{flag}={}", word(value))),
        }
    }
    let positional = POSITIONAL.iter().filter_map(|name| options.get(name));
    words.splice(1..1, positional.map(word));
    words
}

/// The lines that the command printed, as its route gathers them.
fn gathered(command: &str, options: &Value, stdout: &[u8]) -> Value {
    let lines = serde_json::Deserializer::from_slice(stdout).into_iter::<Value>();
    let mut lines = lines.map(Result::unwrap);
    match (command, options["verb"].as_str()) {
        ("scramble", _) => {
            json!({"scrambles": lines.map(|line| line["scramble"].clone()).collect::<Value>()})
        }
        ("algset", _) => json!({"cases": lines.collect::<Value>()}),
        (_, Some("distances")) => json!({"distances": lines.collect::<Value>()}),
        (_, Some("find-algs")) => json!({"algs": lines.collect::<Value>()}),
        _ => lines.next().unwrap(),
    }
}

#[test]
fn the_command_and_the_server_give_what_the_table_says_and_agree() {
    let server = Server::start(&[]);
    let fails = |line: &&str| {
        let case: Value = serde_json::from_str(line).unwrap();
        let (command, options) = (case["command"].as_str().unwrap(), &case["options"]);
        let (status, served) = server.post(command, options);
        let mut program = turnwise();
        program.args(arguments(command, options));
        let output = program.args(["--json"]).output().unwrap();
        let printed = || gathered(command, options, &output.stdout);
        let holds = match case["word"].as_str() {
            None => {
                status == 200
                    && has(&served, &case["answer"])
                    && has(&served, &printed())
                    && has(&printed(), &case["answer"])
            }
            Some(word) => {
                let is_usage = case["error"] == "usage";
                let told = match output.stdout.is_empty() {
                    true => String::from_utf8_lossy(&output.stderr).contains(word),
                    false => printed() == served,
                };
                told && served["error"]["code"] == case["error"]
                    && served["error"]["message"].as_str().unwrap().contains(word)
                    && status == if is_usage { 400 } else { 422 }
                    && !output.status.success()
                    && is_usage == (output.status.code() == Some(2))
            }
        };
        if !holds {
            eprintln!("{line}\nthe server: {status} {served}\nthe command: {output:?}\n");
        }
        !holds
    };
    assert_eq!(include_str!("cases.jsonl").lines().filter(fails).count(), 0);
}
