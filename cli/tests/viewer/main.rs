//! Runs `cargo unsugar` as a user would: on a workspace that has never heard of unsugar.

mod cargo_habits;
mod finding;
mod fixture;
mod guide;
mod sizes;
mod views;
