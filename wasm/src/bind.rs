//! `bind MODULE FOLDER` writes the JavaScript through which a module is loaded.
//!
//! This is the `wasm-bindgen` command, but always of the version in `Cargo.lock`, as it must be.

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut arguments = std::env::args_os().skip(1);
    let usage = "usage: bind MODULE FOLDER";
    let (module, folder) = arguments.next().zip(arguments.next()).ok_or(usage)?;
    let mut bindgen = wasm_bindgen_cli_support::Bindgen::new();
    bindgen.input_path(module).out_name("bindings").web(true)?;
    bindgen
        .omit_default_module_path(true)
        .remove_name_section(true);
    Ok(bindgen.generate(folder)?)
}
