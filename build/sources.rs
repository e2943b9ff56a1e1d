//! Where in `shaders/` each name is declared.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use walkdir::WalkDir;
use wesl::syntax::{
    Attribute, Declaration, DeclarationKind, Expression, GlobalDeclaration, LiteralExpression,
    TranslationUnit,
};

use crate::Built;

/// The constants of this file are for the whole crate, and have a module of their own.
const SHARED_CONSTANTS: &str = "base/constants";
pub const CONSTANTS: &str = "constants";

#[derive(Default)]
pub struct Sources {
    /// Paths without their extensions.
    pub kernels: Vec<String>,
    /// The folder in whose `Bindings` a resource or a switch is. Any other is an argument of its kernel.
    pub shared: BTreeMap<String, String>,
    /// The folder of each struct.
    pub structs: BTreeMap<String, String>,
    /// By folder and name, the Rust type and value of each constant that is a plain number.
    pub constants: BTreeMap<(String, String), BTreeSet<String>>,
}

pub fn is_marked(declaration: &Declaration, mark: &str) -> bool {
    declaration
        .attributes
        .iter()
        .any(|one| matches!(one.node(), Attribute::Custom(custom) if custom.name == mark))
}

pub fn folder_of(path: &str) -> &str {
    path.split('/').next().unwrap_or_default()
}

fn number(declaration: &Declaration) -> Option<String> {
    match declaration.initializer.as_ref()?.node() {
        Expression::Literal(LiteralExpression::U32(value)) => Some(format!("u32 = {value}")),
        Expression::Literal(LiteralExpression::AbstractInt(value)) => Some(format!("u32 = {value}")),
        Expression::Literal(LiteralExpression::AbstractFloat(value)) => Some(format!("f64 = {value:?}")),
        _ => None,
    }
}

impl Sources {
    pub fn read(root: &Path) -> Built<Self> {
        let mut sources = Self::default();
        for entry in WalkDir::new(root).sort_by_file_name() {
            let path = entry?.into_path();
            if path.extension().is_some_and(|extension| extension == "wesl") {
                let module = fs::read_to_string(&path)?
                    .parse()
                    .map_err(|error| format!("{}: {error}", path.display()))?;
                let name = path.strip_prefix(root)?.with_extension("").to_string_lossy().replace('\\', "/");
                sources.add(name, &module);
            }
        }
        Ok(sources)
    }

    fn add(&mut self, path: String, module: &TranslationUnit) {
        let folder = folder_of(&path).to_owned();
        let is_kernel = module.global_declarations.iter().any(|global| match global.node() {
            GlobalDeclaration::Function(function) => *function.ident.name() == "main",
            _ => false,
        });
        for global in &module.global_declarations {
            match global.node() {
                GlobalDeclaration::Struct(one) => {
                    _ = self.structs.insert(one.ident.to_string(), folder.clone())
                }
                GlobalDeclaration::Declaration(one) if one.kind == DeclarationKind::Const => {
                    let module = if path == SHARED_CONSTANTS { CONSTANTS.to_owned() } else { folder.clone() };
                    self.constants.entry((module, one.ident.to_string())).or_default().extend(number(one));
                }
                GlobalDeclaration::Declaration(one) if !is_kernel && !is_marked(one, "argument") => {
                    self.shared.insert(one.ident.to_string(), folder.clone());
                }
                _ => {}
            }
        }
        if is_kernel {
            self.kernels.push(path);
        }
    }
}
