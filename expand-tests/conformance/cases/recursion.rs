use std::pin::Pin;

use crate::harness::*;

// Functions that call each other need `opaque`.
#[unsugar(opaque)]
async fn is_even(n: u8) -> bool {
    let _frame = noisy("even");
    pause_with(n).await == 0 || Box::pin(is_odd(n - 1)).await
}

#[unsugar(opaque)]
async fn is_odd(n: u8) -> bool {
    let _frame = noisy("odd");
    pause_with(n).await != 0 && Box::pin(is_even(n - 1)).await
}

fn case_mutual_functions(d: &Driver) {
    d.run(is_even(2));
}

// Generic ones need nothing, however they hold each other's futures.
#[unsugar]
async fn ping<T: Copy + Into<i32>>(value: T, n: u8) -> i32 {
    let _frame = noisy("ping");
    let next = Box::pin(pong(value, n));
    pause("ping").await;
    next.await + 1
}

#[unsugar]
async fn pong<T: Copy + Into<i32>>(value: T, n: u8) -> i32 {
    let mut sum = value.into();
    for next in (0..n).map(|n| Box::pin(ping(value, n))).collect::<Vec<_>>() {
        sum += next.await;
    }
    sum
}

fn case_mutual_generic_functions(d: &Driver) {
    d.run(ping(7_u8, 2));
}

struct Tree(Noisy, Vec<Tree>);

#[unsugar]
impl Tree {
    async fn down(&mut self, n: u8) -> i32 {
        pause("down").await;
        if n == 0 { self.0.bump() } else { Box::pin(self.down(n - 1)).await + 1 }
    }

    async fn walk(self) -> i32 {
        let mut sum = self.0.peek();
        for child in self.1 {
            let boxed = Box::pin(child.walk());
            pause("child").await;
            sum += boxed.await;
        }
        sum
    }

    async fn outer(&self, n: u8) -> u8 {
        self.inner(n).await + 1
    }

    async fn inner(&self, n: u8) -> u8 {
        if pause_with(n).await == 0 { 0 } else { Box::pin(Self::outer(self, n - 1)).await }
    }
}

fn tree() -> Tree {
    Tree(noisy("root"), vec![Tree(noisy("left"), vec![]), Tree(noisy("right"), vec![])])
}

fn case_method(d: &Driver) {
    d.run(tree().down(2));
}

fn case_method_of_a_child(d: &Driver) {
    d.run(tree().walk());
}

fn case_mutual_methods(d: &Driver) {
    d.run(tree().outer(2));
}

trait Depth {
    async fn depth(&self) -> usize;
}

#[unsugar]
impl Depth for Tree {
    async fn depth(&self) -> usize {
        pause("depth").await;
        match self.1.first() {
            Some(child) => Box::pin(child.depth()).await + 1,
            None => 0,
        }
    }
}

fn case_trait_method(d: &Driver) {
    d.run(tree().depth());
}

trait Named {
    fn name(&self) -> &str;
}

impl Named for String {
    fn name(&self) -> &str {
        self
    }
}

// The methods of a trait object.
#[unsugar]
impl dyn Named {
    async fn length(&self) -> usize {
        pause("length").await;
        self.name().len()
    }
}

#[unsugar]
impl dyn Named + Send + '_ {
    async fn initial(self: Pin<&Self>) -> Option<char> {
        pause("initial").await;
        self.name().chars().next()
    }
}

fn case_trait_object(d: &Driver) {
    d.run((&String::from("four") as &dyn Named).length());
}

fn case_trait_object_with_bounds(d: &Driver) {
    d.run((Pin::new(&String::from("four")) as Pin<&(dyn Named + Send)>).initial());
}

cases![
    case_mutual_functions,
    case_mutual_generic_functions,
    case_method,
    case_method_of_a_child,
    case_mutual_methods,
    case_trait_method,
    case_trait_object,
    case_trait_object_with_bounds,
];
