"""Returns freed memory to the system."""

import ctypes
import gc
import platform


def give_back() -> None:
    gc.collect()  # an idle server makes no garbage, so no collection would come by itself
    if platform.libc_ver()[0] == "glibc":  # it keeps freed blocks of up to 32 MB for reuse
        ctypes.CDLL(None).malloc_trim(0)
