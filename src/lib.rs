//! An autonomous Android GUI tester. The command line is the supported interface; see
//! `docs/architecture.md` for how the modules fit together.

mod action;
mod agent;
mod apk;
mod cli;
mod configuration;
mod crash;
mod device;
mod download;
mod events;
mod explore;
mod files;
mod goals;
mod har;
mod interrupt;
mod map;
mod memory;
mod migrate;
mod model;
mod oracle;
mod persona;
mod report;
mod reproduce;
mod run;
mod screen;
mod session;
mod start_time;
mod store;
#[cfg(test)]
mod testing;
mod text;
mod vocabulary;

pub use cli::main;

/// Property tests try the same cases on every run.
#[cfg(test)]
fn seeded(cases: u32) -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(1);
    proptest::test_runner::Config { cases, rng_seed, failure_persistence: None, ..Default::default() }
}
