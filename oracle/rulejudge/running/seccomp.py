"""A kernel filter for the system calls that hold memory out of our sight, or keep it past a test."""

import errno
import struct

# The calls are memfd_create, memfd_secret, io_uring_setup, shmget, msgget, semget, mq_open and add_key.
GENERIC = (279, 447, 425, 194, 186, 190, 180, 217)
REFUSED = {
    0xC000003E: (319, 447, 425, 29, 68, 64, 240, 248),  # x86-64
    0x40000003: (356, 447, 425, 395, 399, 393, 277, 286, 117),  # i386, which also has ipc
    0xC00000B7: GENERIC,  # AArch64
    0x40000028: (385, 447, 425, 307, 303, 299, 274, 309),  # Arm
    0xC00000F3: GENERIC,  # RISC-V
}
"""The numbers of the refused calls, under the kernel's AUDIT_ARCH values."""

LOAD, AND, JUMP_IF_EQUAL, RETURN = 0x20, 0x54, 0x15, 0x06
NUMBER_OFFSET, ARCHITECTURE_OFFSET = 0, 4
ALLOW, FAIL = 0x7FFF0000, 0x00050000
X32_BIT = 0x40000000


def seccomp_filter() -> bytes:
    """The filter as a BPF program.

    The calls fail with ENOSYS, on which runtimes fall back as they do on an old kernel.
    """
    program = [(LOAD, 0, 0, ARCHITECTURE_OFFSET)]
    for architecture, calls in REFUSED.items():
        block = [(LOAD, 0, 0, NUMBER_OFFSET), (AND, 0, 0, X32_BIT - 1)]
        block += [(JUMP_IF_EQUAL, len(calls) - place, 0, call) for place, call in enumerate(calls)]
        block += [(RETURN, 0, 0, ALLOW), (RETURN, 0, 0, FAIL | errno.ENOSYS)]
        program += [(JUMP_IF_EQUAL, 0, len(block), architecture), *block]
    return b"".join(struct.pack("HBBI", *step) for step in [*program, (RETURN, 0, 0, ALLOW)])
