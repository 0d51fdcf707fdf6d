//! Finds methods that call themselves, or each other.
//!
//! A nameable future's size is a constant that depends on the futures it awaits, so a cycle of them
//! cannot be nameable.

use std::collections::{BTreeSet, HashMap};

use syn::visit::{self, Visit};
use syn::{Expr, ImplItemFn};

const BOXING: [&str; 6] = ["pin", "boxed", "boxed_local", "spawn", "join_all", "try_join_all"];

/// The names of the methods that can reach themselves.
pub fn recursive_methods(methods: &[&ImplItemFn]) -> BTreeSet<String> {
    let calls = methods.iter().map(|method| {
        let mut calls = Calls::default();
        calls.visit_block(&method.block);
        (method.sig.ident.to_string(), calls.names)
    });
    let calls: HashMap<_, _> = calls.collect();
    let is_recursive = |name: &&String| {
        let (mut seen, mut pending) = (BTreeSet::new(), vec![*name]);
        while let Some(caller) = pending.pop() {
            pending.extend(
                calls.get(caller).into_iter().flatten().filter(|callee| seen.insert(*callee)),
            );
        }
        seen.contains(name)
    };
    calls.keys().filter(is_recursive).cloned().collect()
}

#[derive(Default)]
struct Calls {
    names: BTreeSet<String>,
    /// Recursion needs a box or a task. Inside one, a call on any receiver counts.
    boxes: usize,
}

impl Visit<'_> for Calls {
    fn visit_expr(&mut self, expr: &Expr) {
        let name = match expr {
            Expr::MethodCall(call) => {
                let is_own = matches!(&*call.receiver, Expr::Path(it) if it.path.is_ident("self"));
                if is_own || self.boxes > 0 {
                    self.names.insert(call.method.to_string());
                }
                Some(&call.method)
            }
            Expr::Call(call) => match &*call.func {
                Expr::Path(callee) => callee.path.segments.last().map(|last| {
                    if callee.path.segments[0].ident == "Self" || self.boxes > 0 {
                        self.names.insert(last.ident.to_string());
                    }
                    &last.ident
                }),
                _ => None,
            },
            _ => None,
        };
        let is_box = usize::from(name.is_some_and(|it| BOXING.iter().any(|name| it == name)));
        self.boxes += is_box;
        visit::visit_expr(self, expr);
        self.boxes -= is_box;
    }
}
