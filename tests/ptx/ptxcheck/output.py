"""What kernels print."""

import contextlib
import ctypes
import os
import tempfile


@contextlib.contextmanager
def captured_output(size):
    """Yields a buffer that ends up as `size` bytes: the lines printed, sorted since threads have no order."""
    printed = bytearray()
    if not size:
        yield printed
        return
    with tempfile.TemporaryFile() as file:
        original = os.dup(1)
        os.dup2(file.fileno(), 1)
        try:
            yield printed
        finally:
            ctypes.CDLL(None).fflush(None)
            os.dup2(original, 1)
            os.close(original)
        file.seek(0)
        printed += b"".join(sorted(file.readlines())).ljust(size, b"\0")
