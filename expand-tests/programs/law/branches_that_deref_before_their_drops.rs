// With no type expected, each last branch is coerced only once its values have dropped.
#![allow(unused, non_upper_case_globals, non_camel_case_types, const_item_mutation)]

struct W(u8);

impl std::ops::Deref for W {
    type Target = u8;
    fn deref(&self) -> &u8 {
        println!("deref");
        &self.0
    }
}

#[unsugar::unsugar]
async fn tried(c: bool, p: &u8, w: &W) -> Option<()> {
    println!("tried");
    let _r = if c {
        p
    } else {
        let _l = Loud("l");
        pause().await;
        Some(w)? //~ error: cannot run a `Deref` on this value as early as native code does
    };
    None
}

#[unsugar::unsugar]
async fn nested(c: bool, p: &u8, w: &W) -> Option<()> {
    println!("nested");
    let _r = if c {
        p
    } else {
        let _l = Loud("l");
        pause().await;
        if c { w } else { w } //~ error: cannot run a `Deref` on this value as early as native code does
    };
    None
}

#[unsugar::unsugar]
async fn temporary(c: bool, p: &u8, w: &W) -> Option<()> {
    println!("temporary");
    let _r = if c {
        p
    } else {
        pause().await;
        (w, &Loud("t")).0 //~ error: cannot run a `Deref` on this value as early as native code does
    };
    None
}

#[unsugar::unsugar]
async fn inner_block(c: bool, p: &u8, w: &W) -> Option<()> {
    println!("inner_block");
    let _r = if c {
        p
    } else {
        pause().await;
        {
            let _l = Loud("l");
            w //~ error: cannot run a `Deref` on this value as early as native code does
        }
    };
    None
}

#[unsugar::unsugar]
async fn binding(c: bool, p: &u8, w: &W) -> Option<()> {
    println!("binding");
    let _r = match c {
        true => p,
        _ => match Loud("l") {
            _l => later(w).await, //~ error: cannot run a `Deref` on this value as early as native code does
        },
    };
    None
}

#[unsugar::unsugar]
async fn looped(c: bool, p: &u8, w: &W) -> Option<()> {
    println!("looped");
    let _r = if c {
        p
    } else {
        loop {
            let _l = Loud("l");
            pause().await;
            break w; //~ error: cannot run a `Deref` on this value as early as native code does
        }
    };
    None
}

fn main() {
    run(tried(false, &1, &W(2)));
    run(nested(false, &1, &W(2)));
    run(temporary(false, &1, &W(2)));
    run(inner_block(false, &1, &W(2)));
    run(binding(false, &1, &W(2)));
    run(looped(false, &1, &W(2)));
}
