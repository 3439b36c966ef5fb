//! Changes a file's mode, times or length for a sandboxed program, if the file is the program's own.
//!
//! Landlock cannot limit these calls to a folder, and compilers need them. So the kernel stops the
//! program at each, and a thread of ours does the work on the file that it has opened and checked.

use std::ffi::OsStr;
use std::fs::{self, File, Permissions};
use std::io;
use std::os::fd::{AsFd, AsRawFd, FromRawFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{FileExt, OpenOptionsExt, PermissionsExt};
use std::path::{Path, PathBuf};

use nix::errno::Errno;
use nix::fcntl::AT_FDCWD;
use nix::libc;
use nix::poll::{PollFd, PollFlags, PollTimeout, poll};
use nix::sys::stat::{UtimensatFlags, utimensat};
use nix::sys::time::TimeSpec;
use seccompiler::BpfProgram;

use super::usage::MAX_FILE_BYTES;

const MAX_PATH_BYTES: usize = 4096;

/// The descriptor on which the kernel reports each call that it has stopped.
pub struct Listener(OwnedFd);

impl Listener {
    /// Installs the filter on the calling thread. Every thread and process that it starts inherits the filter.
    pub fn install(filter: &BpfProgram) -> io::Result<Self> {
        nix::sys::prctl::set_no_new_privs()?;
        let program = libc::sock_fprog {
            len: filter.len() as u16,
            filter: filter.as_ptr().cast_mut().cast(),
        };
        #[expect(unsafe_code, reason = "no crate asks for a listener on a process limit")]
        // SAFETY: the kernel only reads the program, and what it returns is a new descriptor.
        unsafe {
            let flags = libc::SECCOMP_FILTER_FLAG_NEW_LISTENER;
            let listener = libc::syscall(
                libc::SYS_seccomp,
                libc::SECCOMP_SET_MODE_FILTER,
                flags,
                &raw const program,
            );
            Ok(Self(OwnedFd::from_raw_fd(Errno::result(listener)? as i32)))
        }
    }

    /// Answers stopped calls until nothing that is bound to the filter is left.
    pub fn serve(self, home: &Path) {
        loop {
            let mut polled = [PollFd::new(self.0.as_fd(), PollFlags::POLLIN)];
            let has_call = poll(&mut polled, PollTimeout::NONE).map(|_| polled[0].revents());
            match has_call {
                Ok(Some(events)) if events.contains(PollFlags::POLLIN) => self.answer_one(home),
                Err(Errno::EINTR) => {}
                _ => return,
            }
        }
    }

    /// Receives one stopped call, performs it and answers it. Either `ioctl` fails only if the program has been ended
    /// or interrupted, in which case it needs no answer.
    fn answer_one(&self, home: &Path) {
        let data = libc::seccomp_data { nr: 0, arch: 0, instruction_pointer: 0, args: [0; 6] };
        let mut call = libc::seccomp_notif { id: 0, pid: 0, flags: 0, data };
        #[expect(unsafe_code, reason = "it receives a call that a process limit has stopped")]
        // SAFETY: the request writes one `seccomp_notif`.
        if unsafe { libc::ioctl(self.0.as_raw_fd(), libc::SECCOMP_IOCTL_NOTIF_RECV, &raw mut call) }
            != 0
        {
            return;
        }
        let caller = Caller { process: format!("/proc/{}", call.pid).into(), home };
        let error = caller
            .perform(&call.data)
            .err()
            .map_or(0, |error| error.raw_os_error().unwrap_or(libc::EPERM));
        let answer = libc::seccomp_notif_resp { id: call.id, val: 0, error: -error, flags: 0 };
        #[expect(unsafe_code, reason = "it answers a call that a process limit has stopped")]
        // SAFETY: the request reads one `seccomp_notif_resp`.
        unsafe {
            libc::ioctl(self.0.as_raw_fd(), libc::SECCOMP_IOCTL_NOTIF_SEND, &raw const answer)
        };
    }
}

struct Caller<'a> {
    /// The calling process's folder under `/proc`.
    process: PathBuf,
    home: &'a Path,
}

impl Caller<'_> {
    fn perform(&self, call: &libc::seccomp_data) -> io::Result<()> {
        let [first, second, third, fourth, ..] = call.args;
        let here = libc::AT_FDCWD as u64;
        match call.nr.into() {
            libc::SYS_fchmod => set_mode(&self.own_file(first, 0)?, second),
            libc::SYS_fchmodat => set_mode(&self.own_file(first, second)?, third),
            libc::SYS_truncate if second > MAX_FILE_BYTES => Err(Errno::EFBIG.into()),
            libc::SYS_truncate => {
                Ok(nix::unistd::truncate(&path_of(&self.own_file(here, first)?), second as _)?)
            }
            libc::SYS_utimensat => {
                let file = self.own_file(first, second)?;
                let [accessed, modified] = self.times_at(third)?;
                // The times of a link matter to no program, so they are left as they are.
                if fourth as i32 & libc::AT_SYMLINK_NOFOLLOW != 0
                    && self.path_at(first, second)?.is_symlink()
                {
                    return Ok(());
                }
                Ok(utimensat(
                    AT_FDCWD,
                    &path_of(&file),
                    &accessed,
                    &modified,
                    UtimensatFlags::FollowSymlink,
                )?)
            }
            // This is `chmod`, which only some processors have.
            _ => set_mode(&self.own_file(here, first)?, second),
        }
    }

    /// Opens the file that the caller names by a descriptor and the address of a path. It is an
    /// error if the file is outside the caller's home. The handle keeps referring to the checked
    /// file, whatever the program renames meanwhile.
    fn own_file(&self, descriptor: u64, address: u64) -> io::Result<File> {
        let file = File::options()
            .read(true)
            .custom_flags(libc::O_PATH)
            .open(self.path_at(descriptor, address)?)?;
        if fs::read_link(path_of(&file))?.starts_with(self.home) {
            Ok(file)
        } else {
            Err(Errno::EPERM.into())
        }
    }

    fn path_at(&self, descriptor: u64, address: u64) -> io::Result<PathBuf> {
        let start = match descriptor as i32 {
            libc::AT_FDCWD => self.process.join("cwd"),
            number => self.process.join(format!("fd/{number}")),
        };
        if address == 0 {
            return Ok(start);
        }
        let mut bytes = [0; MAX_PATH_BYTES];
        let length = File::open(self.process.join("mem"))?.read_at(&mut bytes, address)?;
        let end = bytes[..length].iter().position(|&byte| byte == 0).ok_or(Errno::ENAMETOOLONG)?;
        let path = Path::new(OsStr::from_bytes(&bytes[..end]));
        Ok(path
            .strip_prefix("/proc/self")
            .map_or_else(|_| start.join(path), |own| self.process.join(own)))
    }

    fn times_at(&self, address: u64) -> io::Result<[TimeSpec; 2]> {
        if address == 0 {
            return Ok([TimeSpec::UTIME_NOW; 2]);
        }
        let mut fields = [[0; 8]; 4];
        File::open(self.process.join("mem"))?.read_exact_at(fields.as_flattened_mut(), address)?;
        let [seconds, nanoseconds, modified_seconds, modified_nanoseconds] =
            fields.map(i64::from_ne_bytes);
        Ok([
            TimeSpec::new(seconds, nanoseconds),
            TimeSpec::new(modified_seconds, modified_nanoseconds),
        ])
    }
}

fn path_of(file: &File) -> PathBuf {
    format!("/proc/self/fd/{}", file.as_raw_fd()).into()
}

/// Sets a file's permissions. A folder keeps all of its owner's, since it must still be measured and removed.
fn set_mode(file: &File, mode: u64) -> io::Result<()> {
    let kept = if file.metadata()?.is_dir() { 0o700 } else { 0 };
    fs::set_permissions(path_of(file), Permissions::from_mode(mode as u32 & 0o777 | kept))
}
