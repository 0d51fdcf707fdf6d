// Syntax does not tell that these macros move a variable, nor how much of it.
macro_rules! tri {
    ($result:expr) => {
        match $result {
            Ok(value) => value,
            Err(error) => return Err(error),
        }
    };
}

macro_rules! or_skip {
    ($result:expr) => {
        match $result {
            Ok(value) => value,
            Err(_) => continue,
        }
    };
}

macro_rules! or_break {
    ($result:expr) => {
        match $result {
            Ok(value) => value,
            Err(error) => break Err(error),
        }
    };
}

macro_rules! or_return {
    ($result:expr, $fallback:expr) => {
        match $result {
            Ok(value) => value,
            Err(_) => return $fallback,
        }
    };
}

macro_rules! put {
    ($list:expr, $key:expr, $value:expr) => {
        $list.push(($key, $value))
    };
}

macro_rules! emit_if_long {
    ($message:ident) => {
        if $message.0.len() > 5 {
            later($message).await;
        }
    };
}

struct Response {
    head: Loud,
    body: Loud,
    is_ok: bool,
}

impl Response {
    fn new(is_ok: bool) -> Self {
        Self { head: Loud("head"), body: Loud("body"), is_ok }
    }

    fn log(&self) {
        println!("{}", self.head.0);
    }

    async fn text(self) -> Result<Loud, u8> {
        if later(self.is_ok).await { Ok(self.body) } else { Err(1) }
    }

    async fn peek(&self) -> Result<&str, u8> {
        if later(self.is_ok).await { Ok(self.body.0) } else { Err(1) }
    }

    async fn flip(&mut self) -> Result<(), u8> {
        self.is_ok = later(!self.is_ok).await;
        if self.is_ok { Err(1) } else { Ok(()) }
    }
}

#[unsugar::unsugar]
async fn receiver(response: Response, _other: Loud) -> Result<Loud, u8> {
    let _local = Loud("local");
    let text = tri!(response.text().await);
    Ok(later(text).await)
}

#[unsugar::unsugar]
async fn borrowed_before(response: Response, _other: Loud) -> Result<Loud, u8> {
    response.log();
    let text = tri!(response.text().await);
    Ok(later(text).await)
}

#[unsugar::unsugar]
async fn in_the_tail(response: Response, _other: Loud) -> Result<Loud, u8> {
    let response = later(response).await;
    let _local = Loud("local");
    Ok(tri!(response.text().await))
}

#[unsugar::unsugar]
async fn only_borrowed(response: Response, _other: Loud) -> Result<usize, u8> {
    let text = tri!(response.peek().await);
    Ok(later(text).await.len())
}

#[unsugar::unsugar]
async fn only_changed(mut response: Response, _other: Loud) -> Result<(), u8> {
    Ok(later(tri!(response.flip().await)).await)
}

#[unsugar::unsugar]
async fn a_field_on_one_path(response: Response, _other: Loud) -> Result<(), u8> {
    tri!(if response.is_ok { Ok(later(response.head).await) } else { Err(1) });
    let _local = Loud("local");
    pause().await;
    Ok(())
}

#[unsugar::unsugar]
async fn on_the_way_out(response: Response, other: Loud) -> Loud {
    let local = Loud("local");
    let text = or_return!(response.peek().await, other);
    println!("{} {}", later(text).await, other.0);
    local
}

#[unsugar::unsugar]
async fn in_a_loop(response: Response, _other: Loud) {
    for it in [response, Response::new(true)] {
        let _local = Loud("local");
        let _text = or_skip!(it.text().await);
        pause().await;
    }
    for it in [Response::new(false), Response::new(true)] {
        it.log();
        later(or_skip!(it.text().await)).await;
    }
}

#[unsugar::unsugar]
async fn leaves_a_loop(response: Response, _other: Loud) -> bool {
    let found = loop {
        let text = or_break!(response.peek().await);
        break Ok(text.len());
    };
    later(found).await.is_ok()
}

#[unsugar::unsugar]
async fn whole_argument<T>(response: T, other: Loud) -> usize {
    let mut list = Vec::new();
    put!(list, response, later(other).await);
    later(list.len()).await
}

#[unsugar::unsugar(awaits(emit_if_long))]
async fn with_a_hidden_await(_response: Response, other: Loud) {
    let message = Loud("message");
    emit_if_long!(other);
    emit_if_long!(message);
    pause().await;
}

// Each form has a closure of its own.
#[unsugar::unsugar]
async fn gives_an_adapter(response: Response, _other: Loud) -> Result<(), u8> {
    for length in tri!(later(Ok::<_, u8>(response.peek().await.into_iter().map(|it| it.len()))).await) {
        println!("{length}");
    }
    Ok(())
}

macro_rules! cancel_each {
    ($($function:ident)*) => {$(
        for (is_ok, polls) in [true, false].into_iter().flat_map(|it| (0..7).map(move |polls| (it, polls))) {
            println!("{} {is_ok} {polls}", stringify!($function));
            cancel($function(Response::new(is_ok), Loud("other")), polls);
        }
    )*};
}

fn main() {
    cancel_each!(receiver borrowed_before in_the_tail only_borrowed only_changed a_field_on_one_path);
    cancel_each!(on_the_way_out in_a_loop leaves_a_loop whole_argument with_a_hidden_await gives_an_adapter);
}
