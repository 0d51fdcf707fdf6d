use crate::harness::*;

#[derive(Debug)]
struct Pair {
    a: Noisy,
    b: Noisy,
    n: i32,
}

fn pair(a: &'static str, b: &'static str) -> Pair {
    Pair { a: noisy(a), b: noisy(b), n: 0 }
}

fn both<T>(_first: T, second: i32) -> i32 {
    note("both", second)
}

// A field that is put back makes the variable whole again.
#[unsugar]
async fn refilled_field(mut whole: Pair) -> Pair {
    let taken = whole.a;
    pause("taken").await;
    whole.a = noisy("new");
    pause_with(taken).await;
    whole
}

fn case_refilled_field(d: &Driver) {
    d.run(refilled_field(pair("a", "b")));
}

// Of several fields that one use has moved, each can be put back by itself.
#[unsugar]
async fn refilled_one_of_several(mut x: Pair, mut y: Pair, mut z: Pair) -> i32 {
    let Pair { a: _a, b: _b, .. } = x;
    let _updated = Pair { n: noisy("temporary").peek(), ..y };
    let closure = move || z.a.peek() + z.b.peek();
    pause("moved").await;
    x.a = noisy("x");
    y.b = noisy("y");
    z.a = noisy("z");
    pause("refilled").await;
    closure() + y.n
}

fn case_refilled_one_of_several(d: &Driver) {
    d.run(refilled_one_of_several(pair("xa", "xb"), pair("ya", "yb"), pair("za", "zb")));
}

// `boxed.a` and `(*boxed).a` are one place, and a box can be emptied and filled again.
#[unsugar]
async fn moved_out_of_a_box(mut boxed: Box<Pair>) {
    let Pair { a: _a, .. } = *boxed;
    pause("a").await;
    drop(boxed.b);
    *boxed = pair("c", "d");
    pause("refilled").await;
    drop((*boxed).a);
    boxed.a = noisy("e");
    drop(*boxed);
    pause("empty").await;
}

fn case_moved_out_of_a_box(d: &Driver) {
    d.run(moved_out_of_a_box(Box::new(pair("a", "b"))));
}

struct Smart(Pair);

impl std::ops::Deref for Smart {
    type Target = Pair;

    fn deref(&self) -> &Pair {
        note("deref", &self.0)
    }
}

// Only a `Copy` receiver is copied before its arguments, though no other moves out of a `Deref`.
#[unsugar]
async fn receiver_behind_deref(shared: std::rc::Rc<Noisy>) -> String {
    (*shared).plus(shared.wait().await).to_string()
}

trait Plus {
    fn plus(&self, number: i32) -> i32;
}

impl Plus for Noisy {
    fn plus(&self, number: i32) -> i32 {
        self.peek() + number
    }
}

fn case_receiver_behind_deref(d: &Driver) {
    d.run(receiver_behind_deref(noisy("shared").into()));
}

// Each arm may borrow mutably from the scrutinee, though an earlier one has a guard.
#[unsugar]
async fn unique_bindings_after_a_guard(mut slot: Option<Noisy>) -> i32 {
    match &mut slot {
        Some(first) if first.peek() > 1 => pause_with(first.bump()).await + first.bump(),
        Some(second) => pause_with(0).await + second.bump(),
        _ => 0,
    }
}

fn case_unique_bindings_after_a_guard(d: &Driver) {
    d.run(unique_bindings_after_a_guard(Some(noisy("inside"))));
}

// If a guard panics, the scrutinee drops after an outer operand, and before 2024 after the locals.
#[unsugar]
async fn panic_in_a_guard() -> i32 {
    let local = noisy("local");
    both(
        noisy("operand"),
        match pause_with(Some(noisy("scrutinee"))).await {
            Some(_) if local.peek() > 1 => pause_with(1).await,
            Some(inside) => inside.wait().await,
            None => 0,
        },
    ) + 1
}

fn case_panic_in_a_guard(d: &Driver) {
    d.run(panic_in_a_guard());
}

// A closure goes through `Deref` when it is called, and drops what it moves variable by variable.
#[unsugar]
async fn closure_captures_fields(smart: Smart, x: Pair, y: Noisy) -> i32 {
    let reads = || smart.a.peek();
    let _never_called = || (x.n, y.consume(), x.b.consume());
    pause("made").await;
    reads()
}

fn case_closure_captures_fields(d: &Driver) {
    d.run(closure_captures_fields(Smart(pair("a", "b")), pair("xa", "xb"), noisy("y")));
}

// A `move` closure takes only what its patterns bind.
#[unsugar]
async fn move_closure_takes_apart(x: Pair, y: Pair, z: Pair) -> Option<i32> {
    pause("before").await;
    let sum = Some(noisy("argument")).map(move |argument: Noisy| {
        let matched = match x {
            Pair { a, n: 0, .. } => a.peek(),
            _ => 0,
        };
        let Pair { b, .. } = y;
        argument.peek() + matched + b.peek() + Pair { a: noisy("own"), ..z }.n
    });
    pause_with(sum).await
}

fn case_move_closure_takes_apart(d: &Driver) {
    d.run(move_closure_takes_apart(pair("xa", "xb"), pair("ya", "yb"), pair("za", "zb")));
}

macro_rules! goes_on {
    () => {
        log("going on")
    };
}

// A macro that ends a block need not return, so the parts moved before and after it can all be gone.
#[unsugar]
async fn moves_around_a_macro(x: Pair, y: Pair) -> i32 {
    pause("p").await;
    {
        let Pair { a: _a, n: _n, .. } = x;
        let _first = move || y.a.peek();
        goes_on!();
    }
    let Pair { b, n, .. } = x;
    let second = move || y.b.peek();
    b.peek() + n + second()
}

fn case_moves_around_a_macro(d: &Driver) {
    d.run(moves_around_a_macro(pair("xa", "xb"), pair("ya", "yb")));
}

// An optimised build evaluates the enum's constants without looking at this closure first.
#[unsugar]
async fn async_closure_in_a_nameable_future(mut counter: Noisy) -> i32 {
    let _never_called = async |number: i32| counter.bump() + number;
    pause_with(1).await
}

fn case_async_closure_in_a_nameable_future(d: &Driver) {
    d.run(async_closure_in_a_nameable_future(noisy("counter")));
}

struct Unit;

impl Drop for Unit {
    fn drop(&mut self) {
        log("drop unit");
    }
}

// A constant that waits for a later operand is dropped on cancellation. A pattern compares with one.
#[unsugar]
#[allow(non_upper_case_globals)]
async fn constants(number: i32) -> i32 {
    const limit: i32 = 3;
    match both(Unit, pause_with(number).await) {
        limit => pause_with(limit).await,
        _ => 0,
    }
}

fn case_constants(d: &Driver) {
    d.run(constants(3));
    d.run(constants(4));
}

macro_rules! count_of {
    ($value:ident) => {
        $value.peek()
    };
}

// A variable is lent to a macro in a labelled block, and `break` must not take that label.
#[unsugar]
async fn macro_as_value_of_break() -> i32 {
    let value = noisy("value");
    let count = async {
        loop {
            if value.peek() > 0 {
                break count_of!(value);
            }
        }
    };
    count.await
}

fn case_macro_as_value_of_break(d: &Driver) {
    d.run(macro_as_value_of_break());
}

// A unique borrow of a constant is not promoted, so a pattern can borrow uniquely through it.
#[unsugar]
async fn unique_borrow_of_a_constant() -> i32 {
    match &mut (std::ops::Range { start: 5, end: 1 }) {
        std::ops::Range { start, .. } => {
            *start += pause_with(1).await;
            *start
        }
    }
}

fn case_unique_borrow_of_a_constant(d: &Driver) {
    d.run(unique_borrow_of_a_constant());
}

macro_rules! raise {
    ($value:ident) => {
        $value.count += note("raise", 1)
    };
}

// A variable that moves to the stack for a macro still drops after later ones.
#[unsugar]
async fn variable_on_the_stack_for_a_macro() -> i32 {
    let mut first = noisy("first");
    let second = noisy("second");
    pause("before").await;
    raise!(first);
    pause("after").await;
    first.count + second.count
}

fn case_variable_on_the_stack_for_a_macro(d: &Driver) {
    d.run(variable_on_the_stack_for_a_macro());
}

// The temporary of a block that has ended is nothing to a later closure.
#[unsugar]
async fn closure_after_a_block() -> i32 {
    if note("test", true) {
        let _count = noisy("temporary").wait().await;
    }
    let later = async move {
        loop {
            break 1;
        }
    };
    later.await
}

fn case_closure_after_a_block(d: &Driver) {
    d.run(closure_after_a_block());
}

cases![
    case_refilled_field,
    case_refilled_one_of_several,
    case_moved_out_of_a_box,
    case_receiver_behind_deref,
    case_unique_bindings_after_a_guard,
    case_panic_in_a_guard,
    case_closure_captures_fields,
    case_move_closure_takes_apart,
    case_moves_around_a_macro,
    case_async_closure_in_a_nameable_future,
    case_constants,
    case_macro_as_value_of_break,
    case_unique_borrow_of_a_constant,
    case_variable_on_the_stack_for_a_macro,
    case_closure_after_a_block,
];
