//! Writes a Rust module for each folder of shaders, from what naga finds in its kernels.

use std::collections::BTreeMap;
use std::fmt::Write;

use heck::ToUpperCamelCase;
use naga::{ArraySize, Handle, Module, Scalar, ScalarKind, Type, TypeInner, VectorSize};

use crate::Built;
use crate::link::{Linked, UNIFORMS};
use crate::sources::{CONSTANTS, Sources, folder_of};

/// A Rust type, and its value for a feature that is off.
#[derive(Clone)]
struct Typed {
    kind: String,
    zero: String,
}

impl Typed {
    fn plain(kind: impl Into<String>) -> Self {
        Self { kind: kind.into(), zero: "Default::default()".into() }
    }

    fn array(self, length: u32) -> Self {
        Self { kind: format!("[{}; {length}]", self.kind), zero: format!("[{}; {length}]", self.zero) }
    }
}

/// Something that the host gives a kernel.
struct Input {
    name: String,
    typed: Typed,
    /// The method of `gpu::Inputs` that takes it, and what that needs besides.
    method: &'static str,
    detail: String,
}

#[derive(Default)]
struct Folder {
    bindings: BTreeMap<String, Typed>,
    /// By name, so that each is written once.
    items: BTreeMap<String, String>,
}

struct Writer<'a> {
    sources: &'a Sources,
    folders: BTreeMap<String, Folder>,
}

fn scalar_names(scalar: Scalar) -> Built<[&'static str; 2]> {
    match scalar.kind {
        ScalarKind::Float => Ok(["f32", "Vec"]),
        ScalarKind::Uint => Ok(["u32", "UVec"]),
        ScalarKind::Sint => Ok(["i32", "IVec"]),
        ScalarKind::Bool => Ok(["bool", "BVec"]),
        kind => Err(format!("the host has no {kind:?}").into()),
    }
}

/// The struct's fields, and their values in its `constructor`.
fn struct_with_zeros<'a>(name: &str, fields: impl Iterator<Item = (&'a String, &'a Typed)>) -> [String; 2] {
    let (declared, zeros): (String, String) = fields
        .map(|(field, Typed { kind, zero })| {
            (format!("pub {field}: {kind},\n"), format!("{field}: {zero},\n"))
        })
        .unzip();
    [format!("pub struct {name} {{\n{declared}}}"), format!("Self {{\n{zeros}}}")]
}

impl Writer<'_> {
    fn folder(&mut self, name: &str) -> &mut Folder {
        self.folders.entry(name.to_owned()).or_default()
    }

    /// For an array of no fixed length, that of one element.
    fn value_type(&mut self, module: &Module, handle: Handle<Type>) -> Built<Typed> {
        Ok(match module.types[handle].inner {
            TypeInner::Scalar(scalar) | TypeInner::Atomic(scalar) => Typed::plain(scalar_names(scalar)?[0]),
            TypeInner::Vector { size, scalar } => {
                Typed::plain(format!("glam::{}{}", scalar_names(scalar)?[1], size as u8))
            }
            TypeInner::Matrix { columns, rows, .. } if columns == rows => {
                Typed::plain(format!("glam::Mat{}", rows as u8))
            }
            TypeInner::Matrix { columns, rows: VectorSize::Quad, .. } => {
                Typed::plain("glam::Vec4").array(columns as u32)
            }
            TypeInner::Array { base, size: ArraySize::Constant(length), .. } => {
                self.value_type(module, base)?.array(length.get())
            }
            TypeInner::Array { base, .. } => self.value_type(module, base)?,
            TypeInner::Struct { ref members, span } => {
                let name = module.types[handle].name.clone().unwrap_or_default();
                let field = |member: &naga::StructMember| {
                    Ok((member.name.clone().unwrap_or_default(), self.value_type(module, member.ty)?))
                };
                let fields = members.iter().map(field).collect::<Built<Vec<_>>>()?;
                let [declared, zeros] =
                    struct_with_zeros(&name, fields.iter().map(|(name, typed)| (name, typed)));
                let item = format!(
                    "#[allow(dead_code)] #[derive(Clone, Copy, Debug, encase::ShaderType)] {declared}
                    #[allow(clippy::derivable_impls)] impl Default for {name} {{ fn default() -> Self {{ {zeros} }} }}
                    const _: () = assert!(<{name} as encase::ShaderSize>::SHADER_SIZE.get() == {span});"
                );
                let folder = &self.sources.structs[&name];
                self.folder(folder).items.insert(name.clone(), item);
                Typed::plain(format!("super::{folder}::{name}"))
            }
            ref other => Err(format!("the host has no {other:?}"))?,
        })
    }

    /// In the order of their bindings, and then the switches.
    fn inputs(&mut self, module: &Module) -> Built<Vec<Input>> {
        let mut inputs = Vec::new();
        let mut add = |name: &Option<String>, typed, method, detail| {
            inputs.push(Input { name: name.clone().unwrap_or_default(), typed, method, detail });
        };
        let mut bound: Vec<_> =
            module.global_variables.iter().filter(|(_, one)| one.binding.is_some()).collect();
        bound.sort_by_key(|(_, global)| global.binding);
        let unused = |kind: String| Typed { kind, zero: "Unused::unused()".into() };
        for (_, global) in bound {
            match &module.types[global.ty].inner {
                TypeInner::Sampler { .. } => {
                    add(&global.name, Typed::plain("Sampler"), "sampler", String::new())
                }
                TypeInner::Image { dim, arrayed, .. } => {
                    let detail = format!(
                        ", wgpu::TextureViewDimension::{dim:?}{}",
                        if *arrayed { "Array" } else { "" }
                    );
                    add(&global.name, unused("Texture".into()), "texture", detail);
                }
                TypeInner::Struct { members, .. } if global.name.as_deref() == Some(UNIFORMS) => {
                    for member in members {
                        add(&member.name, self.value_type(module, member.ty)?, "uniform", String::new());
                    }
                }
                _ => {
                    let element = self.value_type(module, global.ty)?.kind;
                    add(&global.name, unused(format!("Buffer<{element}>")), "buffer", String::new());
                }
            }
        }
        for (_, switch) in module.overrides.iter() {
            add(&switch.name, self.value_type(module, switch.ty)?, "switch", String::new());
        }
        Ok(inputs)
    }

    fn add_kernel(&mut self, Linked { name, source, module }: &Linked) -> Built<()> {
        let (mut fields, mut calls, mut switches) = (BTreeMap::new(), String::new(), Vec::new());
        for Input { name, typed, method, detail } in self.inputs(module)? {
            let field = name.to_lowercase();
            let value = match (self.sources.shared.get(&name).map(String::as_str), method) {
                (Some("base"), "sampler") => format!("&Sampler::{}", name.to_upper_camel_case()),
                (Some(folder), _) => {
                    fields.insert(folder.to_owned(), format!("&'a super::{folder}::Bindings"));
                    self.folder(folder).bindings.insert(field.clone(), typed);
                    format!("&self.{folder}.{field}")
                }
                (None, "texture" | "buffer") => {
                    fields.insert(field.clone(), format!("&'a {}", typed.kind));
                    format!("self.{field}")
                }
                (None, _) => {
                    fields.insert(field.clone(), typed.kind);
                    format!("&self.{field}")
                }
            };
            writeln!(calls, "inputs.{method}({value}{detail});")?;
            switches.extend((method == "switch").then_some(name));
        }
        let fields: String = fields.iter().map(|(field, kind)| format!("pub {field}: {kind},\n")).collect();
        let kind = name.rsplit('/').next().unwrap_or_default().to_upper_camel_case() + "Kernel";
        let workgroup = module.entry_points[0].workgroup_size;
        let item = format!(
            "pub struct {kind}<'a> {{\n{fields}}}
            impl Kernel for {kind}<'_> {{
                fn program() -> &'static Program {{
                    static PROGRAM: Program =
                        Program {{ name: {name:?}, source: {source:?}, switches: &{switches:?}, workgroup: {workgroup:?} }};
                    &PROGRAM
                }}
                fn give(&self, inputs: &mut Inputs) {{\n{calls}}}
            }}"
        );
        self.folder(folder_of(name)).items.insert(kind, item);
        Ok(())
    }
}

pub fn modules(sources: &Sources, kernels: &[Linked]) -> Built<[String; 2]> {
    let mut writer = Writer { sources, folders: BTreeMap::new() };
    kernels.iter().try_for_each(|kernel| writer.add_kernel(kernel))?;
    for ((folder, name), values) in &sources.constants {
        // Two kernels of one folder may each have their own.
        if let [value] = Vec::from_iter(values)[..] {
            let item = format!("#[allow(dead_code, clippy::approx_constant)] pub const {name}: {value};");
            writer.folder(folder).items.insert(name.clone(), item);
        }
    }
    let constants = writer.folders.remove(CONSTANTS).unwrap_or_default().items.into_values().collect();
    let mut text = String::new();
    for (name, Folder { bindings, items }) in &writer.folders {
        let gate = if name == "test" { "#[cfg(test)]" } else { "" };
        writeln!(text, "{gate} pub mod {name} {{ #[allow(unused_imports)] use super::*;")?;
        if !bindings.is_empty() {
            let [declared, zeros] = struct_with_zeros("Bindings", bindings.iter());
            writeln!(text, "#[derive(Clone)] {declared}")?;
            writeln!(text, "impl Unused for Bindings {{ fn unused() -> Self {{ {zeros} }} }}")?;
        }
        items.values().try_for_each(|item| writeln!(text, "{item}"))?;
        writeln!(text, "}}")?;
    }
    let program = |kernel: &Linked| {
        let file = kernel.name.rsplit('/').next().unwrap_or_default().to_upper_camel_case();
        format!("{}::{file}Kernel::program(),", folder_of(&kernel.name))
    };
    let programs: String = kernels.iter().map(program).collect();
    writeln!(text, "#[cfg(test)] pub fn programs() -> Vec<&'static Program> {{ vec![{programs}] }}")?;
    Ok([text, constants])
}
