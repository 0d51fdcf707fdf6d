struct Setting {
    width: u8,
    depth: u8,
}

const DEFAULT: Setting = Setting { width: 1, depth: 2 };

async fn area(setting: &'static Setting) -> u8 {
    later(setting.width * setting.depth).await
}

#[unsugar::unsugar]
async fn f() -> u8 {
    area(&Setting { width: 3, ..DEFAULT }).await
}

fn main() {
    println!("{}", run(f()));
}
