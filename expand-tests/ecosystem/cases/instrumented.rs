use crate::harness::*;
use crate::listeners::listen;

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
    listen();
    d.run(ends_in_a_temporary());
    d.run(Service.serve());
}

#[unsugar]
#[tracing::instrument]
async fn returns_an_opaque_type(number: u8) -> Result<impl std::fmt::Debug, u8> {
    Ok(pause_with(number).await)
}

fn case_opaque_output(d: &Driver) {
    listen();
    d.run(returns_an_opaque_type(1));
}

#[unsugar]
trait Provides {
    #[tracing::instrument(skip_all)]
    async fn provided(&self, moved: Noisy, borrowed: Noisy) -> i32 {
        pause("pause").await;
        moved.consume() + borrowed.wait().await
    }
}

impl Provides for Service {}

fn case_provided_method(d: &Driver) {
    listen();
    d.run(Service.provided(noisy("moved"), noisy("borrowed")));
}

#[unsugar]
impl Service {
    #[tracing::instrument(skip(self, absent))]
    async fn with_a_parameter_left_out(&self, number: u8, #[cfg(any())] absent: u8) -> u8 {
        pause_with(number).await
    }
}

fn case_skips_a_parameter_that_cfg_removes(d: &Driver) {
    listen();
    d.run(Service.with_a_parameter_left_out(1));
}

cases![case_skips_a_parameter_that_cfg_removes, case_provided_method, case_tail_of_the_body, case_opaque_output];
