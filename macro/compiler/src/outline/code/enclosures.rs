//! Finds the user's code in what the machine puts around it: loans, held blocks and the like.

use syn::{Block, Expr, ExprMatch, Pat, Stmt, parse_quote};

use super::words::{self, find, our_name, substituted, word};
use crate::outline::source::is_ours;

/// The receiver and the arguments, if it is a call of this method of the plumbing.
pub fn method<'e>(expr: &'e Expr, name: &str) -> Option<Vec<&'e Expr>> {
    let Expr::MethodCall(call) = bare(expr) else { return None };
    let is_named = call.method == name && is_ours(call.method.span());
    is_named.then(|| [&*call.receiver].into_iter().chain(&call.args).collect())
}

pub fn bare(expr: &Expr) -> &Expr {
    if let Expr::Paren(it) = expr { bare(&it.expr) } else { expr }
}

pub fn tail(block: &Block) -> Option<&Expr> {
    if let Some(Stmt::Expr(last, None)) = block.stmts.last() { Some(last) } else { None }
}

/// The name that a statement binds, if that is a generated one.
pub fn our_binding(stmt: &Stmt) -> Option<(String, Option<&Expr>)> {
    let Stmt::Local(local) = stmt else { return None };
    let pattern = if let Pat::Type(it) = &local.pat { &it.pat } else { &local.pat };
    let Pat::Ident(name) = pattern else { return None };
    let value = local.init.as_ref().map(|it| &*it.expr);
    is_ours(name.ident.span()).then(|| (name.ident.to_string(), value))
}

/// What the expression stands for, if it is an enclosure. That has not been reduced yet.
pub fn opened(expr: &Expr) -> Option<Expr> {
    match expr {
        Expr::Block(syn::ExprBlock { label: Some(label), block, .. }) => {
            let name = Some(&label.name.ident).filter(|it| is_ours(it.span()))?.to_string();
            match name.trim_end_matches(char::is_numeric) {
                "lent" => find(expr, break_value),
                "typed" => find(expr, |it| Some(method(it, "fill")?[2].clone())),
                "matched" => tail(block).map(out_of_guards),
                _ => None,
            }
        }
        Expr::Block(it) => match our_binding(it.block.stmts.first()?)? {
            (name, _) if name == "_expected" => find(expr, flow_value),
            (name, value) if name == "_initial" => value.cloned(),
            (name, None) if name == "_base" => update(expr, &[]),
            _ => None,
        },
        // Each branch has the same code, for another thing that a macro or a method may do.
        Expr::If(it) if method(&it.cond, "changes").is_some() => match tail(&it.then_branch)? {
            Expr::RawAddr(pointer) => Some(word("reserve", [(*pointer.expr).clone()])),
            code => Some(code.clone()),
        },
        Expr::Match(it) if is_ours(it.match_token.span) => opened_match(it),
        // These give a value in a wrapper, as does the block around a `join!` or a `select!`.
        Expr::Field(it) => match bare(&it.base) {
            Expr::Tuple(only) if is_ours(only.paren_token.span.join()) => {
                only.elems.first().cloned()
            }
            base => {
                let wrapping = ["by", "hold", "confine", "part_by", "redeem", "access"];
                let is_output = our_name(base).is_some_and(|it| it == "value");
                (is_output || wrapping.iter().any(|it| method(base, it).is_some()))
                    .then(|| base.clone())
            }
        },
        Expr::MethodCall(it) if our_name(&it.receiver).is_some_and(|it| it.contains("_scope")) => {
            let call = word("scope_of", [find(it.args.first()?, declaring_macro)?]);
            Some(Expr::MethodCall(syn::ExprMethodCall {
                args: [call].into_iter().collect(),
                ..it.clone()
            }))
        }
        Expr::Await(it) => Some(method(&it.base, "give")?[1].clone()),
        _ => None,
    }
}

fn opened_match(choice: &ExprMatch) -> Option<Expr> {
    let first = choice.arms.first()?;
    let binds = |pattern: &Pat, name| matches!(pattern, Pat::Ident(it) if it.ident == name);
    match (&*choice.expr, &*first.body) {
        (Expr::Tuple(it), code) if it.elems.is_empty() && is_ours(it.paren_token.span.join()) => {
            Some(code.clone())
        }
        (Expr::Match(it), _) if it.arms.first().is_some_and(|it| binds(&it.pat, "_holder")) => {
            held(&it.expr, &it.arms[0].body)
        }
        (rooms, moved) if method(rooms, "rooms").is_some() => {
            Some(word("reserve", [held(method(rooms, "rooms")?[1], moved)?]))
        }
        (Expr::Tuple(given), Expr::If(call)) if method(&call.cond, "moves").is_some() => {
            finished_call(given, call)
        }
        (values, Expr::Block(it)) if our_binding(it.block.stmts.first()?)?.0 == "_base" => {
            let Expr::Tuple(values) = unbraced(values) else { return None };
            update(&first.body, &Vec::from_iter(&values.elems))
        }
        // The output of a macro that awaits, unless it has returned.
        (output, _) if our_name(output).is_some_and(|it| it == "value") => {
            our_name(&first.body).filter(|it| it == "value").map(|_| output.clone())
        }
        _ => None,
    }
}

fn unbraced(expr: &Expr) -> &Expr {
    if let Expr::Block(it) = bare(expr) { tail(&it.block).unwrap_or(expr) } else { bare(expr) }
}

/// The call in a block that runs a macro, and then hands out the variables that this has declared.
fn declaring_macro(expr: &Expr) -> Option<Expr> {
    let Expr::Block(it) = expr else { return None };
    let [_, Stmt::Macro(call), Stmt::Expr(Expr::Await(export), None)] = &it.block.stmts[..] else {
        return None;
    };
    let mac = &call.mac;
    is_ours(export.await_token.span).then(|| parse_quote!(#mac))
}

fn break_value(expr: &Expr) -> Option<Expr> {
    if let Expr::Break(it) = expr { it.expr.as_deref().cloned() } else { None }
}

fn flow_value(expr: &Expr) -> Option<Expr> {
    let Expr::Call(call) = expr else { return None };
    let Expr::Path(callee) = &*call.func else { return None };
    let name = &callee.path.segments.last()?.ident;
    (name == "Value" && is_ours(name.span())).then(|| call.args[0].clone())
}

/// An arm that moves out of a slot runs in its guard, which ends in a `break` with its value.
fn out_of_guards(choice: &Expr) -> Expr {
    let Expr::Match(mut choice) = choice.clone() else { return choice.clone() };
    choice.arms.pop();
    for arm in &mut choice.arms {
        let Pat::Guard(guarded) = &mut arm.pat else { continue };
        if !matches!(&*arm.body, Expr::Loop(it) if is_ours(it.loop_token.span)) {
            continue;
        }
        match words::take(&mut guarded.guard) {
            Expr::Binary(it) => (guarded.guard, arm.body) = (it.left, it.right),
            body => (arm.pat, *arm.body) = ((*guarded.pat).clone(), body),
        }
        if let Expr::Block(body) = &mut *arm.body {
            if let Some(Stmt::Expr(last, _)) = body.block.stmts.last_mut() {
                *last = break_value(last).unwrap_or(parse_quote!(()));
            }
        }
    }
    Expr::Match(choice)
}

/// `__held!(code)` or `__held!(code, slot)`, for what runs in a native block in this room.
fn held(room: &Expr, run: &Expr) -> Option<Expr> {
    let is_holder = |it: &syn::ExprClosure| matches!(it.inputs.first(), Some(Pat::Ident(it)) if it.ident == "_outlet");
    let code = find(run, |it| match it {
        Expr::Closure(it) if is_holder(it) => match unbraced(&it.body) {
            Expr::Async(it) => tail(&it.block).cloned(),
            _ => None,
        },
        _ => None,
    })?;
    let slot = method(room, "lend_mut").map(|it| it[0].clone());
    Some(word("__held", [code].into_iter().chain(slot)))
}

/// `__finished!(call, slot)`, for a call that may have begun in this slot.
fn finished_call(given: &syn::ExprTuple, forms: &syn::ExprIf) -> Option<Expr> {
    let Expr::Tuple(arguments) = method(given.elems.last()?, "tie")?[1] else { return None };
    let slot = method(unbraced(&forms.else_branch.as_ref()?.1), "finish_call")?[0].clone();
    let mut call = substituted(bare(tail(&forms.then_branch)?).clone(), "_it", &given.elems[0]);
    match &mut call {
        Expr::MethodCall(it) => it.args = arguments.elems.clone(),
        Expr::Call(it) => it.args = arguments.elems.clone(),
        Expr::Binary(it) => *it.right = arguments.elems[0].clone(),
        _ => return None,
    }
    Some(word("__finished", [call, slot]))
}

/// The struct literal in code that builds it on a copy of its base.
fn update(code: &Expr, values: &[&Expr]) -> Option<Expr> {
    let mut literal = find(code, |it| match it {
        Expr::Struct(it) if our_name(it.rest.as_ref()?)? == "_base" => Some(it.clone()),
        _ => None,
    })?;
    let base = match code {
        Expr::Block(it) => our_binding(&it.block.stmts[0])?.1.cloned(),
        _ => None,
    };
    literal.rest = Some(Box::new(base.or_else(|| match &literal.fields.last()?.expr {
        Expr::Call(then) => match then.args.last()? {
            Expr::Assign(copy) => Some((*copy.right).clone()),
            _ => None,
        },
        _ => None,
    })?));
    literal.fields.iter_mut().zip(values).for_each(|(it, value)| it.expr = (*value).clone());
    Some(Expr::Struct(literal))
}
