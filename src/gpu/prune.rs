//! Cuts from a kernel what its switches turn off. A driver would drop that code too, but only after inlining all of
//! it, on every run.

use std::collections::{HashMap, HashSet};

use super::blocks::inner_blocks;
use super::syntax::{
    BinaryOperator, CompoundStatement, Expression, ForStatement, GlobalDeclaration, IfClause, IfStatement,
    LiteralExpression, Statement, StatementNode, TranslationUnit, UnaryOperator,
};

const MOST_UNROLLED: u32 = 2;

/// By name.
pub(super) type Switches = HashMap<&'static str, u32>;

/// The value of an expression, if the switches alone settle it. True is 1.
fn settled(expression: &Expression, switches: &Switches) -> Option<u32> {
    match expression {
        Expression::Literal(LiteralExpression::U32(value)) => Some(*value),
        Expression::TypeOrIdentifier(name) => switches.get(name.ident.name().as_str()).copied(),
        Expression::Parenthesized(inner) => settled(&inner.expression, switches),
        Expression::Unary(unary) if unary.operator == UnaryOperator::LogicalNegation => {
            settled(&unary.operand, switches).map(|value| 1 - value)
        }
        Expression::Binary(binary) => {
            let sides = [&binary.left, &binary.right].map(|side| settled(side, switches));
            match binary.operator {
                BinaryOperator::ShortCircuitAnd if sides.contains(&Some(0)) => Some(0),
                BinaryOperator::ShortCircuitOr if sides.contains(&Some(1)) => Some(1),
                BinaryOperator::ShortCircuitAnd | BinaryOperator::ShortCircuitOr => sides[0].and(sides[1]),
                BinaryOperator::Equality => Some((sides[0]? == sides[1]?).into()),
                BinaryOperator::GreaterThan => Some((sides[0]? > sides[1]?).into()),
                _ => None,
            }
        }
        _ => None,
    }
}

/// What stands in for an `if` whose first test is settled.
fn taken(choice: &IfStatement, is_true: bool) -> Statement {
    let mut choice = choice.clone();
    if is_true {
        Statement::Compound(choice.if_clause.body)
    } else if choice.else_if_clauses.is_empty() {
        choice.else_clause.map_or(Statement::Void, |clause| Statement::Compound(clause.body))
    } else {
        let next = choice.else_if_clauses.remove(0);
        Statement::If(IfStatement {
            if_clause: IfClause { expression: next.expression, body: next.body },
            ..choice
        })
    }
}

/// Whether a block has a `break` or a `continue` that would leave it.
fn jumps_out(block: &mut [StatementNode]) -> bool {
    block.iter_mut().map(StatementNode::node_mut).any(|statement| match statement {
        Statement::Break(_) | Statement::Continue(_) => true,
        Statement::For(_) | Statement::While(_) | Statement::Loop(_) => false,
        other => inner_blocks(other).into_iter().any(|inner| jumps_out(inner)),
    })
}

/// The turns of a `for` that counts from 0 to a small switch, one after another. Drivers unroll only short bodies,
/// and lavapipe runs a loop's body once more than it needs to.
fn unrolled(repeated: &mut ForStatement, switches: &Switches) -> Option<Statement> {
    let Expression::Binary(test) = repeated.condition.as_ref()?.node() else { return None };
    let (counter, count) = (test.left.to_string(), settled(&test.right, switches)?);
    let is_written = |part: &Option<StatementNode>, text: String| {
        part.as_ref().is_some_and(|part| part.to_string().trim() == text)
    };
    let is_plain = test.operator == BinaryOperator::LessThan
        && is_written(&repeated.initializer, format!("var {counter} = 0u;"))
        && is_written(&repeated.update, format!("{counter}++;"));
    if !is_plain || count > MOST_UNROLLED || jumps_out(&mut repeated.body.statements) {
        return None;
    }
    let turns: String =
        (0..count).map(|turn| format!("{{ let {counter} = {turn}u; {} }}", repeated.body)).collect();
    format!("{{ {turns} }}").parse().ok()
}

fn settle_branches(block: &mut [StatementNode], switches: &Switches) {
    for statement in block.iter_mut().map(StatementNode::node_mut) {
        while let Statement::If(choice) = &*statement
            && let Some(value) = settled(&choice.if_clause.expression, switches)
        {
            *statement = taken(choice, value != 0);
        }
        inner_blocks(statement).into_iter().for_each(|inner| settle_branches(inner, switches));
        if let Statement::For(repeated) = statement
            && let Some(turns) = unrolled(repeated, switches)
        {
            *statement = turns;
        }
    }
}

fn always_returns(statement: &StatementNode) -> bool {
    match statement.node() {
        Statement::Compound(CompoundStatement { statements, .. }) => statements.iter().any(always_returns),
        other => matches!(other, Statement::Return(_)),
    }
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|letter: char| !letter.is_ascii_alphanumeric() && letter != '_')
}

/// Without the functions that the entry point then no longer names.
pub(super) fn prune(source: &str, switches: &Switches) -> String {
    let mut module: TranslationUnit = source.parse().expect("the build has parsed it");
    let (mut kept, mut functions) = (String::new(), Vec::new());
    for global in &mut module.global_declarations {
        if let GlobalDeclaration::Function(function) = global.node_mut() {
            let body = &mut function.body.statements;
            settle_branches(body, switches);
            body.truncate(body.iter().position(always_returns).map_or(usize::MAX, |last| last + 1));
            functions.push((function.ident.to_string(), function.to_string()));
        } else {
            kept += &format!("{global}\n");
        }
    }
    let texts: HashMap<&str, &str> =
        functions.iter().map(|(name, text)| (name.as_str(), text.as_str())).collect();
    let (mut used, mut unread) = (HashSet::new(), vec!["main"]);
    while let Some(name) = unread.pop() {
        if used.insert(name) {
            unread.extend(words(texts[name]).filter(|word| texts.contains_key(word)));
        }
    }
    kept.extend(
        functions
            .iter()
            .filter(|(name, _)| used.contains(name.as_str()))
            .map(|(_, text)| format!("{text}\n")),
    );
    kept
}

#[cfg(test)]
mod tests {
    use super::*;

    fn switches() -> Switches {
        Switches::from([("ON", 1), ("OFF", 0), ("COUNT", 2)])
    }

    #[test]
    fn switches_settle_only_what_they_alone_decide() {
        for (condition, value) in [
            ("OFF && x > 0.0", Some(0)),
            ("ON && x > 0.0", None),
            ("x > 0.0 || !OFF", Some(1)),
            ("(OFF || !ON) && f(x, y)", Some(0)),
            ("(OFF || x) && ON", None),
            ("f(OFF && x)", None),
            ("COUNT > 1u && COUNT == 2u", Some(1)),
            ("(COUNT) * (x)", None),
        ] {
            assert_eq!(settled(&condition.parse().unwrap(), &switches()), value, "{condition}");
        }
    }

    #[test]
    fn only_what_can_run_is_kept_however_it_is_laid_out() {
        let source = "fn a(){} fn b(){} fn c(){} fn d(){} fn e(){}
            fn main(){ if x { if OFF {a();} else if y {b();} else {c();} } if ON {d(); return;} e(); }";
        let pruned = prune(source, &switches());
        let kept = ["a", "b", "c", "d", "e"].map(|name| words(&pruned).any(|word| word == name));
        assert_eq!(kept, [false, true, true, true, false], "{pruned}");
    }

    #[test]
    fn a_loop_over_a_small_switch_is_unrolled_unless_it_may_end_early() {
        let calls = |body: &str| {
            let source =
                format!("fn f(i: u32){{}} fn main(){{ for (var i = 0u; i < COUNT; i++) {{ {body} }} }}");
            words(&prune(&source, &switches())).filter(|&word| word == "f").count() - 1
        };
        assert_eq!(["f(i);", "while x { f(i); break; }", "f(i); if x { break; }"].map(calls), [2, 2, 1]);
    }
}
