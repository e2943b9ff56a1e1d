//! From a kernel's WESL file to WGSL that every driver runs, with its bindings numbered.

use naga::valid::{Capabilities, ValidationFlags, Validator};
use wesl::syntax::{
    AddressSpace, Attribute, DeclarationKind, Expression, GlobalDeclaration, LiteralExpression, Statement,
    StatementNode, TranslationUnit,
};
use wesl::{CompileOptions, Compiler, ManglerKind};

use crate::Built;
use crate::blocks::inner_blocks;
use crate::sources::is_marked;

/// The buffer into which a kernel's uniforms are joined.
pub const UNIFORMS: &str = "uniforms";

pub struct Linked {
    /// Its path under `shaders/`, without the extension.
    pub name: String,
    pub source: String,
    pub module: naga::Module,
}

/// Repeats each `while` loop's test at the end of its body. Mesa 22.3's lavapipe runs a body to its end even once
/// every lane has left it, so a loop that is tested only at its top costs one turn more than it takes.
fn repeat_loop_tests(block: &mut Vec<StatementNode>) -> Built<()> {
    for statement in block {
        inner_blocks(statement.node_mut()).into_iter().try_for_each(repeat_loop_tests)?;
        if let Statement::While(repeated) = statement.node_mut() {
            let exit: Statement = format!("if !({}) {{ break; }}", repeated.condition).parse()?;
            repeated.body.statements.push(exit.into());
        }
    }
    Ok(())
}

/// Takes the uniforms out, and returns them as the members of one struct. Mesa 22.3's lavapipe writes past the end of
/// its own tables when a shader branches on a fourth uniform buffer.
fn join_uniforms(module: &mut TranslationUnit) -> String {
    let mut members = String::new();
    module.global_declarations.retain_mut(|global| match global.node_mut() {
        GlobalDeclaration::Declaration(one)
            if matches!(one.kind, DeclarationKind::Var(Some((AddressSpace::Uniform, _))))
                && !is_marked(one, "own_buffer") =>
        {
            let name = one.ident.to_string();
            members.extend(one.ty.iter().map(|kind| format!("@align(16) {name}: {kind},")));
            // Every use shares this identifier.
            one.ident.rename(format!("{UNIFORMS}.{name}"));
            false
        }
        _ => true,
    });
    members
}

/// Returns how many there are.
fn number_bindings(module: &mut TranslationUnit) -> i64 {
    let literal = |value: i64| Expression::Literal(LiteralExpression::AbstractInt(value)).into();
    let mut count = 0;
    for global in &mut module.global_declarations {
        let GlobalDeclaration::Declaration(one) = global.node_mut() else { continue };
        one.attributes.retain(|attribute| !matches!(attribute.node(), Attribute::Custom(_)));
        if let DeclarationKind::Var(None | Some((AddressSpace::Uniform | AddressSpace::Storage, _))) =
            one.kind
        {
            one.attributes
                .extend([Attribute::Group(literal(0)), Attribute::Binding(literal(count))].map(Into::into));
            count += 1;
        }
    }
    count
}

pub fn link(name: &str) -> Built<Linked> {
    let root = format!("package::{}", name.replace('/', "::")).parse()?;
    // Names are global, and the order of the folders is held by a test.
    let options = CompileOptions { mangler: ManglerKind::None, visibility: false, ..Default::default() };
    let mut syntax = Compiler::new(options).compile_module("shaders", &root)?.syntax;
    // The linker's order varies from run to run, and drivers cache compiled shaders by their text.
    syntax.global_declarations.sort_by_cached_key(ToString::to_string);
    let (members, binding) = (join_uniforms(&mut syntax), number_bindings(&mut syntax));
    for global in &mut syntax.global_declarations {
        if let GlobalDeclaration::Function(function) = global.node_mut() {
            repeat_loop_tests(&mut function.body.statements)?;
        }
    }
    let mut source = syntax.to_string();
    if !members.is_empty() {
        source += &format!(
            "struct Uniforms {{{members}}} @group(0) @binding({binding}) var<uniform> {UNIFORMS}: Uniforms;"
        );
    }
    let module = naga::front::wgsl::parse_str(&source)
        .map_err(|error| error.emit_to_string_with_path(&source, name))?;
    Validator::new(ValidationFlags::all(), Capabilities::default())
        .validate(&module)
        .map_err(|error| error.emit_to_string_with_path(&source, name))?;
    Ok(Linked { name: name.to_owned(), source, module })
}
