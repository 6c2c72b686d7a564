//! Holds the source to the layers of `docs/architecture.md`.

use std::collections::{BTreeSet, HashMap};
use std::fs;
use std::path::Path;

use super::files_under;

/// Lowest first. A module may use its own layer and those before it, and has its parent's layer
/// unless it is named.
const LAYERS: &[&str] = &[
    "error fingerprint sort",
    "runtime",
    "random text",
    "alg cube draw notation puzzle simd",
    "scan",
    "moves",
    "pattern",
    "group",
    "solve::cube3::domino",
    "solve::cube3::costs solve::cube3::robot",
    "solve::goal solve::metric solve::problem solve::shard solve::solution",
    "solve::cube3::short",
    "solve::cube3::optimal",
    "solve::cube3::setup",
    "solve::cube3::finisher solve::cube3::job solve::cube3::proof_tables",
    "solve::cube3::checkpoint solve::cube3::nearby solve::cube3::undo",
    "solve::cube3::proof",
    "solve::cube3::picture solve::cube3::quick",
    "solve::cube3",
    "solve::general",
    "solve::clock solve::square1",
    "solve::graph",
    "solve::phases",
    "solve::disguise",
    "solve::from_file",
    "solve::staged",
    "solve::ordered",
    "solve::robot",
    "solve::event solve::planner solve::scramble solve::solver",
    "solve",
    "fmc",
    "algset",
    "api",
    "cli main lib",
];

/// Every child of these must be named in [`LAYERS`].
const DIVIDED: [&str; 3] = ["", "solve", "solve::cube3"];

/// Public types that hold a type from a higher layer as data: `Progress` and `Problem`.
const EXCEPTIONS: [(&str, &str); 2] = [("runtime::control", "Alg"), ("solve::problem", "Method")];

/// The ways to the clock, threads, files and table memory.
const SYSTEM_PATHS: &str = "std::env std::fs std::net std::process std::thread std::time::Instant \
    std::time::SystemTime std::time::UNIX_EPOCH memmap2 sysinfo tempfile web_time";
const SYSTEM_METHODS: &str = "exists is_dir is_file metadata read_dir try_exists";

/// The code of each module but for its tests and comments. The root's name is empty.
fn modules() -> HashMap<String, String> {
    let src = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let module = |path: &Path| {
        let stem = path.strip_prefix(&src).unwrap().with_extension("");
        let parts = stem.iter().map(|part| part.to_str().unwrap());
        let parts: Vec<_> = parts
            .filter(|part| !["mod", "lib"].contains(part))
            .collect();
        let source = fs::read_to_string(path).unwrap().replace('\r', "");
        let lines = source.split("#[cfg(test)]\nmod tests {").next()?.lines();
        let code: Vec<_> = lines.filter_map(|line| line.split("// ").next()).collect();
        let code = code
            .into_iter()
            .filter(|line| !line.trim_start().starts_with("//"));
        (!parts.contains(&"tests")).then(|| (parts.join("::"), code.collect::<Vec<_>>().join("\n")))
    };
    let files = files_under(&src, "rs");
    files.iter().filter_map(|path| module(path)).collect()
}

fn is_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

/// Every path of two or more words in `code`, with `a::{b, c}` spelt out, and `a as b` as `a=b`.
fn paths(code: &str) -> Vec<String> {
    let (mut paths, mut groups) = (Vec::new(), Vec::<String>::new());
    let code = code.replace(" as ", "=");
    for token in code.split_inclusive(|c| !is_word(c) && !":=".contains(c)) {
        let word = token.trim_end_matches(|c| !is_word(c));
        let path = format!("{}{word}", groups.last().map_or("", String::as_str));
        if token.ends_with("::{") {
            groups.push(path + "::");
        } else if !word.is_empty() && path.contains("::") {
            paths.push(path.trim_start_matches(':').to_owned());
        }
        if token.ends_with('}') {
            groups.pop();
        }
    }
    paths
}

fn parent(path: &str) -> &str {
    path.rsplit_once("::").map_or("", |(parent, _)| parent)
}

fn child(module: &str, name: &str) -> String {
    [module, name].join("::").trim_matches(':').to_owned()
}

fn is_within(path: &str, module: &str) -> bool {
    (path.strip_prefix(module)).is_some_and(|rest| !rest.starts_with(is_word))
}

/// Where a `path` written in `module` leads from the root, if it is one of the crate's.
fn absolute(modules: &HashMap<String, String>, module: &str, path: &str) -> Option<String> {
    match path.split_once("::")? {
        ("crate", rest) => Some(rest.into()),
        ("self", rest) => Some(child(module, rest)),
        ("super", rest) if rest.starts_with("super::") => absolute(modules, parent(module), rest),
        ("super", rest) => Some(child(parent(module), rest)),
        (first, _) => (modules.contains_key(&child(module, first))).then(|| child(module, path)),
    }
}

/// The module that defines what `path` names, however often that is imported and exported again.
fn home(modules: &HashMap<String, String>, path: &str) -> String {
    let path = path.split('=').next().unwrap();
    let mut module = path;
    while !modules.contains_key(module) {
        module = parent(module);
    }
    let name = path[module.len()..]
        .trim_start_matches(':')
        .split(':')
        .next();
    let imports = modules[module].split("use ").skip(1);
    let source = (imports.flat_map(|rest| paths(rest.split(';').next().unwrap())))
        .filter(|import| import.rsplit([':', '=']).next() == name)
        .find_map(|import| absolute(modules, module, &import));
    source.map_or(module.into(), |source| home(modules, &source))
}

fn layer(module: &str) -> usize {
    let name = if module.is_empty() { "lib" } else { module };
    let named = (LAYERS.iter()).position(|layer| layer.split(' ').any(|it| it == name));
    named.unwrap_or_else(|| {
        assert!(!DIVIDED.contains(&parent(module)), "{module} has no layer");
        layer(parent(module))
    })
}

#[test]
fn paths_lead_to_the_module_that_defines_the_name() {
    let modules = modules();
    let code = "use super::super::{Problem as P, cube3::{self, Costs}}; fn f(x: crate::Cube) {}";
    let homes = paths(code).into_iter().map(|path| {
        let path = absolute(&modules, "solve::general::plan", &path).unwrap();
        home(&modules, &path)
    });
    let expected = [
        "solve::problem",
        "solve::cube3",
        "solve::cube3::costs",
        "cube::value",
    ];
    assert_eq!(homes.collect::<Vec<_>>(), expected);
}

#[test]
fn no_module_uses_a_layer_above_its_own() {
    let (modules, mut faults) = (modules(), BTreeSet::new());
    for (module, code) in &modules {
        let used = paths(code).into_iter();
        for path in used.filter_map(|path| absolute(&modules, module, &path)) {
            let (home, name) = (home(&modules, &path), path.rsplit(':').next().unwrap());
            if layer(&home) > layer(module) && !EXCEPTIONS.contains(&(module, name)) {
                faults.insert(format!("{module} uses {name} of {home}"));
            }
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn only_the_runtime_and_the_command_reach_the_system() {
    let mut faults = BTreeSet::new();
    for (module, code) in modules() {
        if ["runtime", "cli", "main"]
            .iter()
            .any(|it| is_within(&module, it))
        {
            continue;
        }
        let is_system = |path: &String| SYSTEM_PATHS.split(' ').any(|it| is_within(path, it));
        let methods = SYSTEM_METHODS.split(' ').map(|name| format!(".{name}()"));
        let used = (paths(&code).into_iter().filter(is_system))
            .chain(methods.filter(|call| code.contains(call)));
        faults.extend(used.map(|what| format!("{module} uses {what}")));
    }
    assert!(faults.is_empty(), "{faults:#?}");
}
