//! The macros that are known by name, and how rustc confirms each.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use syn::Macro;

use crate::front::tokens::{idents, importable, local, respanned, text};

/// What a known macro does with its tokens.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Grammar {
    /// It names no variable, and gives a constant.
    Constant,
    Format,
    FormatArgs,
    Panic,
    Write,
    WriteLine,
    Assert,
    AssertEq,
    DebugAssert,
    Matches,
    Vec,
    Pin,
    Ready,
    Error,
    Bail,
    Ensure,
    Stream,
    Join,
    TryJoin,
    Select,
    /// An event or a span. Its tokens stay as they are.
    Logging,
}

/// How rustc confirms a call that does not begin with the name of one of the macro's crates.
#[derive(Clone, Copy)]
pub enum Proof {
    /// The name means the macro at this path. The second string is arguments that it accepts.
    Home(&'static str, &'static str),
    /// As `Home`, with the call's own arguments.
    SameCall(&'static str),
    /// As `Home`, for a name that is imported and not called.
    Imported(&'static str),
    /// Several crates have one, so the macro is tried out in code that never runs.
    Trial,
}

#[derive(Clone, Copy)]
pub struct Known {
    pub grammar: Grammar,
    crates: &'static [&'static str],
    proof: Proof,
}

const STD: &[&str] = &["std", "core", "alloc"];
const ANYHOW: &[&str] = &["anyhow"];
const EXECUTORS: &[&str] = &["tokio", "futures", "futures_util"];
const POLLERS: &[&str] =
    &["std", "core", "futures", "futures_core", "futures_lite", "futures_util"];
const LOGGERS: &[&str] = &["log", "tracing"];

/// The names, separated by spaces, and what they are.
const TABLE: &[(&str, Grammar, &[&str], Proof)] = &[
    ("cfg column concat env file", Grammar::Constant, STD, Proof::SameCall("core")),
    ("include_bytes include_str line", Grammar::Constant, STD, Proof::SameCall("core")),
    ("module_path option_env stringify", Grammar::Constant, STD, Proof::SameCall("core")),
    ("offset_of", Grammar::Constant, STD, Proof::SameCall("core::mem")),
    ("format", Grammar::Format, STD, Proof::Home("alloc", "\"\"")),
    ("print println eprint eprintln", Grammar::Format, STD, Proof::Home("std", "\"\"")),
    ("format_args", Grammar::FormatArgs, STD, Proof::Home("core", "\"\"")),
    ("unreachable todo unimplemented", Grammar::Panic, STD, Proof::Home("core", "")),
    // core and std each have their own.
    ("panic", Grammar::Panic, STD, Proof::Trial),
    ("write", Grammar::Write, STD, Proof::Home("core", "sink, \"\"")),
    ("writeln", Grammar::WriteLine, STD, Proof::Home("core", "sink, \"\"")),
    ("assert", Grammar::Assert, STD, Proof::Home("core", "true")),
    ("assert_eq assert_ne", Grammar::AssertEq, STD, Proof::Home("core", "(), ()")),
    ("debug_assert", Grammar::DebugAssert, STD, Proof::Home("core", "true")),
    ("debug_assert_eq debug_assert_ne", Grammar::DebugAssert, STD, Proof::Home("core", "(), ()")),
    ("matches", Grammar::Matches, STD, Proof::Home("core", "(), ()")),
    ("vec", Grammar::Vec, STD, Proof::Home("alloc", "(); 0")),
    ("pin", Grammar::Pin, STD, Proof::Home("core::pin", "()")),
    ("ready", Grammar::Ready, POLLERS, Proof::Trial),
    ("anyhow format_err", Grammar::Error, ANYHOW, Proof::Home("anyhow", "\"\"")),
    ("bail", Grammar::Bail, ANYHOW, Proof::Home("anyhow", "\"\"")),
    ("ensure", Grammar::Ensure, ANYHOW, Proof::Home("anyhow", "true, \"\"")),
    ("stream try_stream", Grammar::Stream, &["async_stream"], Proof::Imported("async_stream")),
    ("join", Grammar::Join, EXECUTORS, Proof::Trial),
    ("try_join", Grammar::TryJoin, EXECUTORS, Proof::Trial),
    ("select select_biased", Grammar::Select, EXECUTORS, Proof::Trial),
    ("log trace debug info warn error event", Grammar::Logging, LOGGERS, Proof::Trial),
    ("span trace_span debug_span", Grammar::Logging, LOGGERS, Proof::Imported("tracing")),
    ("info_span warn_span error_span", Grammar::Logging, LOGGERS, Proof::Imported("tracing")),
];

pub fn name_of(call: &Macro) -> &Ident {
    &call.path.segments.last().expect("a path has a segment").ident
}

pub fn is_std_crate(name: &Ident) -> bool {
    STD.iter().any(|it| name == it)
}

/// Hint: a statement macro that declares a guard. If it does not, the guard's block holds nothing.
pub fn defers(call: &Macro) -> bool {
    text(name_of(call)).starts_with("defer")
}

/// Hint: a macro that moves a variable only on its way out. rustc confirms that, or the opposite.
pub fn leaves(call: &Macro) -> bool {
    let words = "abort assert bail check ensure exit expect fail guard if or quit reject require return \
                 unless verify";
    has_a_word(name_of(call), words)
}

/// Hint: a macro after which control does not go on, as after `bail!`, and unlike `ensure!` or `or_return!`.
pub fn always_leaves(name: &Ident) -> bool {
    let ends = "abort bail die exit fail fatal panic quit reject return throw todo unimplemented unreachable";
    has_a_word(name, ends) && !has_a_word(name, "if on or unless")
}

/// Hint: a macro that hides no `break` and no `continue`.
pub fn only_returns(call: &Macro) -> bool {
    has_a_word(name_of(call), "leave return tri try")
        && !has_a_word(name_of(call), "break continue")
}

/// Whether the macro seems to take the value out of an `Option` or a `Result`, and so to leave a rest.
pub fn unwraps(call: &Macro) -> bool {
    has_a_word(name_of(call), "expect ok or require some tri try unwrap")
}

/// Whether the macro of this name seems to use up a sender, if it moves one.
pub fn answers(name: &Ident) -> bool {
    has_a_word(name, "answer complete finish reply respond send")
}

fn has_a_word(name: &Ident, words: &str) -> bool {
    text(name).split('_').any(|word| words.split(' ').any(|it| it == word))
}

/// A statement macro that expands to items, if [`only_items`] confirms it.
pub fn declares_items(call: &Macro) -> bool {
    let known = ["bitflags", "lazy_static", "pin_project", "task_local", "thread_local"];
    known.iter().any(|name| name_of(call) == name)
}

/// A constant cannot have effects.
pub fn only_items(call: &Macro) -> TokenStream {
    let (path, tokens) = (&call.path, &call.tokens);
    quote!(const _: () = { #path! { #tokens } };)
}

/// `pin_mut!(x)` or `tokio::pin!(x)` as a statement, if [`only_pins`] confirms it.
pub fn pins_variables(call: &Macro) -> bool {
    !is_std_crate(&call.path.segments[0].ident)
        && (name_of(call) == "pin" || name_of(call) == "pin_mut")
}

/// A macro that, in a constant, turns a variable into a pinned borrow can have done nothing else.
pub fn only_pins(call: &Macro, support: &TokenStream) -> TokenStream {
    let (path, sample) = (&call.path, local("sample"));
    quote_spanned! {site(call)=>
        const _: () = {
            let #sample = #support::Sample::<0>::IT;
            #path!(#sample);
            let _: ::core::pin::Pin<&mut #support::Sample<0>> = #sample;
        };
    }
}

/// Of a future that is given by its name, tokio's `select!` takes the value, and futures' a borrow.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Flavour {
    Tokio,
    Futures,
}

/// A `select!` shows whose it is by the names that its expansion declares. Gives an import of stand-ins
/// for them, and a statement for a handler, which fails to compile unless it is one of the two, and as assumed.
pub fn select_marks(
    call: &Macro,
    assumed: Option<Flavour>,
    support: &TokenStream,
) -> (TokenStream, TokenStream) {
    let is_free = idents(call.tokens.clone()).all(|it| it != "util");
    let old = if is_free { quote!(util) } else { quote!(#support::no_select::util) };
    let marks = quote!((__tokio_select_util::Mask, #old::Mask, __futures_crate::Option<()>));
    let old = is_free.then(|| quote!(util));
    let absent = quote!(use #support::no_select::{__futures_crate, __tokio_select_util, #old};);
    let check = match assumed {
        None => quote!(known_select),
        Some(Flavour::Tokio) => quote!(select_of_tokio),
        Some(Flavour::Futures) => quote!(select_of_futures),
    };
    let check = respanned(quote!(#check::<#marks>();), site(call));
    (absent, quote_spanned!(site(call)=> #support::#check))
}

/// Ours for hygiene and for lints, and the call's for errors.
fn site(call: &Macro) -> Span {
    Span::call_site().located_at(name_of(call).span())
}

impl Known {
    pub fn named(name: &str) -> Option<Self> {
        let row = TABLE.iter().find(|row| row.0.split(' ').any(|it| it == name));
        row.map(|&(_, grammar, crates, proof)| Self { grammar, crates, proof })
    }

    pub fn is_from_std(self) -> bool {
        self.crates == STD
    }

    /// False where a macro of the user's may pass for it, or does well under the hint that its name gives.
    pub fn admits_no_namesake(self) -> bool {
        use Grammar::*;
        !matches!(self.grammar, Ready | Select | Logging | Error | Bail | Ensure)
    }

    /// Whether it uses its arguments as expressions, and never as text.
    pub fn keeps_no_text(self) -> bool {
        use Grammar::*;
        matches!(
            self.grammar,
            Format | FormatArgs | Panic | Write | WriteLine | AssertEq | Matches | Vec
        )
    }

    /// Whether the path begins with the name of a crate that has this macro.
    pub fn names_its_crate(self, call: &Macro) -> bool {
        let segments = &call.path.segments;
        segments.len() > 1 && self.crates.iter().any(|it| segments[0].ident == it)
    }

    /// Whether a call by this path can be confirmed.
    pub fn may_be(self, call: &Macro) -> bool {
        let is_tried = matches!(self.proof, Proof::Trial) && !self.is_from_std();
        call.path.segments.len() == 1 || self.names_its_crate(call) || is_tried
    }

    /// Statements that fail to compile unless the call is of this macro.
    pub fn confirmation(self, call: &Macro, support: &TokenStream) -> TokenStream {
        let (path, name, span) = (&call.path, name_of(call), site(call));
        if self.names_its_crate(call) {
            let home = &path.segments[0].ident;
            let check =
                quote_spanned!(span=> #support::write_self_before_your_module!(#home, #path););
            return if path.leading_colon.is_some() { TokenStream::new() } else { check };
        }
        let parsed = |source: &str| {
            let tokens = source.parse().expect("the table has valid tokens");
            respanned(tokens, span)
        };
        let confirm = |home: TokenStream, using: TokenStream| quote_spanned!(span=> #support::list_your_macro_in_the_option_own!(#home::#name, #using););
        let (home, arguments) = match self.proof {
            Proof::Home(home, arguments) => (parsed(home), parsed(arguments)),
            Proof::SameCall(home) => (parsed(home), call.tokens.clone()),
            Proof::Imported(home) => {
                let home = parsed(home);
                let named = importable(name, span);
                return confirm(home, quote_spanned!(span=> const _: () = #named));
            }
            Proof::Trial => return self.trial(call, support),
        };
        let check = confirm(home, quote_spanned!(span=> let _ = #name!(#arguments)));
        match self.grammar {
            Grammar::Write | Grammar::WriteLine => quote_spanned! {span=>
                if false { let sink: &mut ::core::fmt::Formatter<'_> = #support::any(); #check }
            },
            Grammar::Bail | Grammar::Ensure => {
                quote_spanned!(span=> let _ = || { #check ::anyhow::Ok(()) };)
            }
            _ => check,
        }
    }

    fn trial(self, call: &Macro, support: &TokenStream) -> TokenStream {
        let (path, span) = (&call.path, site(call));
        let (first, second) = (quote!(#support::Sample<0>), quote!(#support::Sample<1>));
        let result = quote!(::core::result::Result);
        let imported = path.get_ident().map(ToTokens::to_token_stream).into_iter();
        let is_imported = quote_spanned!(span=> #(#support::rename_your_macro!(#imported);)*);
        let joined = match self.grammar {
            // A `const fn` that does not return can only panic.
            Grammar::Panic => {
                return quote_spanned! {span=>
                    #is_imported
                    { const fn only_panics() -> ! { #path!("{}", "") } }
                };
            }
            // It can do nothing with the value but hand it on, or return.
            Grammar::Ready => {
                let (poll, sample) = (quote!(::core::task::Poll), local("sample"));
                return quote_spanned! {span=>
                    {
                        const fn only_unwraps(#sample: #poll<#first>) -> #poll<[#first; 1]> {
                            #poll::Ready([#path!({ #sample })])
                        }
                    }
                };
            }
            Grammar::Join => quote!((#result<#first, ()>, #result<#second, ()>)),
            Grammar::TryJoin => quote!(#result<(#first, #second), ()>),
            // The call itself shows what a `select!` is, and nothing is assumed of a logging macro.
            _ => return TokenStream::new(),
        };
        quote_spanned! {span=>
            #is_imported
            let _ = async { let _: #joined = #path!(<#first>::IT, <#second>::IT); };
        }
    }
}
