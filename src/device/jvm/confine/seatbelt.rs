//! Confinement through macOS's `sandbox-exec`.

use std::ffi::OsString;
use std::path::Path;
use std::process::Command;

use super::Policy;

/// The app may learn whether a file exists only in the system's folders, and on the way to its own.
const BASE_PROFILE: &str = r#"(version 1) (deny default) (import "system.sb")
(allow process-fork process-exec sysctl-read)
(allow signal (target self))
(allow file-read-metadata
  (subpath "/System") (subpath "/Library") (subpath "/usr") (subpath "/bin") (subpath "/sbin") (subpath "/dev")
  (subpath "/private/etc") (subpath "/private/var/db") (subpath "/private/var/run")
  (literal "/etc") (literal "/tmp") (literal "/var") (literal "/private") (literal "/private/var"))
(allow file-read* file-write* file-map-executable (subpath (param "FOLDER")))
(allow file-read-metadata (path-ancestors (param "FOLDER")))
"#;

/// Of the Unix sockets, only the one that looks up names.
const NETWORK: &str = r#"(system-network)
(allow network-bind network-inbound (local ip "*:*"))
(allow network-outbound (remote ip "*:*") (literal "/private/var/run/mDNSResponder"))
(allow file-read* (literal "/private/etc/hosts") (literal "/private/var/run/resolv.conf"))
"#;

pub fn command(sandbox_exec: &Path, policy: &Policy, program: &Path) -> Command {
    let mut command = Command::new(sandbox_exec);
    // Paths go in as parameters, so that none needs quoting.
    let mut define = |name: &str, path: &Path| {
        command.arg("-D").arg([OsString::from(format!("{name}=")), path.into()].into_iter().collect::<OsString>());
    };
    define("FOLDER", &policy.folder);
    let mut profile = BASE_PROFILE.to_owned();
    for (index, path) in policy.readable.iter().enumerate() {
        define(&format!("READ{index}"), path);
        profile += &format!("(allow file-read* file-map-executable (subpath (param \"READ{index}\")))\n");
        profile += &format!("(allow file-read-metadata (path-ancestors (param \"READ{index}\")))\n");
    }
    if policy.network {
        profile += NETWORK;
    }
    if let Some(port) = policy.proxy_port {
        profile += &format!("(allow network-bind network-inbound (local ip \"localhost:{port}\"))\n");
        profile += &format!("(allow network-outbound (remote ip \"localhost:{port}\"))\n");
    }
    command.arg("-p").arg(profile).arg(program);
    command
}
