//! What takes room in a future, and what does not.

use std::future::ready;

use unsugar::unsugar;

const BLOCK: usize = 1024;

struct Owned(Vec<u8>, [u8; BLOCK]);

impl Owned {
    fn new() -> Self {
        Self(Vec::new(), [0; BLOCK])
    }

    fn consume(self) -> impl Future<Output = usize> {
        ready(self.0.len() + self.1.len())
    }

    fn inspect(&self) -> impl Future<Output = usize> + use<> {
        ready(self.0.len())
    }
}

fn block() -> [u8; BLOCK] {
    [1; BLOCK]
}

/// How many values of `BLOCK` bytes the future has room for.
fn blocks(future: impl Future) -> usize {
    size_of_val(&future) / BLOCK
}

#[test]
fn an_argument_is_stored_once() {
    #[unsugar]
    async fn hold(bytes: [u8; BLOCK]) -> u8 {
        ready(()).await;
        bytes[0]
    }
    #[unsugar]
    async fn wrap<F: Future>(inner: F) -> F::Output {
        inner.await
    }
    assert_eq!(size_of_val(&hold(block())), BLOCK + 2);
    assert_eq!(size_of_val(&wrap(wrap(hold(block())))), BLOCK + 4);
}

#[test]
fn a_receiver_takes_room_only_if_it_is_not_moved() {
    #[unsugar]
    async fn moved() -> usize {
        let owned = Owned::new();
        owned.consume().await
    }
    #[unsugar]
    async fn borrowed() -> usize {
        let owned = Owned::new();
        owned.inspect().await
    }
    #[unsugar]
    async fn generic<T>(value: T) -> (usize, T) {
        let owned = Owned::new();
        (owned.consume().await, value)
    }
    assert_eq!((blocks(moved()), blocks(borrowed()), blocks(generic(1))), (0, 1, 0));
}

#[test]
fn an_argument_that_is_moved_leaves_its_room_to_the_awaited_future() {
    #[unsugar]
    async fn pass_on(owned: Option<Owned>) -> bool {
        ready(owned.map(|owned| owned.1)).await.is_some()
    }
    assert_eq!(blocks(pass_on(None)), 1);
}

#[test]
fn a_dead_value_takes_room_only_for_its_destructor() {
    struct Plain([u8; BLOCK]);

    #[unsugar]
    async fn plain() -> u8 {
        let bytes = Plain(block());
        ready(bytes.0[0]).await
    }
    #[unsugar]
    async fn generic<T>(value: T) -> (u8, T) {
        let bytes = block();
        (ready(bytes[0]).await, value)
    }
    #[unsugar]
    async fn dropped() -> u8 {
        let owned = Owned::new();
        ready(owned.1[0]).await
    }
    assert_eq!((blocks(plain()), blocks(generic(1)), blocks(dropped())), (0, 0, 1));
}

#[test]
fn the_arms_of_a_match_share_their_room() {
    async fn wait(_: u8, _: &[u8]) {}

    #[unsugar]
    async fn arms(choice: u8, late: u8, moved: [u8; BLOCK]) {
        match choice {
            0 => _ = ready(block()).await,
            1 => wait(late, &block()).await,
            2 => wait(late, &block()).await,
            _ => _ = ready(moved).await,
        }
    }
    assert_eq!(blocks(arms(0, 0, block())), 1);
}

#[test]
fn a_temporary_that_is_moved_takes_no_room() {
    #[unsugar]
    async fn chain() -> usize {
        Owned::new().consume().await
    }
    assert_eq!(blocks(chain()), 0);
}

#[test]
fn a_narrow_argument_lies_beside_the_tag() {
    #[unsugar]
    async fn label(name: String, number: u32) -> usize {
        name.len() + number as usize
    }

    assert_eq!(size_of_val(&label(String::new(), 1)), 8 + size_of::<String>());
}
