//! Tests through the real binary.

mod adb;
mod bad_input;
mod corpus;
mod deny;
mod exploring;
mod inspect;
mod model;
#[path = "../phone/mod.rs"]
mod phone;
mod processes;
mod rack;
mod support;
