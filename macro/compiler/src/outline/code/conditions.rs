//! Shows `if a && b.await` as branches. The graph carries its value to a join, and tests it there.

use proc_macro2::Ident;
use quote::format_ident;
use syn::{Expr, Lit, Stmt, UnOp, parse_quote};

use super::Arm;
use super::names::Names;
use super::words::{self, as_word, each_block, each_mut, ident_of, path, statement, word};

/// An arm that begins with an `if` on a carry.
struct Test {
    carry: Ident,
    /// The code for `true`, for `false`, and for after both.
    parts: [Expr; 3],
}

/// Later joins come first, for a condition may be a part of the next one.
pub fn thread(arms: &mut Vec<Arm>, names: &Names) {
    for at in (0..arms.len()).rev() {
        let Some(Test { carry, parts }) = test_of(&arms[at], names) else { continue };
        let join = arms[at].label.clone();
        let labels = ["True", "False", "End"].map(|it| format_ident!("{join}{it}"));
        let [passed, failed, _] = labels.clone().map(|it| statement(word("goto", [path(&it)])));
        let branch = |value: Expr| match value {
            Expr::Lit(syn::ExprLit { lit: Lit::Bool(it), .. }) => {
                if it.value {
                    passed.clone()
                } else {
                    failed.clone()
                }
            }
            test => {
                let branch = parse_quote!(if true { #passed } else { #failed });
                Stmt::Expr(Expr::If(syn::ExprIf { cond: Box::new(test), ..branch }), None)
            }
        };
        for arm in &mut arms[..at] {
            each_mut(&mut arm.body, |expr| {
                each_block(expr, |block| {
                    let [.., Stmt::Expr(Expr::Assign(set), _), Stmt::Expr(goto, _)] =
                        &block.stmts[..]
                    else {
                        return;
                    };
                    let leads_here =
                        as_word(goto, "goto").is_some_and(|it| ident_of(it[0]) == Some(&join));
                    if leads_here && ident_of(&set.left) == Some(&carry) {
                        let branch = branch((*set.right).clone());
                        block.stmts.splice(block.stmts.len() - 2.., [branch]);
                    }
                });
            });
        }
        arms[at].body = words::block(vec![branch(path(&carry))]);
        let new =
            labels.into_iter().zip(parts).map(|(label, body)| Arm { label, state: None, body });
        arms.splice(at + 1..at + 1, new);
    }
}

fn test_of(arm: &Arm, names: &Names) -> Option<Test> {
    let [Stmt::Expr(Expr::If(it), _), rest @ ..] = &words::statements(arm.body.clone())[..] else {
        return None;
    };
    let otherwise = it.else_branch.as_ref().map(|it| (*it.1).clone());
    let mut branches = [Some(words::block(it.then_branch.stmts.clone())), otherwise];
    let mut test = &*it.cond;
    if let Expr::Unary(syn::ExprUnary { op: UnOp::Not(_), expr, .. }) = test {
        test = expr;
        branches.reverse();
    }
    let carry = ident_of(test).filter(|_| names.is_carry(test))?.clone();
    let onward = statement(word("goto", [path(&format_ident!("{}End", arm.label))]));
    let [passed, failed] = branches.map(|branch| match branch {
        Some(branch) if rest.is_empty() => branch,
        branch => words::block(branch.map(statement).into_iter().chain([onward.clone()]).collect()),
    });
    Some(Test { carry, parts: [passed, failed, words::block(rest.to_vec())] })
}
