//! Runs the `console` blocks of the README and the docs, and compares what they print.

use std::fs;
use std::path::Path;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

struct Example {
    line: usize,
    command: String,
    expected: Vec<String>,
}

/// A command goes on after a backslash, and to the end of a here-document.
fn is_unfinished(command: &str) -> bool {
    let last = command.lines().last().unwrap_or_default();
    command.ends_with('\\') || command.contains("EOF") && command.contains("<<") && last != "EOF"
}

fn examples(page: &str) -> Vec<Example> {
    let (mut found, mut inside) = (Vec::<Example>::new(), false);
    for (line, text) in (1..).zip(page.lines()) {
        if text.starts_with("```") {
            inside = text == "```console";
        } else if !inside {
        } else if let Some(example) = found.last_mut().filter(|last| is_unfinished(&last.command)) {
            example.command += &format!("\n{text}");
        } else if let Some(command) = text.strip_prefix("$ ") {
            found.push(Example {
                line,
                command: command.into(),
                expected: Vec::new(),
            });
        } else {
            found
                .last_mut()
                .expect("a block starts with `$ `")
                .expected
                .push(text.into());
        }
    }
    found
}

/// `...` stands for any lines, and blank lines at the end do not count.
fn matches(expected: &[String], printed: &[&str]) -> bool {
    match (expected, printed) {
        ([dots, rest @ ..], _) if dots.trim() == "..." => {
            (0..=printed.len()).any(|skipped| matches(rest, &printed[skipped..]))
        }
        ([want, rest @ ..], [got, others @ ..]) => {
            want.trim_end() == got.trim_end() && matches(rest, others)
        }
        _ => expected.concat().trim().is_empty() && printed.concat().trim().is_empty(),
    }
}

/// Each page runs in a scratch folder, with links to the project's own.
fn failures(page: &Path) -> Vec<String> {
    let scratch = tempfile::tempdir().unwrap();
    for folder in ["examples", "methods", "tests"] {
        std::os::unix::fs::symlink(Path::new(ROOT).join(folder), scratch.path().join(folder))
            .unwrap();
    }
    let programs = Path::new(env!("CARGO_BIN_EXE_turnwise")).parent().unwrap();
    let path = format!("{}:{}", programs.display(), std::env::var("PATH").unwrap());
    let run = |example: Example| {
        let output = assert_cmd::Command::new("sh")
            .args(["-c", &format!("exec 2>&1\n{}", example.command)])
            .env("PATH", &path)
            .env("TURNWISE_TABLES", super::TABLES)
            .current_dir(&scratch)
            .timeout(std::time::Duration::from_secs(120))
            .output()
            .unwrap();
        let printed = String::from_utf8_lossy(&output.stdout);
        // Whether a table has to be built depends on what ran before.
        let lines = printed.lines().filter(|line| {
            !line.starts_with("note: building") && !line.starts_with("note: waiting")
        });
        let Example {
            line,
            command,
            expected,
        } = example;
        (!matches(&expected, &lines.collect::<Vec<_>>()))
            .then(|| format!("{}:{line}: $ {command}\n{printed}", page.display()))
    };
    examples(&fs::read_to_string(page).unwrap())
        .into_iter()
        .filter_map(run)
        .collect()
}

#[test]
fn examples_print_what_the_docs_say() {
    let mut all = crate::files_under(&Path::new(ROOT).join("docs"), "md");
    all.push(Path::new(ROOT).join("README.md"));
    if let Ok(name) = std::env::var("DOCS_PAGE") {
        all.retain(|page| page.ends_with(&name));
    }
    assert!(!all.is_empty());
    let failures: Vec<String> = all.iter().flat_map(|page| failures(page)).collect();
    assert!(
        failures.is_empty(),
        "these print something else:\n\n{}",
        failures.join("\n")
    );
}

#[test]
fn a_wrong_example_is_noticed() {
    let page = tempfile::NamedTempFile::new().unwrap();
    let text = "```console\n$ echo a; echo b\n...\nb\n$ echo a\nb\n$ echo a; echo b\na\n```\n";
    fs::write(&page, text).unwrap();
    assert_eq!(failures(page.path()).len(), 2);
}
