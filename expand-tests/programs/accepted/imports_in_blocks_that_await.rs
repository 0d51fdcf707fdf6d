enum Command {
    Wait,
    Stop,
}

mod lengths {
    pub trait Double {
        fn double(&self) -> usize;
    }

    impl Double for str {
        fn double(&self) -> usize {
            2 * self.len()
        }
    }
}

#[unsugar::unsugar]
async fn by_a_glob(commands: Vec<Command>) -> usize {
    let mut waits = 0;
    for command in commands {
        use Command::*;
        match command {
            Wait => waits += later(1).await,
            Stop => break,
        }
    }
    waits
}

#[unsugar::unsugar]
async fn in_two_branches(is_long: bool) -> usize {
    if is_long {
        use lengths::Double;
        later("long").await.double()
    } else {
        use lengths::Double;
        later("").await.double()
    }
}

fn main() {
    println!("{}", run(by_a_glob(vec![Command::Wait, Command::Stop, Command::Wait])));
    println!("{} {}", run(in_two_branches(true)), run(in_two_branches(false)));
}
