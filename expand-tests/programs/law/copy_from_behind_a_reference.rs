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

async fn overwrite(word: &mut &'static str) -> &'static str {
    *word = "other";
    later("w").await
}

struct Entry {
    word: &'static str,
}

#[unsugar::unsugar]
async fn inner_reference() -> bool {
    let mut words = vec!["word"];
    let first = &words[0];
    first.starts_with(overwrite(&mut words[0]).await)
}

#[unsugar::unsugar]
async fn reference_in_a_field() -> bool {
    let mut entry = Entry { word: "word" };
    let view = &entry;
    view.word.starts_with(overwrite(&mut entry.word).await)
}

#[unsugar::unsugar]
async fn reference_in_a_freed_list() -> bool {
    let words = vec!["word"];
    let is_prefix = words.first().unwrap().starts_with({
        drop(words);
        Box::leak(Box::new("other"));
        later("w").await
    });
    is_prefix
}

#[unsugar::unsugar]
async fn other_primitives() -> [bool; 2] {
    let (mut letter, mut address) = ('a', std::ptr::null::<u8>());
    let (first, second) = (&letter, &address);
    [
        *first == {
            letter = 'b';
            later('a').await
        },
        *second == {
            address = &1;
            later(std::ptr::null()).await
        },
    ]
}

#[derive(Clone, Copy)]
struct Unique(#[expect(dead_code)] u8);

impl PartialEq for Unique {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

#[unsugar::unsugar]
async fn not_primitive(all: &[Unique]) {
    let mut word = "";
    for one in all {
        println!("{}", *one == *later((overwrite(&mut word).await, one).1).await);
    }
}

#[unsugar::unsugar]
async fn inferred_later() {
    let (mut word, mut state, mut last) = ("", (None, 0), None);
    let view = &mut last;
    for _ in 0..2 {
        println!("{}", state.0 == Some(overwrite(&mut word).await.to_owned()));
        view.replace(overwrite(&mut word).await.to_owned());
        state.0 = Some(String::from("w"));
    }
}

fn main() {
    println!(
        "{:?}",
        (
            run(inner_reference()),
            run(reference_in_a_field()),
            run(reference_in_a_freed_list()),
            run(other_primitives())
        )
    );
    run(not_primitive(&[Unique(1)]));
    run(inferred_later());
    println!(
        "{:?}",
        (run(compared()), run(freed()), run(of_a_temporary()), run(receiver()), run(callee()))
    );
}
