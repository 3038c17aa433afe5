//! Turns what a released format stored into today's form, as it is opened. No other module knows an old form.

pub mod baseline;
pub mod events;
pub mod har;
pub mod map;
pub mod script;
