// The macro binds the name that it has after a dot.
#![allow(unused)]

macro_rules! bind {
    ($owner:ident.$name:ident, $label:ident) => {
        let $name = $owner.$name;
        let $label = stringify!($name);
    };
}

struct Config {
    port: u16,
}

#[unsugar::unsugar]
async fn f(config: Config, port: u16) {
    bind!(config.port, label); //~ error: `port` does not live long enough
    pause().await;
    println!("{} {}", label.len(), port);
    let _ = label;
}

fn main() {
    run(f(Config { port: 443 }, 80));
}
