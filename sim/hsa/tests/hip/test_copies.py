"""Copies and fills. Many of them are HIP's own kernels, which the simulator interprets."""

import ctypes
import random
import struct
import unittest
from ctypes import byref

from harness import hip, new_stream

HOST, DEVICE, ARRAY = 1, 2, 10
LAYERED = 1
ELEMENT_BYTES = {0x01: 1, 0x02: 2, 0x03: 4, 0x08: 1, 0x09: 2, 0x0A: 4, 0x10: 2, 0x20: 4}


def noise(size):
    return random.Random(size).randbytes(size)


def side(kind, where, pitch=0, rows=0, origin=(0, 0, 0)):
    """One half of a HIP_MEMCPY3D."""
    where = where if isinstance(where, int) else ctypes.addressof(where)
    pointers = [where if kind == it else 0 for it in (HOST, DEVICE, ARRAY)]
    return struct.pack("<10Q", *origin, 0, kind, *pointers, pitch, rows)


def copy_3d(destination, source, size):
    hip.DrvMemcpy3D(source + destination + struct.pack("<3Q", *size))


def paste(target, pitch, rows, origin, block, size):
    """What copying a dense block into `target` should give."""
    target = bytearray(target)
    for z in range(size[2]):
        for y in range(size[1]):
            start = ((origin[2] + z) * rows + origin[1] + y) * pitch + origin[0]
            target[start : start + size[0]] = block[(z * size[1] + y) * size[0] :][: size[0]]
    return bytes(target)


def new_array(extent, format, channels, flags=0):
    return hip.create("Array3DCreate", struct.pack("<3Q4I", *extent, format, channels, flags, 0))


class Copies(unittest.TestCase):
    def test_linear_copies_of_every_size_class(self):
        for size in (1, 7, 64, 4099, (1 << 20) + 3, (40 << 20) + 1):
            data = noise(size)
            first, second = hip.upload(data), hip.create("Malloc", size + 1)
            hip.MemcpyDtoD(second + 1, first, size)
            self.assertTrue(hip.download(second + 1, size) == data, size)
            hip.Free(first)
            hip.Free(second)

    def test_pinned_and_registered_memory(self):
        size, stream = 100_003, new_stream()
        pinned, own = hip.create("HostMalloc", size, 0), ctypes.create_string_buffer(size)
        device = hip.create("Malloc", size)
        ctypes.memmove(pinned, noise(size), size)
        hip.HostRegister(own, size, 0)
        hip.MemcpyHtoDAsync(device, pinned, size, stream)
        hip.MemcpyDtoHAsync(own, device, size, stream)
        hip.StreamSynchronize(stream)
        hip.HostUnregister(own)
        self.assertEqual(own.raw, noise(size))

    def test_fills_leave_their_neighbours(self):
        for fill, pattern in ((hip.MemsetD8, b"\x5a"), (hip.MemsetD16, b"\x34\x12"), (hip.MemsetD32, b"abcd")):
            for count in (1, 5, 1001):
                before = noise(5000)
                address = hip.upload(before)
                fill(address + 4, int.from_bytes(pattern, "little"), count)
                expected = before[:4] + pattern * count + before[4 + count * len(pattern) :]
                self.assertEqual(hip.download(address, 5000), expected)

    def test_2d_fill(self):
        before = noise(256 * 9)
        address = hip.upload(before)
        hip.Memset2D(address, 256, 7, 101, 8)
        self.assertEqual(hip.download(address, len(before)), paste(before, 256, 9, (0, 0, 0), b"\7" * 808, (101, 8, 1)))

    def test_pitched_copies(self):
        for width in (100, 101):
            for kind in (HOST, DEVICE):
                size, before = (width, 5, 3), noise(256 * 8 * 4)
                block = noise(width * 15)
                source = ctypes.create_string_buffer(block) if kind == HOST else hip.upload(block)
                target = hip.upload(before)
                copy_3d(side(DEVICE, target, 256, 8, (4, 2, 1)), side(kind, source, width, 5), size)
                self.assertEqual(hip.download(target, len(before)), paste(before, 256, 8, (4, 2, 1), block, size))

    def test_arrays_of_every_format_and_shape_keep_every_bit(self):
        shapes = [((37, 0, 0), 0), ((37, 9, 0), 0), ((37, 9, 4), 0), ((37, 9, 4), LAYERED)]
        for format, element in ELEMENT_BYTES.items():
            for channels in (1, 2, 4):
                for extent, flags in shapes:
                    with self.subTest(format=format, channels=channels, extent=extent, flags=flags):
                        self.check_array(new_array(extent, format, channels, flags), extent, element * channels)

    def check_array(self, array, extent, texel):
        whole = (extent[0] * texel, max(extent[1], 1), max(extent[2], 1))
        origin = (3 * texel, whole[1] // 3, whole[2] // 2)
        part = (20 * texel, (whole[1] + 1) // 2, (whole[2] + 1) // 2)
        before, block = noise(whole[0] * whole[1] * whole[2]), noise(part[0] * part[1] * part[2])
        host, device = ctypes.create_string_buffer(before, len(before)), hip.upload(block)
        copy_3d(side(ARRAY, array), side(HOST, host, *whole[:2]), whole)
        copy_3d(side(ARRAY, array, origin=origin), side(DEVICE, device, *part[:2]), part)
        ctypes.memset(host, 0, len(before))
        copy_3d(side(HOST, host, *whole[:2]), side(ARRAY, array), whole)
        self.assertEqual(host.raw, paste(before, *whole[:2], origin, block, part))
        hip.ArrayDestroy(array)
        hip.Free(device)

    def test_array_to_array(self):
        first, second = (new_array((16, 8, 2), 0x20, 1) for _ in range(2))
        size, host = (64, 8, 2), ctypes.create_string_buffer(noise(1024), 1024)
        copy_3d(side(ARRAY, first), side(HOST, host, 64, 8), size)
        copy_3d(side(ARRAY, second), side(ARRAY, first), size)
        ctypes.memset(byref(host), 0, 1024)
        copy_3d(side(HOST, host, 64, 8), side(ARRAY, second), size)
        self.assertEqual(host.raw, noise(1024))
