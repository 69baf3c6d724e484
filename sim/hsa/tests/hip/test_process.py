"""The library in a process: its exports, settings, statistics and exit."""

import ctypes
import os
import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from harness import build, hip, in_child, new_stream

SOURCE = """
KERNEL four_instructions() { asm volatile("s_mov_b32 s0, 0\\n s_nop 0\\n v_mov_b32 v0, 0" ::: "s0", "v0"); }
KERNEL forever(volatile int *p) { for (;;) *p = 1; }
"""


class Process(unittest.TestCase):
    def test_everything_that_hip_imports_is_exported(self):
        names = set(re.findall(rb"\0(hsa_[a-z_]+)(?=\0)", Path(os.environ["HIP_LIBRARY"]).read_bytes()))
        self.assertGreaterEqual(len(names), 89)
        missing = [name for name in names | {b"hsa_amd_enable_logging"} if not hasattr(hip.hsa, name.decode())]
        self.assertEqual(missing, [])

    def test_preloading_is_silent(self):
        program = "import ctypes, os; print(ctypes.CDLL(os.environ['HIP_LIBRARY']).hipInit(0))"
        environment = os.environ | {"LD_PRELOAD": os.environ["HSA_LIBRARY"]}
        done = subprocess.run([sys.executable, "-c", program], env=environment, capture_output=True, check=True)
        self.assertEqual((done.stdout, done.stderr), (b"0\n", b""))

    def test_what_is_missing_fails_and_says_so_once(self):
        def child(_):
            hsa = ctypes.CDLL(os.environ["HSA_LIBRARY"])
            print([hsa.hsa_amd_portable_export_dmabuf() != 0 for _ in range(2)])

        expected = (0, "[True, True]\n", "redshim simulator: hsa_amd_portable_export_dmabuf is not implemented\n")
        self.assertEqual(in_child(child), expected)

    def test_a_bad_setting_is_named(self):
        def child(_):
            pass

        status, _, errors = in_child(child, REDSHIM_SIM_GPUS="many")
        self.assertIn('REDSHIM_SIM_GPUS is "many", but must be a number from 1 to 8', errors)
        self.assertNotEqual(status, 0)
        for settings, words in [
            ({"REDSHIM_SIM_ARCH": "gfx1100,gfx9000"}, "must list up to 8 of gfx1100, gfx1030, gfx1201"),
            ({"REDSHIM_SIM_ARCH": "gfx1100,gfx1030", "REDSHIM_SIM_GPUS": "3"}, "lists 2 GPUs, but REDSHIM_SIM_GPUS is 3"),
            ({"REDSHIM_SIM_BOUNDS": "word"}, "must be page, byte or loose"),
        ]:
            self.assertIn(words, in_child(child, **settings)[2])

    def test_statistics_count_each_wave(self):
        def child(code):
            hip.launch(hip.load(code), "four_instructions", [5], [33], [])
            hip.DeviceSynchronize()

        with tempfile.TemporaryDirectory() as folder:
            counts = Path(folder, "counts")
            self.assertEqual(in_child(child, build(SOURCE), REDSHIM_SIM_STATS=str(counts)), (0, "", ""))
            self.assertEqual(counts.read_text(), "four_instructions\t40\t10\n")

    def test_exit_with_work_in_flight(self):
        def child(code):
            stream, size = new_stream(), 64 << 20
            device, host = hip.create("Malloc", size), hip.create("HostMalloc", size, 0)
            hip.launch(hip.load(code), "forever", [64], [64], [device], stream=new_stream())
            for _ in range(50):
                hip.MemcpyHtoDAsync(device, host, size, stream)
            sys.exit(7)

        self.assertEqual(in_child(child, build(SOURCE)), (7, "", ""))
