//! Confinement through Linux namespaces that droidagent sets up itself, where bubblewrap is absent.
//!
//! All of it happens between fork and exec, where nothing may allocate, so the steps are planned first.

use std::ffi::{CStr, CString};
use std::io;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::Command;
use std::ptr::null;

use libc::{MS_BIND, MS_NODEV, MS_NOEXEC, MS_NOSUID, MS_PRIVATE, MS_RDONLY, MS_REC, MS_REMOUNT, c_int, c_ulong};

use super::{Policy, SECOND_PATH};

/// Where the old root shows while the new one is put together.
const OLD_ROOT: &CStr = c"/.old";
const DEVICES: [&str; 4] = ["/dev/null", "/dev/zero", "/dev/random", "/dev/urandom"];
/// Not root, so that exec drops the capabilities that the new user namespace gave.
const INNER_ID: u32 = 1000;

struct Plan {
    namespaces: c_int,
    owner: libc::pid_t,
    uid_map: String,
    gid_map: String,
    folder: CString,
    mounts: Vec<Mount>,
}

struct Mount {
    source: CString,
    target: CString,
    /// Outermost first. It includes the target unless that is a file.
    directories: Vec<CString>,
    is_file: bool,
    read_only: bool,
}

pub fn command(policy: &Policy, program: &Path) -> Command {
    let plan = Plan::new(policy);
    let mut command = Command::new(program);
    // SAFETY: `enter` makes only async-signal-safe system calls, on data made before the fork.
    unsafe { command.pre_exec(move || plan.enter()) };
    command
}

impl Plan {
    fn new(policy: &Policy) -> Self {
        let mut mounts: Vec<_> = policy.read_only_mounts().iter().map(|path| Mount::new(path, true)).collect();
        mounts.extend(DEVICES.iter().map(Path::new).chain([&*policy.folder]).map(|path| Mount::new(path, false)));
        let second_path = c_path(b"", Path::new(SECOND_PATH));
        mounts.push(Mount {
            target: second_path.clone(),
            directories: vec![second_path],
            ..Mount::new(&policy.folder, false)
        });
        let network = if policy.network { 0 } else { libc::CLONE_NEWNET };
        // SAFETY: these calls take no arguments and cannot fail.
        let (owner, uid, gid) = unsafe { (libc::getpid(), libc::geteuid(), libc::getegid()) };
        Self {
            namespaces: libc::CLONE_NEWUSER | libc::CLONE_NEWNS | libc::CLONE_NEWPID | libc::CLONE_NEWIPC | network,
            owner,
            uid_map: format!("{INNER_ID} {uid} 1"),
            gid_map: format!("{INNER_ID} {gid} 1"),
            folder: c_path(b"", &policy.folder),
            mounts,
        }
    }

    /// Returns only in the process that is to run the program.
    fn enter(&self) -> io::Result<()> {
        // SAFETY: every pointer is to a live, NUL-terminated string or a local.
        unsafe {
            check(libc::unshare(self.namespaces))?;
            write_file(c"/proc/self/setgroups", "deny")?;
            write_file(c"/proc/self/uid_map", &self.uid_map)?;
            write_file(c"/proc/self/gid_map", &self.gid_map)?;
            check(libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL))?;
            if libc::getppid() != self.owner {
                libc::_exit(1);
            }
            // Only a child lands in the new PID namespace.
            let child = check(libc::fork())?;
            if child != 0 {
                stand_in_for(child);
            }
            check(libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL))?;
            check(libc::prctl(libc::PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0))?;
            check(libc::setsid())?;
            self.replace_root()
        }
    }

    unsafe fn replace_root(&self) -> io::Result<()> {
        // SAFETY: every pointer is to a live, NUL-terminated string.
        unsafe {
            mount(c"none", c"/", c"", MS_REC | MS_PRIVATE)?;
            // Any folder serves as the mount point: after the pivot, what it hid shows again.
            mount(c"tmpfs", &self.folder, c"tmpfs", MS_NOSUID)?;
            check(libc::chdir(self.folder.as_ptr()))?;
            check(libc::mkdir(c".old".as_ptr(), 0o755))?;
            check(libc::syscall(libc::SYS_pivot_root, c".".as_ptr(), c".old".as_ptr()) as c_int)?;
            for planned in &self.mounts {
                planned.apply()?;
            }
            check(libc::mkdir(c"/proc".as_ptr(), 0o755))?;
            mount(c"proc", c"/proc", c"proc", MS_NOSUID | MS_NODEV | MS_NOEXEC | MS_RDONLY)?;
            check(libc::umount2(OLD_ROOT.as_ptr(), libc::MNT_DETACH))?;
            mount(c"none", c"/", c"", MS_REMOUNT | MS_BIND | MS_RDONLY | MS_NOSUID)?;
            check(libc::chdir(self.folder.as_ptr())).map(drop)
        }
    }
}

impl Mount {
    fn new(path: &Path, read_only: bool) -> Self {
        let is_file = !path.is_dir();
        let mut directories: Vec<_> = path.ancestors().skip(is_file.into()).map(|folder| c_path(b"", folder)).collect();
        directories.reverse();
        // Resolved now, since an absolute link would lead out of the old root.
        let source = c_path(OLD_ROOT.to_bytes(), &path.canonicalize().unwrap_or_else(|_| path.to_owned()));
        Self { source, target: c_path(b"", path), directories, is_file, read_only }
    }

    unsafe fn apply(&self) -> io::Result<()> {
        // SAFETY: every pointer is to a live, NUL-terminated string or a local.
        unsafe {
            // A mount point that could not be made, unlike one that exists already, fails the mount.
            for directory in &self.directories {
                libc::mkdir(directory.as_ptr(), 0o755);
            }
            if self.is_file {
                libc::mknod(self.target.as_ptr(), libc::S_IFREG | 0o644, 0);
            }
            mount(&self.source, &self.target, c"", MS_BIND | MS_REC)?;
            if !self.read_only {
                return Ok(());
            }
            let mut current: libc::statvfs = std::mem::zeroed();
            check(libc::statvfs(self.target.as_ptr(), &mut current))?;
            // The kernel refuses a remount that would lift one of these. Their ST_ and MS_ values agree.
            let locked = current.f_flag & (MS_NOSUID | MS_NODEV | MS_NOEXEC);
            mount(c"none", &self.target, c"", MS_REMOUNT | MS_BIND | MS_RDONLY | locked)
        }
    }
}

/// Waits for the child and ends as it did. Killing this process kills the child.
unsafe fn stand_in_for(child: libc::pid_t) -> ! {
    // SAFETY: the only pointer is to a local.
    unsafe {
        // Our parent learns that exec has happened when its pipe closes, and this process never execs.
        if libc::syscall(libc::SYS_close_range, 0, c_int::MAX, 0) != 0 {
            (0..4096).for_each(|descriptor| _ = libc::close(descriptor));
        }
        let mut status = 0;
        while libc::waitpid(child, &mut status, 0) < 0 && *libc::__errno_location() == libc::EINTR {}
        libc::_exit(if libc::WIFEXITED(status) { libc::WEXITSTATUS(status) } else { 1 })
    }
}

fn mount(source: &CStr, target: &CStr, kind: &CStr, flags: c_ulong) -> io::Result<()> {
    // SAFETY: the strings are NUL-terminated and outlive the call.
    check(unsafe { libc::mount(source.as_ptr(), target.as_ptr(), kind.as_ptr(), flags, null()) }).map(drop)
}

fn write_file(path: &CStr, text: &str) -> io::Result<()> {
    // SAFETY: the path is NUL-terminated, and the length is that of the text.
    unsafe {
        let file = check(libc::open(path.as_ptr(), libc::O_WRONLY | libc::O_CLOEXEC))?;
        check(libc::write(file, text.as_ptr().cast(), text.len()) as c_int)?;
        check(libc::close(file)).map(drop)
    }
}

fn check(result: c_int) -> io::Result<c_int> {
    if result < 0 { Err(io::Error::last_os_error()) } else { Ok(result) }
}

/// A path with a NUL in it becomes the empty one, which no mount accepts.
fn c_path(prefix: &[u8], path: &Path) -> CString {
    CString::new([prefix, path.as_os_str().as_bytes()].concat()).unwrap_or_default()
}
