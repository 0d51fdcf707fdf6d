//! Most async functions in published crates are methods, have generics in scope and await once.
//! So do most of these.

mod connection;
mod functions;
mod middleware;
mod store;
mod worker;

use super::unsugar;
use crate::Subject;

pub fn subjects() -> Vec<Subject> {
    [
        functions::subjects,
        store::subjects,
        connection::subjects,
        middleware::subjects,
        worker::subjects,
    ]
    .into_iter()
    .flat_map(|subjects| subjects())
    .collect()
}
