use crate::harness::*;

// tracing puts the statements in braces of its own, which have its edition and not this file's.
#[unsugar]
#[tracing::instrument]
async fn ends_in_a_temporary() -> i32 {
    let _local = noisy("local");
    let inner = {
        let _inner = noisy("inner");
        noisy("inner temporary").wait().await
    };
    inner + noisy("temporary").wait().await
}

struct Service;

trait Serve {
    async fn serve(&self) -> i32;
}

#[unsugar]
impl Serve for Service {
    #[tracing::instrument(skip(self))]
    async fn serve(&self) -> i32 {
        let _local = noisy("local");
        pause("pause").await;
        noisy("temporary").peek()
    }
}

fn case_tail_of_the_body(d: &Driver) {
    d.run(ends_in_a_temporary());
    d.run(Service.serve());
}

#[unsugar]
#[tracing::instrument]
async fn returns_an_opaque_type(number: u8) -> Result<impl std::fmt::Debug, u8> {
    Ok(pause_with(number).await)
}

fn case_opaque_output(d: &Driver) {
    d.run(returns_an_opaque_type(1));
}

cases![case_tail_of_the_body, case_opaque_output];
