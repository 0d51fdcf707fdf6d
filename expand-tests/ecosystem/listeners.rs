//! Sends what `log` and `tracing` record to the harness's log.

use std::fmt::Debug;
use std::sync::Once;

use tracing::field::Field;
use tracing::span::{Attributes, Id, Record};
use tracing::{Event, Level, Metadata, Subscriber};

use crate::harness::log;

/// Listens to `info` and above, so that the arguments of `debug!` must not be evaluated.
pub fn listen() {
    static ONCE: Once = Once::new();
    ONCE.call_once(|| {
        log::set_logger(&Listener).unwrap();
        log::set_max_level(log::LevelFilter::Info);
        tracing::subscriber::set_global_default(Listener).unwrap();
    });
}

struct Listener;

impl log::Log for Listener {
    fn enabled(&self, _: &log::Metadata<'_>) -> bool {
        true
    }

    fn log(&self, record: &log::Record<'_>) {
        log(format_args!("{} on line {:?}: {}", record.level(), record.line(), record.args()));
    }

    fn flush(&self) {}
}

fn log_field(field: &Field, value: &dyn Debug) {
    log(format_args!("{field} = {value:?}"));
}

impl Subscriber for Listener {
    fn enabled(&self, metadata: &Metadata<'_>) -> bool {
        *metadata.level() <= Level::INFO
    }

    /// A span's line serves as its id, since that is the same on both sides.
    fn new_span(&self, span: &Attributes<'_>) -> Id {
        log(format_args!("span {}", span.metadata().name()));
        span.record(&mut log_field);
        Id::from_u64(span.metadata().line().unwrap().into())
    }

    fn record(&self, _: &Id, values: &Record<'_>) {
        values.record(&mut log_field);
    }

    fn record_follows_from(&self, _: &Id, _: &Id) {}

    fn event(&self, event: &Event<'_>) {
        log(format_args!("{} on line {:?}", event.metadata().level(), event.metadata().line()));
        event.record(&mut log_field);
    }

    fn enter(&self, span: &Id) {
        log(format_args!("enter {span:?}"));
    }

    fn exit(&self, span: &Id) {
        log(format_args!("exit {span:?}"));
    }

    fn try_close(&self, span: Id) -> bool {
        log(format_args!("close {span:?}"));
        true
    }
}
