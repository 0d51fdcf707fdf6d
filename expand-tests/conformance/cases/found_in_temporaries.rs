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

// A `ref` binding keeps the rest of the value. If another temporary's destructor panics, the binding
// that was moved out still drops.
#[unsugar]
async fn panic_after_a_mixed_pattern() -> i32 {
    let Pair { b: moved, a: ref borrowed, n } = (fragile("temporary").0.peek(), pair("a", "b")).1;
    let Pair { b: _second, a: ref _other, .. } = pair(fragile("argument").0.name, "d");
    borrowed.wait().await + moved.peek() + n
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

macro_rules! defer {
    () => {
        let _guard = noisy("hidden");
    };
}

// So do values that an earlier statement keeps under no name.
#[unsugar]
async fn macro_after_unnamed_values(is_hidden: bool) {
    let value = noisy("value");
    pause("before").await;
    if is_hidden {
        defer!();
        look_at!(value);
    } else {
        let _ = &noisy("extended");
        look_at!(value);
    }
}

fn case_macro_after_unnamed_values(d: &Driver) {
    d.run(macro_after_unnamed_values(true));
    d.run(macro_after_unnamed_values(false));
}

cases![
    case_temporaries_before_variables,
    case_panic_among_temporaries,
    case_operands_of_a_tail,
    case_literals_as_tails,
    case_assignment_as_tail,
    case_break_as_tail,
    case_compound_assignment_temporaries,
    case_statement_in_an_operand,
    case_panic_after_a_mixed_pattern,
    case_tails_that_diverge,
    case_panic_in_what_a_pattern_leaves,
    case_labelled_tail,
    case_macro_among_operands,
    case_macro_after_unnamed_values,
];
