use crate::harness::*;

fn boxed(n: u64) -> Box<u64> {
    Box::new(n)
}

// `n` is named before the temporary is stored, and read after. They must not share their room.
#[unsugar]
async fn read_after_temporary() -> bool {
    let n: u64 = 7;
    pause("first").await;
    pause_with(PartialEq::eq(&(n == *boxed(7)), &true)).await
}

fn case_read_after_temporary(d: &Driver) {
    d.run(read_after_temporary());
}

#[unsugar]
async fn format_after_temporary() -> bool {
    let n = note("n", (7u64, 8u64));
    pause("first").await;
    pause_with(n == *Box::new((7, 8))).await
}

fn case_format_after_temporary(d: &Driver) {
    d.run(format_after_temporary());
}

struct Response(Noisy, [u8; 40]);

impl Response {
    async fn text(self) -> i32 {
        pause("text").await;
        self.0.peek() + i32::from(self.1[39])
    }

    async fn peek(&self) -> i32 {
        pause("peek").await;
        self.0.peek() + i32::from(self.1[39])
    }
}

fn response() -> Response {
    Response(noisy("response"), [9; 40])
}

// A receiver that is moved gives up its room, and one that is borrowed keeps it.
#[unsugar]
async fn receivers(early: bool, argument: Response) -> i32 {
    let moved = response();
    let mut sum = moved.text().await;
    let borrowed = response();
    sum += borrowed.peek().await;
    let held = response();
    pause("held").await;
    if early {
        return sum + held.text().await;
    }
    sum + argument.text().await + held.peek().await
}

fn case_receivers(d: &Driver) {
    d.run(receivers(false, response()));
}

fn case_receivers_early(d: &Driver) {
    d.run(receivers(true, response()));
}

// A dead variable keeps its room only for its destructor.
#[unsugar]
async fn dead<T: Copy + PartialEq>(seed: T) -> (bool, i32) {
    let plain = note("plain", [seed; 9]);
    let dropped = response();
    let same = plain == [seed; 9];
    let last = dropped.1[39];
    let closure = move || drop(dropped);
    let later = pause_with([1u64; 12]).await;
    pause("end").await;
    (same, i32::from(last) + later[11] as i32 + size_of_val(&closure) as i32)
}

fn case_dead(d: &Driver) {
    d.run(dead(3u64));
}

// Loops inside loops, with jumps to each head and out of each.
#[unsugar]
async fn nested_loops() -> i32 {
    let mut total = 0;
    'outer: for i in 0..3 {
        let _outer = noisy("outer");
        if i == 0 {
            continue;
        }
        loop {
            let _inner = noisy("inner");
            total += pause_with(i).await;
            match total {
                1 => continue,
                2 => continue 'outer,
                _ => break,
            }
        }
        pause("after").await;
    }
    total
}

fn case_nested_loops(d: &Driver) {
    d.run(nested_loops());
}

// A path that goes round a loop must leave alone what the loop would have set.
#[unsugar]
async fn past_a_loop(enter: bool) {
    let mut rounds = 0;
    let _value;
    if enter {
        loop {
            rounds += 1;
            if rounds < 2 {
                continue;
            }
            _value = noisy("inside");
            pause("p").await;
            break;
        }
    } else {
        _value = noisy("outside");
    }
    tick("end");
}

fn case_past_a_loop(d: &Driver) {
    d.run(past_a_loop(false));
    d.run(past_a_loop(true));
}

cases![
    case_past_a_loop,
    case_read_after_temporary,
    case_format_after_temporary,
    case_receivers,
    case_receivers_early,
    case_dead,
    case_nested_loops,
];
