//! Macros that `#[unsugar]` does not know.

use crate::harness::{Noisy, log, noisy};
use crate::values::Value;

/// Spacing is left out, since it may differ. A view has other names, too.
#[inline(never)]
pub fn log_tokens(tokens: &str) {
    log(if crate::view::is_running() {
        "tokens".into()
    } else {
        tokens.replace(char::is_whitespace, "")
    });
}

#[macro_export]
macro_rules! show {
    ($place:expr) => {
        $crate::both(&$place, 0)
    };
}

/// Reads a value, and logs how it was written.
#[macro_export]
macro_rules! spell {
    ($value:expr) => {{
        $crate::log_tokens(stringify!($value));
        $crate::both(&$value, 0)
    }};
}

#[macro_export]
macro_rules! bump {
    ($place:expr) => {
        $crate::Value::poke(&mut $place, 0)
    };
}

/// Expands to several statements, of which one declares a variable.
#[macro_export]
macro_rules! bump_twice {
    ($place:expr) => {
        let first = $crate::Value::poke(&mut $place, 0);
        $crate::Value::poke(&mut $place, first % 2);
    };
}

#[macro_export]
macro_rules! set {
    ($($assignment:tt)*) => {
        $($assignment)*
    };
}

#[macro_export]
macro_rules! consume {
    ($place:expr) => {
        $crate::Value::eat($place, 0)
    };
}

/// May return an `Err` before it gets to its argument.
#[macro_export]
macro_rules! consume_or_err {
    ($place:expr) => {
        $crate::brief!("before")
            + if $crate::flip() { return Err($crate::noisy("failure")) } else { 0 }
            + $crate::consume!($place)
    };
}

/// May return `None` before it gets to its argument.
#[macro_export]
macro_rules! consume_or_none {
    ($place:expr) => {
        $crate::brief!("before")
            + if $crate::flip() { return None } else { 0 }
            + $crate::consume!($place)
    };
}

/// Stands for a place.
#[macro_export]
macro_rules! same {
    ($place:expr) => {
        $place
    };
}

/// Stands for a field of a temporary, between two others.
#[macro_export]
macro_rules! amid {
    ($value:expr) => {
        ($crate::noisy("before"), $value, $crate::noisy("after")).1
    };
}

/// Stands for a place that is not among its arguments.
#[macro_export]
macro_rules! field {
    ($base:expr, $name:tt) => {
        $base.$name
    };
}

/// Makes a temporary that nothing borrows afterwards.
#[macro_export]
macro_rules! brief {
    ($label:literal) => {
        $crate::Value::look(&$crate::fragile($label), 0)
    };
}

/// Makes a temporary that borrows a place.
#[macro_export]
macro_rules! guarded {
    ($place:expr) => {
        $crate::Value::guard(&$place).read()
    };
}

/// Makes a temporary that a `let` extends.
#[macro_export]
macro_rules! lent {
    ($label:literal) => {
        &$crate::noisy($label)
    };
}

/// Declares a variable that its caller cannot name.
#[macro_export]
macro_rules! hide {
    ($label:literal) => {
        let _hidden = $crate::noisy($label);
    };
}

#[macro_export]
macro_rules! declare {
    ($name:ident) => {
        #[derive(Debug)]
        struct $name([u64; 16]);
    };
}

#[macro_export]
macro_rules! mark {
    ($key:literal, $place:expr) => {
        $crate::set_mark($key, &raw const $place)
    };
}

#[macro_export]
macro_rules! mark_mut {
    ($key:literal, $place:expr) => {
        $crate::set_mark($key, &raw mut $place)
    };
}

#[macro_export]
macro_rules! check_mark {
    ($key:literal, $place:expr) => {
        $crate::compare_mark($key, &raw const $place)
    };
}

/// May return an `Err`, and moves its argument only then.
#[macro_export]
macro_rules! may_fail {
    ($($moved:expr)?) => {
        if $crate::flip() {
            $($crate::Value::eat($moved, 0);)?
            return Err($crate::noisy("failure"));
        }
    };
}

/// May return `None`, and moves its argument only then.
#[macro_export]
macro_rules! may_quit {
    ($($moved:expr)?) => {
        if $crate::flip() {
            $($crate::Value::eat($moved, 0);)?
            return None;
        }
    };
}

#[macro_export]
macro_rules! or_fail {
    ($result:expr) => {
        match $result {
            Ok(value) => value,
            Err(error) => return Err(error),
        }
    };
}

#[macro_export]
macro_rules! or_quit {
    ($result:expr) => {
        match $result {
            Ok(value) => value,
            Err(_) => return None,
        }
    };
}

#[macro_export]
macro_rules! may_break {
    ($($label:lifetime)?) => {
        if $crate::flip() {
            break $($label)?;
        }
    };
}

/// Changes one variable, and may move another.
#[macro_export]
macro_rules! may_push {
    ($list:expr, $item:expr) => {
        if $crate::flip() {
            $list.push($item)
        }
    };
}

#[macro_export]
macro_rules! or_continue {
    ($result:expr $(, $label:lifetime)?) => {
        match $result {
            Ok(value) => value,
            Err(_) => continue $($label)?,
        }
    };
}

/// May return a value that is no failure.
#[macro_export]
macro_rules! may_succeed {
    () => {
        if $crate::flip() {
            return $crate::Success::success();
        }
    };
}

/// Gives what is in an `Ok`, or returns a value that is no failure.
#[macro_export]
macro_rules! or_leave {
    ($result:expr) => {
        match $result {
            Ok(value) => value,
            Err(_) => return $crate::Success::success(),
        }
    };
}

/// As `or_leave!`, but it moves the error out too.
#[macro_export]
macro_rules! or_report {
    ($result:expr) => {
        match $result {
            Ok(value) => value,
            Err(error) => return $crate::Success::instead_of(error),
        }
    };
}

/// Gives what is in a `Some`, or returns a value that is no failure.
#[macro_export]
macro_rules! some_or_leave {
    ($option:expr) => {
        match $option {
            Some(value) => value,
            None => return $crate::Success::success(),
        }
    };
}

/// Gives its argument by value, so that it is no place.
#[macro_export]
macro_rules! take {
    ($place:expr) => {
        ::std::convert::identity($place)
    };
}

/// Assigns a variable that the value may move.
#[macro_export]
macro_rules! step {
    ($name:ident = $value:expr) => {
        $name = $value
    };
}

/// As `step!`, but it may return while the variable has no value.
#[macro_export]
macro_rules! try_step {
    ($name:ident = $value:expr) => {
        $name = $crate::or_leave!($crate::attempt($value))
    };
}

/// Gives what is in an `Ok`, or returns. It moves the fallback only then.
#[macro_export]
macro_rules! or_return {
    ($result:expr, $fallback:expr) => {
        match $result {
            Ok(value) => value,
            Err(_) => return $crate::Success::instead_of($fallback),
        }
    };
}

/// Makes a temporary that a `let` extends, and gives no borrow of it.
#[macro_export]
macro_rules! hidden_address {
    ($value:expr) => {
        &$value as *const _ as usize
    };
}

/// The outputs of the random functions.
pub trait Success: Sized {
    fn success() -> Self;

    fn instead_of(fallback: impl Value) -> Self {
        fallback.eat(0);
        Self::success()
    }
}

impl Success for i32 {
    fn success() -> Self {
        -1
    }
}

impl Success for Option<Noisy> {
    fn success() -> Self {
        Some(noisy("success"))
    }
}

impl Success for Result<Noisy, Noisy> {
    fn success() -> Self {
        Ok(noisy("success"))
    }
}

/// Evaluates a number twice, beside a temporary.
#[macro_export]
macro_rules! twice {
    ($number:expr) => {
        $crate::both(&$crate::noisy("beside"), $number) + $number
    };
}

/// Logs where it is called from.
#[macro_export]
macro_rules! whence {
    () => {
        $crate::here($crate::both(&(line!(), column!()), 0))
    };
}
