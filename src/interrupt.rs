//! Ctrl-C, SIGTERM, SIGHUP, a cancelled call and a deadline, as a flag that every wait looks at.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::sync::{Arc, LazyLock};
use std::time::{Duration, Instant};

const POLL: Duration = Duration::from_millis(50);
const TIME_FOR_REPORTS: Duration = Duration::from_secs(5);
/// Longer than any run, and short enough not to overflow.
const NO_DEADLINE: Duration = Duration::from_secs(1 << 32);

/// `main` reads it first.
pub static PROCESS_START: LazyLock<Instant> = LazyLock::new(Instant::now);

#[derive(Clone, Default)]
pub struct Interrupt {
    signalled: Arc<AtomicBool>,
    expiry: Option<Instant>,
    parent: Option<Arc<Interrupt>>,
}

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
            signal_hook::flag::register(signal, Arc::clone(&interrupt.signalled))?;
        }
        #[cfg(unix)]
        if !is_hangup_ignored() {
            signal_hook::flag::register(signal_hook::consts::SIGHUP, Arc::clone(&interrupt.signalled))?;
        }
        Ok(interrupt)
    }

    /// Sets itself a little before the process has run for this long, which leaves time to clean up and report.
    pub fn expiring(self, deadline: Option<Duration>) -> Self {
        Self { expiry: deadline.map(|time| *PROCESS_START + time - TIME_FOR_REPORTS.min(time / 5)), ..self }
    }

    /// Sets itself after this long from now, unless it expires sooner already.
    pub fn expiring_after(self, time: Duration) -> Self {
        Self { expiry: Some(Instant::now() + time.min(self.time_left())), ..self }
    }

    /// One that is set whenever this one is, and that can also be set by itself.
    pub fn child(&self) -> Self {
        Self { signalled: Arc::default(), expiry: self.expiry, parent: Some(Arc::new(self.clone())) }
    }

    /// As a signal would.
    pub fn set(&self) {
        self.signalled.store(true, Ordering::Relaxed);
    }

    pub fn is_set(&self) -> bool {
        self.signalled.load(Ordering::Relaxed)
            || self.has_expired()
            || self.parent.as_ref().is_some_and(|parent| parent.is_set())
    }

    pub fn has_expired(&self) -> bool {
        self.time_left().is_zero()
    }

    pub fn time_left(&self) -> Duration {
        self.expiry.map_or(NO_DEADLINE, |expiry| expiry.saturating_duration_since(Instant::now()))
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

/// As under `nohup`, where the run should outlast its terminal.
#[cfg(unix)]
fn is_hangup_ignored() -> bool {
    // SAFETY: a zeroed `sigaction` is a valid one, and with no new action the call only writes the present one to it.
    unsafe {
        let mut present: libc::sigaction = std::mem::zeroed();
        libc::sigaction(libc::SIGHUP, std::ptr::null(), &mut present) == 0 && present.sa_sigaction == libc::SIG_IGN
    }
}
