//! Mutated input from a seed, and the loop that tries it.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;

use turnwise::{ErrorKind, Random, Result};

/// Far longer than any input here should take, even on a busy machine.
const HANG: Duration = Duration::from_secs(60);

/// Numbers at the edges of integer types, text of several bytes a character, and punctuation.
const AWKWARD: &str = "0 -1 1 2 255 256 257 65535 65536 2147483647 -2147483648 4294967296 \
    9223372036854775807 -9223372036854775808 99999999999999999999 1e308 nan inf 0.0 \
    é İ ß ’ ² ٣ 🟥 \u{feff} \u{200d} \u{301} \0 ( ) [ ] { } < > , : ; ' \" ? ! @ ~ ^ = - + * . # // /* ->";

fn setting(name: &str, usual: u64) -> u64 {
    std::env::var(name).map_or(usual, |value| value.parse().expect("a number"))
}

/// How many inputs each parser gets.
pub fn rounds() -> u64 {
    setting("TURNWISE_FUZZ", 300)
}

pub fn random() -> Random {
    Random::seeded(setting("TURNWISE_FUZZ_SEED", 1))
}

fn pick<'a>(random: &mut Random, items: &[&'a str]) -> &'a str {
    items[random.below(items.len())]
}

/// Words, numbers, and every other character by itself.
fn tokens(text: &str) -> Vec<&str> {
    let (mut tokens, mut rest) = (Vec::new(), text);
    while let Some(first) = rest.chars().next() {
        let alike = |c: char| c.is_alphanumeric() && c.is_numeric() == first.is_numeric();
        let run = rest.find(|c| !alike(c)).unwrap_or(rest.len());
        let (token, tail) = rest.split_at(run.max(first.len_utf8()));
        tokens.push(token);
        rest = tail;
    }
    tokens
}

/// One of the samples after a few edits to its characters, its tokens or its lines.
pub fn mutated(random: &mut Random, samples: &[&str]) -> String {
    let awkward: Vec<&str> = AWKWARD.split(' ').chain([" ", "\t", "\r", "\n"]).collect();
    let mut text = pick(random, samples).to_owned();
    for _ in 0..=random.below(3) {
        let mut parts: Vec<&str> = match random.below(5) {
            0 => text.split_inclusive('\n').collect(),
            1 | 2 => text.split_inclusive(|_| true).collect(),
            _ => tokens(&text),
        };
        parts.push("");
        let (here, there) = (random.below(parts.len()), random.below(parts.len()));
        let (own, donor) = (parts[there], tokens(pick(random, samples)));
        match random.below(9) {
            0 => parts[here] = "",
            1 => parts.swap(here, there),
            2 => parts[here] = own,
            3 => parts.insert(here, own),
            4 => parts.truncate(here),
            5 => parts[here] = pick(random, &donor),
            6 => parts[here] = pick(random, &awkward),
            7 => parts.insert(here, pick(random, &awkward)),
            _ => drop(parts.splice(here..here, vec![own; 70])),
        }
        text = parts.concat();
    }
    text
}

/// Gives `parse` the samples, which it must accept, and then mutations of them. It may refuse
/// those, with a message and a span inside the text, but may not panic or hang.
pub fn fuzz(samples: &'static [&'static str], parse: impl Fn(&str) -> Result<()> + Send + 'static) {
    let (sender, started) = channel();
    let worker = std::thread::spawn(move || {
        for sample in samples {
            parse(sample).unwrap_or_else(|error| panic!("the sample {sample:?}: {error}"));
        }
        let (mut random, mut findings) = (random(), Vec::new());
        for _ in 0..rounds() {
            let text = mutated(&mut random, samples);
            let _ = sender.send(text.clone());
            let fault = match catch_unwind(AssertUnwindSafe(|| parse(&text))) {
                Err(_) => "a panic",
                Ok(Err(error)) if error.kind() == ErrorKind::Internal => "an internal error",
                Ok(Err(error)) if error.message().is_empty() => "an empty message",
                Ok(Err(error)) if error.span().is_some_and(|span| text.get(span).is_none()) => {
                    "a span that is no part of the text"
                }
                Ok(_) => continue,
            };
            findings.push(format!("{fault} for {text:?}"));
        }
        findings
    });
    let mut current = String::new();
    loop {
        match started.recv_timeout(HANG) {
            Ok(text) => current = text,
            Err(RecvTimeoutError::Timeout) => panic!("no answer for {current:?}"),
            Err(RecvTimeoutError::Disconnected) => break,
        }
    }
    let mut findings = worker.join().expect("the samples are read");
    findings.sort_by_key(String::len);
    let shortest = findings[..findings.len().min(3)].join("\n");
    assert!(
        findings.is_empty(),
        "{} findings:\n{shortest}",
        findings.len()
    );
}
