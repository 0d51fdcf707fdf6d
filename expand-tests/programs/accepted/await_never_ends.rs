async fn serve() -> ! {
    loop {
        pause().await;
    }
}

#[unsugar::unsugar]
async fn as_a_statement() {
    let _guard = Loud("guard");
    serve().await;
}

#[unsugar::unsugar]
async fn of_a_block() {
    let _never = async { serve().await }.await;
}

fn main() {
    cancel(as_a_statement(), 2);
    cancel(of_a_block(), 2);
}
