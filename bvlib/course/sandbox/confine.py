"""Confine this process for good, with Linux's Landlock (files) and seccomp (all else). Needs no root."""

import ctypes
import errno
import os
import site
import stat
import struct
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path

from bvlib.course.storage import PACKAGE

CREATE_RULESET, ADD_RULE, RESTRICT_SELF = 444, 445, 446  # the same on every architecture
EXECUTE, WRITE_FILE, READ_FILE, READ_DIR, TRUNCATE = 1, 2, 4, 8, 1 << 14
FILE_RIGHTS = EXECUTE | WRITE_FILE | READ_FILE | TRUNCATE
UNEQUAL, MASKED = 1, 7  # libseccomp's comparisons

SYSTEM = (
    "/usr /lib /lib64 /bin /nix/store /etc/ld.so.cache /etc/localtime /etc/alternatives /etc/fonts "
    "/dev/urandom /dev/zero /proc/cpuinfo /proc/meminfo /proc/stat /sys/devices/system/cpu /sys/fs/cgroup"
)
# What Landlock leaves open: the network, facts about files, other processes, objects that outlive us.
DENIED = (
    "socket connect bind io_uring_setup truncate chown fchown lchown fchownat setxattr lsetxattr fsetxattr "
    "removexattr lremovexattr fremovexattr setpriority ioprio_set sched_setscheduler sched_setparam "
    "sched_setattr shmget shmat shmctl semget semop semtimedop semctl msgget msgsnd msgrcv msgctl mq_open "
    "mq_unlink add_key keyctl request_key unshare setns ptrace memfd_create"
)
# These report success and do nothing, because ordinary library code calls them in passing.
# Without setsid and setpgid, every process that a student starts stays in the group that we kill.
IGNORED = "setsid setpgid chmod fchmod fchmodat utime utimes utimensat futimesat sched_setaffinity"
SIGNALS = "kill tkill tgkill rt_sigqueueinfo rt_tgsigqueueinfo pidfd_send_signal"


@cache
def _libc() -> ctypes.CDLL:
    return ctypes.CDLL(None, use_errno=True)


def _landlock_version() -> int:
    return _libc().syscall(CREATE_RULESET, None, ctypes.c_size_t(0), 1)


def obstacle() -> str:
    """Why this system cannot confine; empty if it can."""
    if sys.platform != "linux":
        return "confinement needs Linux"
    if _landlock_version() < 1:
        return "this kernel does not offer Landlock (Linux 5.13 or newer, with Landlock enabled)"
    try:
        ctypes.CDLL("libseccomp.so.2")
    except OSError:
        return "libseccomp is not installed (the package libseccomp2, or libseccomp)"
    return ""


def readable(hidden: Iterable[Path]) -> list[Path]:
    """The system, Python and its packages, less anything `hidden` that happens to lie inside them."""
    parts = ("bin", "lib", "share", "pyvenv.cfg")
    prefixes = [Path(prefix, part) for prefix in {sys.prefix, sys.base_prefix} for part in parts]
    packages = [*site.getsitepackages(), site.getusersitepackages(), sysconfig.get_path("stdlib")]
    roots = {Path(str(path)).resolve() for path in (*SYSTEM.split(), *prefixes, *packages, PACKAGE)}
    secrets = [path.resolve() for path in hidden]

    def around(path: Path) -> Iterator[Path]:
        if path in secrets or not path.exists():
            return
        if any(secret.is_relative_to(path) for secret in secrets):
            yield from (part for child in path.iterdir() if not child.is_symlink() for part in around(child))
        else:
            yield path

    return [part for root in roots for part in around(root)]


def confine(folder: Path, may_read: Iterable[Path]) -> None:
    """From now on: write only in `folder`, read only that and `may_read`, and reach nothing else."""
    version = _landlock_version()
    _call(_libc().prctl(38, 1, 0, 0, 0))  # PR_SET_NO_NEW_PRIVS
    _restrict_files(version, folder, may_read)
    _call(_libc().capset(struct.pack("Ii", 0x20080522, 0), bytes(24)))  # root keeps no capability
    _restrict_calls(version)


def _call(result: int) -> int:
    if result < 0:
        raise OSError(ctypes.get_errno(), "The sandbox could not be set up")
    return result


def _restrict_files(version: int, folder: Path, may_read: Iterable[Path]) -> None:
    everything = (1 << {1: 13, 2: 14}.get(version, 15)) - 1
    rules = struct.pack("QQQ", everything, 0, 3 if version >= 6 else 0)  # 3: no signals to outsiders
    ruleset = _call(_libc().syscall(CREATE_RULESET, rules, ctypes.c_size_t(len(rules)), 0))
    grants = dict.fromkeys([*may_read, Path("/proc/self")], EXECUTE | READ_FILE | READ_DIR)
    for path, rights in (grants | {folder: everything, Path(os.devnull): everything}).items():
        handle = os.open(path, os.O_PATH)
        rights &= everything if stat.S_ISDIR(os.fstat(handle).st_mode) else FILE_RIGHTS
        _call(_libc().syscall(ADD_RULE, ruleset, 1, struct.pack("=Qi", rights, handle), 0))
        os.close(handle)
    _call(_libc().syscall(RESTRICT_SELF, ruleset, 0))
    os.close(ruleset)


def _restrict_calls(version: int) -> None:
    seccomp = ctypes.CDLL("libseccomp.so.2")
    seccomp.seccomp_init.restype = ctypes.c_void_p
    rules = ctypes.c_void_p(seccomp.seccomp_init(0x7FFF0000))  # allow what is not named

    def refuse(call: str | int, code: int, when: bytes = b"") -> None:
        number = call if isinstance(call, int) else seccomp.seccomp_syscall_resolve_name(call.encode())
        if number >= 0:  # not every architecture has every call
            _call(seccomp.seccomp_rule_add_array(rules, 0x50000 | code, number, bool(when), when))

    for call in DENIED.split() + (SIGNALS.split() if version < 6 else []):
        refuse(call, errno.EPERM)
    for call in IGNORED.split():
        refuse(call, 0)
    for number in range(452, 512):  # calls newer than this list, which libraries know how to do without
        refuse(number, errno.ENOSYS)
    # Before Landlock's version 3, opening a file only to read it, but with O_TRUNC, would empty it.
    refuse("openat2", errno.ENOSYS)  # its flags are out of a filter's sight
    for call, flags in (("open", 1), ("openat", 2)):
        for mode in (os.O_RDONLY, os.O_ACCMODE):
            refuse(call, errno.EACCES, _when(flags, MASKED, os.O_ACCMODE | os.O_TRUNC, mode | os.O_TRUNC))
    refuse("prlimit64", errno.EPERM, _when(0, UNEQUAL, 0))  # unless on this process
    refuse("socketpair", errno.EPERM, _when(1, MASKED, 2, 2))  # a datagram pair can send elsewhere
    _call(seccomp.seccomp_load(rules))


def _when(argument: int, comparison: int, first: int, second: int = 0) -> bytes:
    return struct.pack("IIQQ", argument, comparison, first, second)
