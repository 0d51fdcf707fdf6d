// The macro awaits, has a closure, is a receiver, and moves or borrows a variable.
macro_rules! tri {
    ($result:expr) => {
        match $result {
            Ok(value) => value,
            Err(error) => return Err(error),
        }
    };
}

struct Response(Loud);

impl Response {
    async fn text(self) -> Result<&'static str, u8> {
        later(Ok(self.0.0)).await
    }

    async fn peek(&self) -> Result<&'static str, u8> {
        later(Ok(self.0.0)).await
    }
}

#[unsugar::unsugar]
async fn moves(response: Response) -> Result<usize, u8> {
    let _later = Loud("later");
    let length = tri!(response.text().await.map_err(|error| error + 1)).len();
    Ok(later(length).await)
}

#[unsugar::unsugar]
async fn borrows(response: Response) -> Result<usize, u8> {
    let _later = Loud("later");
    let length = tri!(response.peek().await.map(|it| it.bytes().filter(|&byte| byte > 0))).count();
    Ok(later(length).await)
}

fn main() {
    for polls in 1..4 {
        cancel(moves(Response(Loud("moved"))), polls);
        cancel(borrows(Response(Loud("borrowed"))), polls);
    }
}
