//! Confinement through macOS's `sandbox-exec`.

use std::ffi::OsString;
use std::path::Path;
use std::process::Command;

use super::Policy;

const BASE_PROFILE: &str = r#"(version 1) (deny default) (import "system.sb")
(allow process-fork process-exec sysctl-read file-read-metadata)
(allow signal (target self))
(allow file-read* file-write* file-map-executable (subpath (param "FOLDER")))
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
    }
    if policy.network {
        profile += "(allow network*) (system-network)\n";
    }
    command.arg("-p").arg(profile).arg(program);
    command
}
