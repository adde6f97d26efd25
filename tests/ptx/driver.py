"""Runs PTX through the driver API: NVIDIA's library, or Heddle's."""

import ctypes
import re
from ctypes import byref, c_size_t, c_uint64, c_void_p

JIT_ERROR_LOG, JIT_ERROR_LOG_BYTES = 5, 6
LOG_BYTES = 1 << 22


class RejectedError(Exception):
    """The PTX did not compile."""

    def lines(self) -> set[int]:
        return {int(line) for line in re.findall(r"line (\d+); (?:error|fatal)", str(self))}


class Driver:
    def __init__(self, library: str) -> None:
        self.library = ctypes.CDLL(library)
        self.is_heddle = hasattr(self.library, "heddle_cuInit")
        context = c_void_p()
        self.call("cuInit", 0)
        self.call("cuDevicePrimaryCtxRetain", byref(context), 0)
        self.call("cuCtxSetCurrent", context)

    def call(self, name: str, *arguments: object) -> None:
        symbol = "heddle_" + name.removesuffix("_v2") if self.is_heddle else name
        if error := getattr(self.library, symbol)(*arguments):
            raise RuntimeError(f"{name} returned {error}")

    def load(self, text: str) -> c_void_p:
        module, log = c_void_p(), ctypes.create_string_buffer(LOG_BYTES)
        options = (ctypes.c_int * 2)(JIT_ERROR_LOG, JIT_ERROR_LOG_BYTES)
        values = (c_void_p * 2)(ctypes.addressof(log), LOG_BYTES)
        try:
            self.call("cuModuleLoadDataEx", byref(module), text.encode(), 2, options, values)
        except RuntimeError as error:
            raise RejectedError(log.value.decode() or str(error)) from error
        return module

    def run(self, module: c_void_p, blocks: int, threads: int, memory: bytes) -> bytes:
        """Gives the kernel `forms` the address of a copy of `memory`, and returns that copy."""
        kernel, address, size = c_void_p(), c_uint64(), c_size_t(len(memory))
        self.call("cuModuleGetFunction", byref(kernel), module, b"forms")
        self.call("cuMemAlloc_v2", byref(address), size)
        self.call("cuMemcpyHtoD_v2", address, memory, size)
        words = ctypes.create_string_buffer(bytes(range(112, 144)))
        parameters = (c_void_p * 2)(ctypes.addressof(address), ctypes.addressof(words))
        self.call("cuLaunchKernel", kernel, blocks, 1, 1, threads, 1, 1, 0, None, parameters, None)
        result = ctypes.create_string_buffer(len(memory))
        self.call("cuMemcpyDtoH_v2", result, address, size)
        self.call("cuMemFree_v2", address)
        self.call("cuModuleUnload", module)
        return result.raw
