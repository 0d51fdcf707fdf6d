// Refused: the order of the two sides depends on their types.

use crate::harness::*;
use std::ops::AddAssign;

#[derive(Debug)]
struct Total(i32);

impl AddAssign<i32> for Total {
    fn add_assign(&mut self, n: i32) {
        tick("add_assign");
        self.0 += n;
    }
}

// `+=` evaluates the right side first for primitives, and the left side first otherwise.
#[unsugar]
async fn compound_assignment() -> (i32, Total) {
    let mut plain = 1;
    *note("plain place", &mut plain) += pause_with(2).await;
    let mut total = Total(1);
    *note("overloaded place", &mut total) += pause_with(3).await; //~ error: cannot tell in which order
    (plain, total)
}

fn case_compound_assignment(d: &Driver) {
    d.run(compound_assignment());
}

cases![case_compound_assignment,];
