// Neither mentions `Self`, and only the file shows where they stand.
#[unsugar::unsugar]
async fn version() -> u8 {
    later(1).await
}

struct Client<Name>(Name);

impl<Name> Client<Name>
where
    Name: Default,
{
    #[unsugar::unsugar]
    async fn version() -> u8 {
        later(2).await
    }

    #[unsugar::unsugar]
    async fn connect() -> Client<Name> {
        Client(later(Name::default()).await)
    }
}

fn main() {
    println!("{} {}", run(version()), run(Client::<u8>::version()));
    println!("{}", run(Client::<u8>::connect()).0);
}
