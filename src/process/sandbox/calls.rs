//! The seccomp filters for the system calls that a sandboxed program may not make, and that Landlock cannot restrict.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use nix::libc::{self, c_long};
use seccompiler::{
    BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition, SeccompFilter,
    SeccompRule,
};

/// On x86-64 each call has a second number, with this bit set. No runtime uses those.
const X32_BIT: u32 = 0x4000_0000;
/// These calls are too new for the `libc` crate to define them everywhere. Each has one number on all processors.
const SYS_FCHMODAT2: c_long = 452;
const SYS_SETXATTRAT: c_long = 463;
const SYS_REMOVEXATTRAT: c_long = 466;
const SYS_FILE_SETATTR: c_long = 469;
const FS_IOC_FSSETXATTR: u64 = 0x401c_5820;
/// This constant is defined here because the type of libc's differs between C libraries.
const FS_IOC_SETFLAGS: u64 = 0x4008_6602;
const SOCKET_TYPE_MASK: u64 = 0xf;

/// The rules for each system call, by its number. A call with an empty list of rules matches with any arguments.
type Calls = BTreeMap<i64, Vec<SeccompRule>>;

pub struct Filters {
    pub refusing: [BpfProgram; 3],
    /// The filter that hands the calls that change a file's mode, times or length to
    /// [`super::supervisor`].
    pub supervised: BpfProgram,
}

/// The compiled filters, or `None` on a processor that seccompiler does not know.
pub static FILTERS: LazyLock<Option<Filters>> = LazyLock::new(|| {
    let error = |number: i32| SeccompAction::Errno(number.cast_unsigned());
    let refusing = [
        compiled(forbidden()?, error(libc::EACCES))?,
        compiled(missing(), error(libc::ENOSYS))?,
        without_x32(),
    ];
    // seccompiler cannot ask for a notification, so the filter is compiled with another action.
    let mut supervised = compiled(supervised(), SeccompAction::Trace(0))?;
    for instruction in supervised.iter_mut().filter(|it| it.k == libc::SECCOMP_RET_TRACE) {
        instruction.k = libc::SECCOMP_RET_USER_NOTIF;
    }
    Some(Filters { refusing, supervised })
});

fn compiled(calls: Calls, action: SeccompAction) -> Option<BpfProgram> {
    let processor = std::env::consts::ARCH.try_into().ok()?;
    SeccompFilter::new(calls, SeccompAction::Allow, action, processor).ok()?.try_into().ok()
}

fn always(calls: &[c_long]) -> Calls {
    calls.iter().map(|&call| (call, Vec::new())).collect()
}

/// Returns a rule that matches when an argument has this value in the bits of the mask.
fn argument_is(index: u8, mask: u64, value: u64) -> Option<SeccompRule> {
    let condition =
        SeccompCondition::new(index, SeccompCmpArgLen::Dword, SeccompCmpOp::MaskedEq(mask), value);
    SeccompRule::new(vec![condition.ok()?]).ok()
}

fn forbidden() -> Option<Calls> {
    let mut calls = always(&[
        libc::SYS_socket,
        libc::SYS_fchown,
        libc::SYS_fchownat,
        // The objects that these calls create would outlast the program.
        libc::SYS_shmget,
        libc::SYS_semget,
        libc::SYS_msgget,
        libc::SYS_mq_open,
        libc::SYS_add_key,
        libc::SYS_request_key,
        libc::SYS_keyctl,
    ]);
    // A pair of datagram sockets can send to any address; a pair of streams only to each other.
    let datagrams = [libc::SOCK_DGRAM, libc::SOCK_RAW]
        .map(|kind| argument_is(1, SOCKET_TYPE_MASK, kind as u64));
    calls.insert(libc::SYS_socketpair, datagrams.into_iter().collect::<Option<_>>()?);
    let sets_flags = [FS_IOC_SETFLAGS, FS_IOC_FSSETXATTR]
        .map(|request| argument_is(1, u32::MAX.into(), request));
    calls.insert(libc::SYS_ioctl, sets_flags.into_iter().collect::<Option<_>>()?);
    let of_another = SeccompCondition::new(0, SeccompCmpArgLen::Dword, SeccompCmpOp::Ne, 0).ok()?;
    calls.insert(libc::SYS_prlimit64, vec![SeccompRule::new(vec![of_another]).ok()?]);
    // Before Linux 6.2, Landlock lets a program empty a read-only file by opening it with `O_TRUNC`.
    let empties = |flags_index: u8| -> Option<Vec<SeccompRule>> {
        let mask = (libc::O_TRUNC | libc::O_ACCMODE) as u64;
        let without_writing = [libc::O_RDONLY, libc::O_ACCMODE];
        without_writing
            .into_iter()
            .map(|mode| argument_is(flags_index, mask, (libc::O_TRUNC | mode) as u64))
            .collect()
    };
    calls.insert(libc::SYS_openat, empties(2)?);
    #[cfg(target_arch = "x86_64")]
    {
        calls.insert(libc::SYS_open, empties(1)?);
        calls.extend(always(&[libc::SYS_chown, libc::SYS_lchown]));
    }
    Some(calls)
}

/// Returns the calls that are made to look unimplemented. A program that finds these missing does
/// without them, or uses an older call.
fn missing() -> Calls {
    always(&[
        libc::SYS_io_uring_setup,
        libc::SYS_openat2,
        // This call could fill a disk between two measurements of the folder.
        libc::SYS_fallocate,
        libc::SYS_setxattr,
        libc::SYS_lsetxattr,
        libc::SYS_fsetxattr,
        libc::SYS_removexattr,
        libc::SYS_lremovexattr,
        libc::SYS_fremovexattr,
        SYS_FCHMODAT2,
        SYS_SETXATTRAT,
        SYS_REMOVEXATTRAT,
        SYS_FILE_SETATTR,
        #[cfg(target_arch = "x86_64")]
        libc::SYS_utime,
        #[cfg(target_arch = "x86_64")]
        libc::SYS_utimes,
        #[cfg(target_arch = "x86_64")]
        libc::SYS_futimesat,
    ])
}

fn supervised() -> Calls {
    always(&[
        #[cfg(target_arch = "x86_64")]
        libc::SYS_chmod,
        libc::SYS_fchmod,
        libc::SYS_fchmodat,
        libc::SYS_utimensat,
        libc::SYS_truncate,
    ])
}

/// Returns a filter that refuses any call whose number has [`X32_BIT`] set.
fn without_x32() -> BpfProgram {
    let instruction = |code: u32, k: u32, if_not: u8| seccompiler::sock_filter {
        code: code as u16,
        jt: 0,
        jf: if_not,
        k,
    };
    vec![
        instruction(libc::BPF_LD | libc::BPF_W | libc::BPF_ABS, 0, 0),
        instruction(libc::BPF_JMP | libc::BPF_JSET | libc::BPF_K, X32_BIT, 1),
        instruction(
            libc::BPF_RET | libc::BPF_K,
            libc::SECCOMP_RET_ERRNO | libc::ENOSYS.cast_unsigned(),
            0,
        ),
        instruction(libc::BPF_RET | libc::BPF_K, libc::SECCOMP_RET_ALLOW, 0),
    ]
}
