//! `bind MODULE FOLDER [--small]` writes the JavaScript through which a module is loaded.
//!
//! This is the `wasm-bindgen` command, but always of the version in `Cargo.lock`, as it must be.
//! With `--small` the module is arranged for download, and `named.wasm` keeps its names for profiling.

mod arrange;
mod likeness;
mod panics;

use std::fs;
use std::path::Path;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut arguments = std::env::args_os().skip(1);
    let usage = "usage: bind MODULE FOLDER [--small]";
    let (module, folder) = arguments.next().zip(arguments.next()).ok_or(usage)?;
    let is_small = arguments.next().is_some_and(|flag| flag == "--small");
    let mut bindgen = wasm_bindgen_cli_support::Bindgen::new();
    bindgen.input_path(module).out_name("bindings").web(true)?;
    bindgen
        .omit_default_module_path(true)
        .remove_name_section(!is_small);
    bindgen.generate(&folder)?;
    if is_small {
        let [bound, named] =
            ["bindings_bg.wasm", "named.wasm"].map(|it| Path::new(&folder).join(it));
        fs::rename(&bound, &named)?;
        fs::write(bound, arrange::arranged(&fs::read(named)?)?)?;
    }
    Ok(())
}
