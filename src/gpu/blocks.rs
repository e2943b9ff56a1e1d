//! Walks WGSL's statements. The build script uses this too.

use super::syntax::{Statement, StatementNode};

/// The blocks that a statement holds directly.
pub fn inner_blocks(statement: &mut Statement) -> Vec<&mut Vec<StatementNode>> {
    let bodies = match statement {
        Statement::Compound(body) => vec![body],
        Statement::If(choice) => std::iter::once(&mut choice.if_clause.body)
            .chain(choice.else_if_clauses.iter_mut().map(|clause| &mut clause.body))
            .chain(choice.else_clause.iter_mut().map(|clause| &mut clause.body))
            .collect(),
        Statement::Switch(choice) => choice.clauses.iter_mut().map(|clause| &mut clause.body).collect(),
        Statement::Loop(repeated) => std::iter::once(&mut repeated.body)
            .chain(repeated.continuing.iter_mut().map(|continuing| &mut continuing.body))
            .collect(),
        Statement::For(repeated) => vec![&mut repeated.body],
        Statement::While(repeated) => vec![&mut repeated.body],
        _ => Vec::new(),
    };
    bodies.into_iter().map(|body| &mut body.statements).collect()
}
