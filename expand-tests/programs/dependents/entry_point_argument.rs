// The attribute only lends it to the body, so it drops after what the attribute sets up.
#[unsugar::unsugar]
#[attributes::main]
async fn serve(settings: Loud) { //~ error: cannot tell when this attribute drops an argument
    println!("{}", later(settings.0).await);
}

fn main() { serve(Loud("settings")) }
