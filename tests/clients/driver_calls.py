"""The few steps that every user of cuda-bindings takes."""

import ctypes

import numpy as np
from cuda.bindings import driver


def must(answer):
    code, *values = answer
    assert code == 0, code
    return values[0] if values else None


def start():
    must(driver.cuInit(0))
    must(driver.cuCtxSetCurrent(must(driver.cuDevicePrimaryCtxRetain(0))))


def run(image, name, blocks, threads, arguments, shared_bytes=0):
    """Arrays go to the GPU and come back changed; other arguments are ctypes' values."""
    module = must(driver.cuModuleLoadData(image))
    kernel = must(driver.cuModuleGetFunction(module, name.encode()))
    values, buffers = [], []
    for argument in arguments:
        if isinstance(argument, np.ndarray):
            address = must(driver.cuMemAlloc(argument.nbytes))
            must(driver.cuMemcpyHtoD(address, argument.ctypes.data, argument.nbytes))
            buffers.append((argument, address))
            argument = ctypes.c_void_p(int(address))
        values.append(argument)
    places = np.array([ctypes.addressof(value) for value in values], np.uint64)
    shape = (blocks, 1, 1, threads, 1, 1, shared_bytes)
    must(driver.cuLaunchKernel(kernel, *shape, 0, places.ctypes.data, 0))
    for array, address in buffers:
        must(driver.cuMemcpyDtoH(array.ctypes.data, address, array.nbytes))
        must(driver.cuMemFree(address))
    must(driver.cuModuleUnload(module))
