//! Tests through the real binary.

mod adb;
mod bad_input;
mod corpus;
mod crashes;
mod deny;
mod exploring;
mod gates;
mod inspect;
mod llama;
mod memory;
mod model;
mod model_faults;
#[path = "../phone/mod.rs"]
mod phone;
mod processes;
#[path = "../qdrant/mod.rs"]
mod qdrant;
mod rack;
mod reports;
mod research;
mod server;
mod support;
