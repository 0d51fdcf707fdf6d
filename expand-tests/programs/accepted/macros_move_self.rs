use std::future::Future;
use std::sync::Arc;

macro_rules! tri {
    ($result:expr) => {
        match $result {
            Ok(value) => value,
            Err(error) => return Err(error),
        }
    };
}

macro_rules! bail {
    ($error:expr) => {
        return Err($error)
    };
}

macro_rules! consume_if {
    ($is_taken:expr, $value:expr) => {
        if $is_taken {
            println!("consuming {}", stringify!($value));
            drop($value)
        }
    };
}

macro_rules! or_skip {
    ($option:expr) => {
        match $option {
            Some(value) => value,
            None => return,
        }
    };
}

macro_rules! double {
    ($place:expr) => {{
        $place *= 2;
        $place
    }};
}

macro_rules! letters {
    ($text:expr) => {
        $text.chars().filter(|it| *it != 'e')
    };
}

trait Everything: Sized {
    fn runs(self) {}
    fn finds(self) {}
    fn variable(self) {}
}

impl<T> Everything for T {}

struct Builder {
    head: Loud,
    name: Option<Loud>,
    tail: Loud,
    size: usize,
}

fn builder(size: usize) -> Builder {
    Builder { head: Loud("head"), name: (size > 0).then(|| Loud("name")), tail: Loud("tail"), size }
}

struct Unit;

impl Drop for Unit {
    fn drop(&mut self) {
        println!("drop unit");
    }
}

#[unsugar::unsugar]
impl Builder {
    fn build(self) -> Result<Loud, usize> {
        self.name.ok_or(self.size)
    }

    async fn built(self, _later: Loud) -> Result<usize, usize> {
        let name = tri!(self.build());
        Ok(later(name.0.len()).await)
    }

    async fn handed_back(self) -> Result<usize, Self> {
        match later(self.size).await {
            0 => bail!(self),
            size => Ok(later(size + self.head.0.len()).await),
        }
    }

    async fn in_parts<T>(self, _generic: T) {
        let name = or_skip!(self.name);
        pause().await;
        consume_if!(self.size > 1, self.tail);
        later((name, self.head)).await;
    }

    async fn boxed(self: Box<Self>, is_taken: bool) {
        pause().await;
        consume_if!(is_taken, self);
        pause().await;
    }

    async fn shared(self: Arc<Self>, is_taken: bool) {
        pause().await;
        consume_if!(is_taken, self);
        pause().await;
    }

    async fn changed(mut self) -> usize {
        pause().await;
        let size = double!(self.size);
        later(size).await
    }

    async fn only_read(self) -> usize {
        pause().await;
        let letters = letters!(self.head.0);
        letters.count()
    }

    fn returned(self) -> impl Future<Output = Result<usize, usize>> {
        async move {
            pause().await;
            let name = tri!(Self::build(self));
            Ok(later(name.0.len()).await)
        }
    }
}

trait Close: Sized {
    async fn close(self, is_taken: bool);
}

#[unsugar::unsugar]
impl Close for Unit {
    async fn close(self, is_taken: bool) {
        let _later = later(Loud("later")).await;
        consume_if!(is_taken, self);
        pause().await;
    }
}

fn drive<F: Future>(make: impl Fn(usize) -> F) {
    for size in 0..3 {
        (0..4).for_each(|polls| cancel(make(size), polls));
    }
}

fn main() {
    drive(|size| builder(size).built(Loud("later")));
    drive(|size| builder(size).handed_back());
    drive(|size| builder(size).in_parts(Loud("generic")));
    drive(|size| Box::new(builder(size)).boxed(size > 0));
    drive(|size| Arc::new(builder(size)).shared(size > 0));
    drive(|size| builder(size).returned());
    drive(|size| Unit.close(size > 0));
    println!("{} {}", run(builder(3).changed()), run(builder(3).only_read()));
    (().runs(), ().finds(), ().variable());
}
