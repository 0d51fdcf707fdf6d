//! Functions far larger than real ones work, and past the limits they are refused.

use proc_macro2::TokenStream;
use unsugar_compiler::{Edition, expand};
use unsugar_expand_tests::Program;

pub const TOO_MANY_AWAITS: &str = "takes at most 2000 awaits in one function";
pub const TOO_DEEP: &str = "takes at most 128 levels of nesting";

fn function(body: &str) -> String {
    format!("#[unsugar::unsugar]\npub async fn large(mut n: u32) -> u32 {{ n += 1; {body}\n}}\n")
}

/// More than a tag of one byte can number. Each await suspends once.
#[test]
fn three_hundred_awaits_work() {
    let driver = r#"
        fn main() {
            use std::task::{Context, Poll, Waker};
            use unsugar::Inspect;

            let (mut future, mut cx) = (Box::pin(large(0)), Context::from_waker(Waker::noop()));
            for state in 1..=300 {
                assert!(future.as_mut().poll(&mut cx).is_pending());
                assert_eq!(future.state().name(), format!("State{state}"));
            }
            assert_eq!(future.as_mut().poll(&mut cx), Poll::Ready(301));
        }

        async fn next(n: u32) -> u32 {
            let mut polls = [std::task::Poll::Pending, std::task::Poll::Ready(n + 1)].into_iter();
            std::future::poll_fn(|_| polls.next().unwrap()).await
        }
    "#;
    let source = function(&("n = next(n).await;\n".repeat(300) + "n")) + driver;
    Program::new("large", source).run();
}

/// A type that spelled out the futures that it awaits would double with each level, at least.
#[test]
fn the_type_of_a_generic_future_does_not_grow_with_the_depth_of_calls() {
    let levels = (11..=25).map(|level| {
        let call = format!("level{}(value.clone()).await", level - 1);
        format!(
            "#[unsugar::unsugar] async fn level{level}<T: Clone + Into<u8>>(value: T) -> u8 {{
                1 + if value.clone().into() == 0 {{ {call} }} else {{ {call} }}
            }}"
        )
    });
    let rest = r#"
        async fn level10(value: impl Into<u8>) -> u8 {
            value.into()
        }

        fn main() {
            use std::any::type_name_of_val;
            use std::task::{Context, Poll, Waker};

            let (shallow, deep) = (level11(1), level25(1));
            assert_eq!(type_name_of_val(&deep).len(), type_name_of_val(&shallow).len());
            let poll = std::pin::pin!(deep).poll(&mut Context::from_waker(Waker::noop()));
            assert_eq!(poll, Poll::Ready(16));
        }
    "#;
    Program::new("deep", levels.collect::<String>() + rest).run();
}

/// Through the library, as rustc itself would take long over the function that is left.
#[test]
fn more_awaits_than_the_limit_are_refused() {
    let item = format!("async fn large() {{ {} }}", "step().await;".repeat(2001));
    let expansion = expand(TokenStream::new(), item.parse().unwrap(), Edition::Since2024);
    assert!(expansion.to_string().contains(TOO_MANY_AWAITS));
}

#[test]
fn nesting_within_the_limit_works() {
    let (open, close) = ("if n > 0 {".repeat(50), "}".repeat(50));
    let body = format!("{open} n += std::future::ready(1).await; {close} n");
    Program::new("nested", function(&body)).check();
}

#[test]
fn deep_brackets_are_refused() {
    let (open, close) = ("u32::from(".repeat(200), ")".repeat(200));
    let body = format!("\n{open} std::future::ready(n).await {close} //~ error: {TOO_DEEP}");
    Program::new("brackets", function(&body)).check();
}

#[test]
fn a_long_chain_of_operators_is_refused() {
    let chain = " + n".repeat(500);
    let body = format!("//~ error: {TOO_DEEP}\nstd::future::ready(n).await {chain}");
    Program::new("chain", function(&body)).check();
}

#[test]
fn a_long_run_of_prefix_operators_is_refused() {
    let body = format!("{} std::future::ready(n).await //~ error: {TOO_DEEP}", "!".repeat(500));
    Program::new("prefixes", function(&body)).check();
}
