macro_rules! borrowed {
    ($ty:ty) => {
        &$ty
    };
}

struct View<'a, T>(&'a T);
struct Holder<T>(T);
type Alias = Holder<u8>;

#[unsugar::unsugar]
impl<'a, T> View<'a, T> {
    async fn without_self(number: u8) -> u8 {
        later(number).await
    }
}

#[unsugar::unsugar]
impl Holder<u8> {
    async fn through_an_alias(self: &Alias, other: borrowed!(u8)) -> u8 {
        later(self.0).await + other
    }
}

trait Source {
    type Item;

    async fn get(&self) -> &Self::Item;
    async fn detached(&self) -> impl std::fmt::Debug + use<Self>;
}

#[unsugar::unsugar]
impl<T> Source for Holder<T> {
    type Item = T;

    async fn get(&self) -> &T {
        later(&self.0).await
    }

    async fn detached(&self) -> impl std::fmt::Debug + use<T> {
        later(1).await
    }
}

#[unsugar::unsugar]
impl<'a, T> Source for View<'a, T> {
    type Item = &'a T;

    async fn get(&self) -> &&'a T {
        later(&self.0).await
    }

    async fn detached(&self) -> impl std::fmt::Debug + use<'a, T> {
        later(2).await
    }
}

#[unsugar::unsugar]
async fn higher_ranked(trim: for<'a> fn(&'a str) -> &'a str, text: &str) -> usize {
    trim(later(text).await).len()
}

fn main() {
    let (holder, view) = (Holder(5), View(&6));
    println!("{} {}", run(View::<u8>::without_self(1)), run(holder.through_an_alias(&1)));
    println!("{} {}", run(holder.get()), run(view.get()));
    println!("{:?} {:?}", run(holder.detached()), run(view.detached()));
    println!("{}", run(higher_ranked(str::trim, " a ")));
}
