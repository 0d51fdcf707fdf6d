#[repr(C, packed)]
struct Packet {
    _tag: u8,
    body: Loud,
}

#[unsugar::unsugar]
async fn swaps() {
    let mut packet = Packet { _tag: 1, body: Loud("old") };
    pause().await;
    let _old = packet.body;
    packet.body = Loud("new");
    let _new = packet.body;
}

fn main() { run(swaps()) }
