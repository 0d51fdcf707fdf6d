// The copy is made before the await, whose operand then changes or frees the original.
#![allow(unused_assignments)]

async fn consume(list: Vec<u64>) -> u64 {
    drop(list);
    later(7).await
}

struct Callback {
    run: fn(u8) -> u8,
}

#[unsugar::unsugar]
async fn compared() -> bool {
    let mut number = 1;
    let view = &number;
    *view == {
        number = 5;
        later(1).await
    }
}

#[unsugar::unsugar]
async fn freed() -> bool {
    let list = vec![7];
    let first = &list[0];
    *first == consume(list).await
}

#[unsugar::unsugar]
async fn of_a_temporary() -> u64 {
    let list = vec![7_u64];
    let sum = list.iter().max().unwrap().wrapping_add(consume(list).await);
    sum
}

#[unsugar::unsugar]
async fn receiver() -> u8 {
    let mut array = [1_u8, 2];
    let slice = &array[..];
    slice[0].max({
        array[0] = 9;
        later(1).await
    })
}

#[unsugar::unsugar]
async fn callee() -> u8 {
    let mut callback = Callback { run: |it| it };
    let view = &callback;
    (view.run)({
        callback.run = |_| 99;
        later(1).await
    })
}

fn main() {
    println!(
        "{:?}",
        (run(compared()), run(freed()), run(of_a_temporary()), run(receiver()), run(callee()))
    );
}
