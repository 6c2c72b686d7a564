//! Writes a module again for download: its functions in a [`chain`], without their names and their [`Panics`].

use std::convert::Infallible;

use wasm_encoder::reencode::{Error, Reencode, utils};
use wasm_encoder::{CodeSection, DataSection, FunctionSection, Module};
use wasmparser::{
    CodeSectionReader, CustomSectionReader, Data, DataKind, FunctionBody, FunctionSectionReader,
    KnownCustom, Name, Operator, Parser, Payload, TypeRef,
};

use crate::likeness::chain;
use crate::panics::Panics;

type Result<T> = std::result::Result<T, Error>;

struct Arrangement {
    /// The module's own functions, counted from the first that is not imported, in their new order.
    order: Vec<usize>,
    /// Each function's new index.
    indices: Vec<u32>,
    panics: Panics,
}

pub fn arranged(bytes: &[u8]) -> Result<Vec<u8>> {
    let (mut imported, mut bodies, mut names) = (0, Vec::new(), Vec::new());
    for payload in Parser::new(0).parse_all(bytes) {
        match payload? {
            Payload::ImportSection(section) => {
                for import in section.into_imports() {
                    imported += usize::from(matches!(import?.ty, TypeRef::Func(_)));
                }
            }
            Payload::CodeSectionEntry(body) => bodies.push(&bytes[body.range()]),
            Payload::CustomSection(section) => names.extend(function_names(&section)?),
            _ => {}
        }
    }
    let order = chain(&bodies);
    let mut indices = Vec::from_iter(0..(imported + order.len()) as u32);
    for (place, function) in order.iter().enumerate() {
        indices[imported + function] = (imported + place) as u32;
    }
    let mut panics = Panics::default();
    let failing = names.iter().filter(|it| Panics::is_panic(it.1));
    panics.functions.extend(failing.map(|it| indices[it.0]));
    let mut module = Module::new();
    Arrangement {
        order,
        indices,
        panics,
    }
    .parse_core_module(&mut module, Parser::new(0), bytes)?;
    Ok(module.finish())
}

fn function_names<'a>(section: &CustomSectionReader<'a>) -> Result<Vec<(usize, &'a str)>> {
    let mut names = Vec::new();
    if let KnownCustom::Name(parts) = section.as_known() {
        for part in parts {
            if let Name::Function(functions) = part? {
                for naming in functions {
                    names.push(naming.map(|it| (it.index as usize, it.name))?);
                }
            }
        }
    }
    Ok(names)
}

impl Reencode for Arrangement {
    type Error = Infallible;

    fn function_index(&mut self, function: u32) -> Result<u32> {
        Ok(self.indices[function as usize])
    }

    fn parse_function_section(
        &mut self,
        functions: &mut FunctionSection,
        section: FunctionSectionReader,
    ) -> Result<()> {
        let types = Vec::from_iter(section);
        for &function in &self.order {
            functions.function(types[function].clone()?);
        }
        Ok(())
    }

    fn parse_code_section(
        &mut self,
        code: &mut CodeSection,
        section: CodeSectionReader,
    ) -> Result<()> {
        let bodies = Vec::from_iter(section);
        for function in self.order.clone() {
            self.parse_function_body(code, bodies[function].clone()?)?;
        }
        Ok(())
    }

    fn parse_function_body(&mut self, code: &mut CodeSection, body: FunctionBody) -> Result<()> {
        let mut function = self.new_function_with_parsed_locals(&body)?;
        let (mut reader, mut instructions) = (body.get_operators_reader()?, Vec::new());
        while !reader.eof() {
            let next = self.parse_instruction(&mut reader)?;
            self.panics.push(&mut instructions, next);
        }
        for instruction in &instructions {
            function.instruction(instruction);
        }
        code.function(&function);
        Ok(())
    }

    fn parse_data(&mut self, section: &mut DataSection, segment: Data) -> Result<()> {
        let mut data = segment.data.to_vec();
        if let DataKind::Active { offset_expr, .. } = &segment.kind
            && let Operator::I32Const { value } = offset_expr.get_operators_reader().read()?
        {
            self.panics.forget_locations(&mut data, value as usize);
        }
        utils::parse_data(
            self,
            section,
            Data {
                data: &data,
                ..segment
            },
        )
    }

    fn parse_custom_section(&mut self, _: &mut Module, _: CustomSectionReader) -> Result<()> {
        Ok(())
    }
}
