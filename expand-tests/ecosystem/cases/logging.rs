use crate::harness::*;
use crate::listeners::listen;
use tracing::Instrument;

// A record has the user's line, and a level that is off evaluates nothing.
#[unsugar]
async fn with_log(mut counter: Noisy, width: usize) -> i32 {
    log::info!("{counter:?} starts");
    pause("1").await;
    log::debug!("{}", counter.peek());
    log::warn!(target: "elsewhere", "{:width$} {n}", counter.peek(), n = counter.name);
    log::error!("{}", pause_with(1).await + counter.peek());
    log::debug!("{}", pause_with(2).await);
    if log::log_enabled!(log::Level::Info) {
        counter.bump();
    }
    counter.wait().await
}

fn case_log(d: &Driver) {
    listen();
    d.run(with_log(noisy("counter"), 4));
}

async fn consume(value: Noisy) -> i32 {
    value.wait().await
}

// What a record would have moved stays, if its level is off.
#[unsugar]
async fn moves_in_a_record(on: Noisy, off: Noisy) {
    log::error!("{}", consume(on).await);
    log::trace!("{}", consume(off).await);
    pause("end").await;
}

// A key is no use of the variable of that name.
#[unsugar]
async fn has_keys_like_a_moved_variable(request: Noisy) {
    let size = consume(request).await;
    tracing::error!(request.size = size, "sent");
    tracing::error!("sent {request}", request = size);
}

fn case_moved_variables(d: &Driver) {
    listen();
    d.run(moves_in_a_record(noisy("on"), noisy("off")));
    d.run(has_keys_like_a_moved_variable(noisy("request")));
}

// A field takes its name from the tokens, and its value from the variable.
#[unsugar]
async fn with_tracing(value: Noisy, id: u8) -> i32 {
    let label = String::from("label");
    pause("1").await;
    tracing::info!(id, ?value, %label, value.count, "{label} {}", value.peek());
    tracing::debug!(count = value.peek());
    tracing::warn!(value = value.peek(), label.len = label.len(), "quoted name" = id);
    tracing::event!(tracing::Level::ERROR, awaited = pause_with(id).await);
    value.wait().await
}

fn case_tracing_events(d: &Driver) {
    listen();
    d.run(with_tracing(noisy("value"), 7));
}

// Spans are entered, left and closed at the same moments.
#[unsugar]
async fn with_spans(value: Noisy) -> i32 {
    let span = tracing::info_span!("kept", name = value.name, later = tracing::field::Empty);
    pause("1").await;
    span.record("later", span.in_scope(|| value.peek()));
    value.wait().instrument(tracing::info_span!(parent: &span, "inner", ?value)).await
}

fn case_tracing_spans(d: &Driver) {
    listen();
    d.run(with_spans(noisy("value")));
}

#[unsugar]
#[tracing::instrument(skip(skipped), fields(extra = skipped.name), ret, err(Debug))]
async fn instrumented(shown: Noisy, skipped: Noisy, fail: bool) -> Result<i32, u8> {
    let n = shown.wait().await;
    tracing::info!(n);
    if fail { Err(1) } else { Ok(n + skipped.wait().await) }
}

#[derive(Debug)]
struct Service(Noisy);

#[unsugar]
impl Service {
    #[tracing::instrument]
    async fn call(&mut self, request: u8) -> i32 {
        tracing::info!(count = self.0.count, "called");
        pause_with(request).await;
        self.0.bump()
    }

    async fn plain(&self) {
        pause("p").await;
        tracing::info!(this = ?self, name = self.0.name, "{self:?}");
    }
}

// `#[instrument]` goes below `#[unsugar]`, or on a method of an annotated block.
fn case_instrument(d: &Driver) {
    listen();
    d.run(instrumented(noisy("shown"), noisy("skipped"), false));
    d.run(instrumented(noisy("shown"), noisy("skipped"), true));
    d.run(Service(noisy("service")).call(1));
}

// `self` can be logged under a name that is given.
fn case_self_in_an_event(d: &Driver) {
    listen();
    d.run(Service(noisy("service")).plain());
}

cases![case_log, case_moved_variables, case_tracing_events, case_tracing_spans, case_instrument, case_self_in_an_event];
