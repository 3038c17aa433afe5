//! Finding a Java that is new enough.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use super::process;
use crate::device::DeviceError;
use crate::interrupt::Interrupt;

const OLDEST: u32 = 17;
const INSTALL: &str =
    "install a JDK, 17 or newer (apt install default-jdk, brew install openjdk), or set JAVA_HOME to one";
/// Java decodes paths by the locale, and cannot open one with an accent under the plain C locale.
pub const UTF8_LOCALE: &str = "C.UTF-8";

pub struct Java {
    pub home: PathBuf,
}

impl Java {
    /// `JAVA_HOME` comes first, then the PATH, then the places where installers put a JDK.
    pub fn find(interrupt: &Interrupt) -> Result<Self, DeviceError> {
        let program_in = |home: PathBuf| which::which(home.join("bin/java")).ok();
        let from_home = std::env::var_os("JAVA_HOME").map(PathBuf::from).and_then(program_in);
        let mut failure = DeviceError::Unusable(format!("the JVM device needs Java, and none was found; {INSTALL}"));
        for program in from_home
            .into_iter()
            .chain(which::which("java").ok())
            .chain(installed_homes().into_iter().filter_map(program_in))
        {
            match Self::inspect(&program, interrupt) {
                Ok(java) => {
                    tracing::debug!(home = %java.home.display(), "found Java");
                    return Ok(java);
                }
                Err(error) => failure = error,
            }
        }
        Err(failure)
    }

    pub fn program(&self) -> PathBuf {
        self.home.join("bin").join("java")
    }

    /// Its home, and what that links to: Linux distributions keep a JDK's settings under /etc.
    pub fn files(&self) -> Vec<PathBuf> {
        let mut files = vec![self.home.clone()];
        let mut folders = vec![self.home.join("conf"), self.home.join("lib")];
        while let Some(folder) = folders.pop() {
            for entry in std::fs::read_dir(&folder).into_iter().flatten().flatten() {
                if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                    folders.push(entry.path());
                } else if let Ok(target) = std::fs::read_link(entry.path()) {
                    if target.is_absolute() {
                        files.push(target);
                    }
                    files.extend(dunce::canonicalize(entry.path()));
                }
            }
        }
        files
    }

    fn inspect(program: &Path, interrupt: &Interrupt) -> Result<Self, DeviceError> {
        let mut command = Command::new(program);
        // Java 17 reads the first of these properties, and later versions the second.
        command.args(["-Dsun.stderr.encoding=UTF-8", "-Dstderr.encoding=UTF-8"]).env("LC_ALL", UTF8_LOCALE);
        command.args(["-XshowSettings:properties", "-version"]);
        let advice = format!("{} does not run; {INSTALL}", program.display());
        let output = process::run(command, Duration::from_secs(30), interrupt, &advice, |_| {})?;
        let property = |name: &str| output.iter().find_map(|line| line.trim().strip_prefix(name)?.strip_prefix(" = "));
        let version = property("java.specification.version").unwrap_or("of an unknown version");
        let home = property("java.home").and_then(|home| dunce::canonicalize(home).ok());
        match home {
            Some(home) if version.parse().is_ok_and(|major: u32| major >= OLDEST) => Ok(Self { home }),
            _ => Err(DeviceError::Unusable(format!(
                "{} is Java {version}, which is too old for the JVM device; {INSTALL}",
                program.display()
            ))),
        }
    }
}

/// Where a JDK is installed without being put on the PATH. Android Studio's comes first.
fn installed_homes() -> Vec<PathBuf> {
    const MAC: &str = "Applications/Android Studio.app/Contents/jbr/Contents/Home";
    const MAC_PREVIEW: &str = "Applications/Android Studio Preview.app/Contents/jbr/Contents/Home";
    const TOOLBOX: &str = ".local/share/JetBrains/Toolbox/apps/android-studio/jbr";
    const FLATPAK: &str = "var/lib/flatpak/app/com.google.AndroidStudio/current/active/files/extra/jbr";
    let variable = |name| std::env::var_os(name).map(PathBuf::from);
    let under = |root: Option<PathBuf>, places: &[&str]| {
        Vec::from_iter(root.iter().flat_map(|root| places.iter().map(|place| root.join(place))))
    };
    let system = ["opt/android-studio/jbr", "usr/local/android-studio/jbr", "snap/android-studio/current/jbr"];
    let homebrew = ["opt/openjdk", "opt/openjdk@25", "opt/openjdk@21", "opt/openjdk@17"];
    [
        under(variable("STUDIO_JDK"), &[""]),
        under(variable("HOME"), &["android-studio/jbr", TOOLBOX, MAC, MAC_PREVIEW]),
        under(variable("ProgramFiles"), &["Android/Android Studio/jbr"]),
        under(variable("LOCALAPPDATA"), &["Programs/Android Studio/jbr"]),
        under(Some("/".into()), &system),
        under(Some("/".into()), &[FLATPAK, MAC, MAC_PREVIEW]),
        under(variable("HOMEBREW_PREFIX"), &homebrew),
        under(Some("/opt/homebrew".into()), &homebrew),
        under(Some("/usr/local".into()), &homebrew),
    ]
    .concat()
}
