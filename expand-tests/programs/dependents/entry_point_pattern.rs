// The other attribute would see a name of ours.
#[unsugar::unsugar]
#[attributes::main]
#[attributes::logged]
async fn serve((host, port): (u8, u16)) { //~ error: cannot show this pattern to the other attributes
    println!("{host} {}", later(port).await);
}

fn main() { serve((1, 2)) }
