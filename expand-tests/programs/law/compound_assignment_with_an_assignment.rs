// The place is evaluated first, for the operator is overloaded.
#![allow(unused)]

#[unsugar::unsugar]
async fn compound_reads_before_an_assignment(lines: &mut [String], mut at: usize) {
    later([0usize; 8]).await;
    lines[at] += {
        at = 2; //~ error: cannot tell whether the other side of this compound assignment sees the old value
        "x"
    };
    println!("{lines:?} {at}");
}

use std::num::Wrapping;

fn entry(_: Loud, total: &mut Wrapping<u8>) -> &mut Wrapping<u8> {
    total
}

#[unsugar::unsugar]
async fn compound_refills(mut key: Loud, total: &mut Wrapping<u8>) {
    *entry(key, total) += {
        key = Loud("second"); //~ error: cannot tell whether the other side of this compound assignment sees the old value
        Wrapping(1)
    };
    pause().await;
    println!("end");
}

fn main() {
    run(compound_reads_before_an_assignment(&mut [String::new(), String::new(), String::new()], 1));

    run(compound_refills(Loud("first"), &mut Wrapping(0)));
}
