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

fn is_positive<T>(_first: T, second: i32) -> bool {
    second > 0
}

// A statement that is left early drops its temporaries before the variables of its block.
#[unsugar]
async fn temporaries_before_variables(fails: bool) -> Option<i32> {
    let kept = noisy("kept");
    let inner = {
        let local = noisy("local");
        let number = (!fails).then_some(noisy("temporary").wait().await)?;
        number + local.peek()
    };
    both(&noisy("borrowed"), pause_with(inner).await);
    Some(noisy("tail").peek() + kept.peek())
}

fn case_temporaries_before_variables(d: &Driver) {
    d.run(temporaries_before_variables(false));
    d.run(temporaries_before_variables(true));
}

// If one temporary's destructor panics, the others still drop before the new variable.
#[unsugar]
async fn panic_among_temporaries() {
    let _made =
        note("made", (noisy("first").wait().await, fragile("second").0.peek(), noisy("kept")));
}

fn case_panic_among_temporaries(d: &Driver) {
    d.run(panic_among_temporaries());
}

// A call that is all of a temporary scope drops its operands among its temporaries. That holds for
// a condition and, since 2024, for the tail of a block.
#[unsugar]
async fn operands_of_a_tail(branch: u8) -> i32 {
    let operand = noisy("operand");
    if branch == 0 {
        both(operand, noisy("temporary").wait().await)
    } else if branch == 1 {
        both(operand, noisy("before").wait().await + noisy("after").peek())
    } else if branch == 2 {
        both(operand, noisy("no await").peek())
    } else if branch == 3 {
        Some(operand).map_or(noisy("argument").wait().await, Noisy::consume)
    } else if is_positive(operand, noisy("condition").wait().await) {
        both(noisy("nested"), noisy("in a sum").wait().await) + 1
    } else {
        0
    }
}

fn case_operands_of_a_tail(d: &Driver) {
    for branch in 0..5 {
        d.run(operands_of_a_tail(branch));
    }
}

// So does a struct literal with a base. The operands of `vec!` are never all of a scope.
#[unsugar]
async fn literals_as_tails(branch: u8, base: Pair) -> Vec<Noisy> {
    let a = noisy("operand");
    let made = if branch == 0 {
        Pair { a, n: noisy("temporary").wait().await, ..pair("x", "y") }
    } else if branch == 1 {
        Pair { a, n: noisy("no await").peek(), ..base }
    } else {
        pause_with(base).await
    };
    vec![made.a, note("second", (noisy("in a list").wait().await, made.b).1)]
}

fn case_literals_as_tails(d: &Driver) {
    for branch in 0..3 {
        d.run(literals_as_tails(branch, pair("a", "b")));
    }
}

// The value of an assignment is an operand too.
#[unsugar]
async fn assignment_as_tail(mut list: Vec<Noisy>) {
    list[noisy("index").wait().await as usize - 1] = noisy("new")
}

fn case_assignment_as_tail(d: &Driver) {
    d.run(assignment_as_tail(vec![noisy("old")]));
}

// Before 2024, the temporaries of a `break` that ends a block outlive the block's variables.
#[unsugar]
async fn break_as_tail(leaves: bool) -> i32 {
    let number = loop {
        pause("turn").await;
        match leaves {
            true => {
                let _local = noisy("local");
                break noisy("temporary").peek();
            }
            false => return 0,
        }
    };
    pause_with(number).await
}

fn case_break_as_tail(d: &Driver) {
    d.run(break_as_tail(true));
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

// The right side's temporaries last to the end of the statement.
#[unsugar]
async fn compound_assignment_temporaries(mut numbers: [i32; 1]) -> i32 {
    numbers[note("index", 0)] += pause_with(1).await + noisy("temporary").peek();
    numbers[0]
}

fn case_compound_assignment_temporaries(d: &Driver) {
    d.run(compound_assignment_temporaries([0]));
}

// A statement that panics drops its temporaries before the operands that wait for its block.
#[unsugar]
async fn statement_in_an_operand() -> i32 {
    let first = both(noisy("operand"), {
        let _ = noisy("temporary").peek().max(pause_with(1).await + note("inside", 1));
        0
    });
    both(noisy("operand of the tail"), {
        both(&noisy("temporary"), pause_with(first).await);
        0
    })
}

fn case_statement_in_an_operand(d: &Driver) {
    d.run(statement_in_an_operand());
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

// A `ref` binding keeps the rest of the value. If another temporary's destructor panics, the binding
// that was moved out still drops.
#[unsugar]
async fn panic_after_a_mixed_pattern() -> i32 {
    let Pair { b: moved, a: ref borrowed, .. } = (fragile("temporary").0.peek(), pair("a", "b")).1;
    let Pair { b: _second, a: ref _other, .. } = pair(fragile("argument").0.name, "d");
    borrowed.wait().await + moved.peek()
}

fn case_panic_after_a_mixed_pattern(d: &Driver) {
    d.run(panic_after_a_mixed_pattern());
}

// Before 2024, the temporaries of a tail outlive the block's variables, also if the tail diverges.
#[rustfmt::skip]
#[allow(unreachable_code)]
#[unsugar]
async fn tails_that_diverge(branch: u8) -> i32 {
    let number = loop {
        if branch == 0 {
            let _local = noisy("local");
            pause("return").await;
            return noisy("temporary").peek()
        } else if branch == 1 {
            let _local = noisy("local");
            break noisy("before").peek() + pause_with(1).await + noisy("after").peek()
        } else if branch == 2 {
            let _local = noisy("local");
            pause("operand").await;
            both(&noisy("temporary"), return 2);
        }
        both(noisy("operand"), {
            let _local = noisy("local");
            pause("value").await;
            both(&noisy("temporary"), return 3)
        });
    };
    pause_with(number).await
}

fn case_tails_that_diverge(d: &Driver) {
    for branch in 0..4 {
        d.run(tails_that_diverge(branch));
    }
}

// If the rest of a destructured value panics, earlier temporaries drop before the bindings.
#[unsugar]
async fn panic_in_what_a_pattern_leaves() {
    let (_kept, _) = (noisy("kept"), (noisy("first").wait().await, fragile("left")));
    let (_field, _) = (noisy("second").wait().await, (noisy("field"), fragile("beside"))).1;
    pause("later").await;
}

fn case_panic_in_what_a_pattern_leaves(d: &Driver) {
    d.run(panic_in_what_a_pattern_leaves());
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

// Before 2024, the temporaries of a labelled block in tail position outlive the outer variables.
#[unsugar]
async fn labelled_tail() -> i32 {
    let _outer = noisy("outer");
    'block: {
        if pause_with(false).await {
            break 'block 0;
        }
        noisy("temporary").peek()
    }
}

fn case_labelled_tail(d: &Driver) {
    d.run(labelled_tail());
}

macro_rules! look_at {
    ($value:ident) => {
        note("look", $value.count)
    };
}

// If a macro panics, the operands and scrutinees around it drop before the variable that it names.
#[unsugar]
async fn macro_among_operands() -> i32 {
    let (first, second) = (noisy("first"), noisy("second"));
    pause("before").await;
    match noisy("scrutinee") {
        _ => {
            look_at!(first);
        }
    }
    both(noisy("operand"), {
        look_at!(second);
        0
    })
}

fn case_macro_among_operands(d: &Driver) {
    d.run(macro_among_operands());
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
    case_temporaries_before_variables,
    case_panic_among_temporaries,
    case_operands_of_a_tail,
    case_literals_as_tails,
    case_assignment_as_tail,
    case_break_as_tail,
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
    case_compound_assignment_temporaries,
    case_statement_in_an_operand,
    case_macro_as_value_of_break,
    case_panic_after_a_mixed_pattern,
    case_tails_that_diverge,
    case_closure_after_a_block,
    case_labelled_tail,
    case_macro_among_operands,
    case_variable_on_the_stack_for_a_macro,
    case_unique_borrow_of_a_constant,
    case_panic_in_what_a_pattern_leaves,
];
