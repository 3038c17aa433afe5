//! Ctrl-C and SIGTERM as a flag that every wait looks at.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

const POLL: Duration = Duration::from_millis(50);

#[derive(Clone, Default)]
pub struct Interrupt(Arc<AtomicBool>);

/// Why a wait ended with nothing.
#[derive(Debug, PartialEq, Eq)]
pub enum WaitError {
    Interrupted,
    TimedOut,
    Closed,
}

impl Interrupt {
    pub fn on_signals() -> std::io::Result<Self> {
        let interrupt = Self::default();
        for &signal in signal_hook::consts::TERM_SIGNALS {
            signal_hook::flag::register(signal, Arc::clone(&interrupt.0))?;
        }
        Ok(interrupt)
    }

    pub fn is_set(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }

    pub fn sleep(&self, duration: Duration) -> Result<(), WaitError> {
        let (_open, never) = std::sync::mpsc::channel::<()>();
        match self.receive(&never, Instant::now() + duration) {
            Err(WaitError::Interrupted) => Err(WaitError::Interrupted),
            _ => Ok(()),
        }
    }

    pub fn receive<T>(&self, channel: &Receiver<T>, deadline: Instant) -> Result<T, WaitError> {
        loop {
            if self.is_set() {
                return Err(WaitError::Interrupted);
            }
            let left = deadline.checked_duration_since(Instant::now()).ok_or(WaitError::TimedOut)?;
            match channel.recv_timeout(left.min(POLL)) {
                Ok(value) => return Ok(value),
                Err(RecvTimeoutError::Disconnected) => return Err(WaitError::Closed),
                Err(RecvTimeoutError::Timeout) => {}
            }
        }
    }
}
