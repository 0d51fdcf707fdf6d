//! Runs `cargo unsugar` as a user would: on a workspace that has never heard of unsugar.

mod blocks;
mod cargo_habits;
mod environment;
mod failures;
mod finding;
mod fixture;
mod guide;
mod modules;
mod no_plumbing;
mod other_attributes;
mod selection;
mod sizes;
mod types;
mod users_files;
mod views;
