// Each lint that a copy of the body allows is forbidden here, by its own name.
#![forbid(unreachable_code, unreachable_patterns, path_statements)]
#![forbid(unused_assignments, unused_braces, unused_labels, unused_mut)]
#![forbid(unused_parens, unused_unsafe, unused_variables, deprecated, refining_impl_trait)]
#![forbid(non_shorthand_field_patterns, never_type_fallback_flowing_into_unsafe)]

macro_rules! or_return {
    ($option:expr, $otherwise:expr) => {
        match $option {
            Some(value) => value,
            None => return $otherwise,
        }
    };
}

struct Queue(Vec<u8>);

#[unsugar::unsugar]
impl Queue {
    async fn fill(&mut self, name: String) -> Result<u8, String> {
        let guard = Loud("guard");
        let forget = || drop(name);
        for n in 0..2 {
            self.0.push(later(Ok::<_, String>(n)).await?);
        }
        forget();
        match self.0.len() {
            length if later(length > 1).await => drop(guard),
            _ => return Err("short".into()),
        }
        Ok(or_return!(self.0.pop(), Ok(0)))
    }
}

mod source {
    #[unsugar::unsugar]
    pub(crate) trait Source {
        async fn next(&self) -> u8;

        async fn double(&self) -> u8 {
            self.next().await * 2
        }
    }
}

#[unsugar::unsugar]
impl source::Source for Queue {
    async fn next(&self) -> u8 {
        later(self.0[0]).await + 1
    }
}

#[unsugar::unsugar]
fn block(text: String) -> impl std::future::Future<Output = usize> {
    async move {
        pause().await;
        text.len()
    }
}

fn main() {
    let mut queue = Queue(Vec::new());
    println!("{:?}", run(queue.fill("name".into())));
    println!("{}", run(source::Source::double(&queue)));
    println!("{}", run(block("text".into())));
}
