//! A stand-in phone that a real adb server accepts with `adb connect`, with the JVM device behind it.
//!
//! The helper's shared classes run there under the JVM's host. The phone's own host and dex are not run.

mod adbd;
mod app;
mod services;
mod shell;
pub mod state;
mod trees;

use std::net::TcpListener;
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard};

use self::state::State;

#[derive(Clone)]
pub struct Phone(Arc<Mutex<State>>);

impl Phone {
    /// Returns with its serial. Port 0 takes any free one.
    pub fn start(port: u16, api: u32, droidagent: &Path, cache: &Path) -> (Self, String) {
        let listener = TcpListener::bind(("127.0.0.1", port)).unwrap();
        let serial = listener.local_addr().unwrap().to_string();
        let phone = Self(Arc::new(Mutex::new(State {
            api,
            droidagent: droidagent.into(),
            cache: cache.into(),
            ..State::default()
        })));
        let served = phone.clone();
        std::thread::spawn(move || {
            for socket in listener.incoming().flatten() {
                served.state().links.push(socket.try_clone().unwrap());
                let phone = served.clone();
                std::thread::spawn(move || {
                    adbd::serve(socket, move |name, stream| _ = services::serve(&phone, name, stream))
                });
            }
        });
        (phone, serial)
    }

    pub fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap()
    }
}
