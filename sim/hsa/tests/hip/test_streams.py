"""Streams, events and host functions, and work that waits for other work."""

import ctypes
import threading
import time
import unittest
from ctypes import byref

from harness import (
    NOT_READY,
    eventually,
    fetch,
    hip,
    in_child,
    module,
    new_stream,
    status_of,
)

SOURCE = """
KERNEL add(int *counter, int amount) { atomicAdd(counter, amount); }
KERNEL wait_then_set(volatile int *flags, int mine) {
    while (!flags[mine + 1]) {}
    flags[mine] = 1;
}
"""
HostFunction = ctypes.CFUNCTYPE(None, ctypes.c_void_p)


def pinned_integers(count):
    address = hip.create("HostMalloc", 4 * count, 0)
    ctypes.memset(address, 0, 4 * count)
    return address, (ctypes.c_int * count).from_address(address)


def is_done(stream):
    return status_of(hip.StreamQuery, stream) == 0


class Streams(unittest.TestCase):
    def setUp(self):
        self.first, self.second = new_stream(), new_stream()
        self.addCleanup(hip.StreamDestroy, self.first)
        self.addCleanup(hip.StreamDestroy, self.second)
        self.counter = hip.upload(bytes(4))

    def add(self, stream, amount):
        hip.launch(module(SOURCE), "add", [1], [1], [self.counter, amount], stream=stream)

    def hold(self, stream):
        """Stops the stream in a host function, until the returned event is set."""
        gate = threading.Event()
        self.function = HostFunction(lambda _: gate.wait(60))
        hip.LaunchHostFunc(stream, self.function, None)
        return gate

    def test_a_held_stream_delays_only_what_waits_for_it(self):
        event, (address, seen) = hip.create("EventCreate"), pinned_integers(2)
        self.add(self.second, 0)
        gate = self.hold(self.first)
        self.add(self.first, 1)
        hip.MemcpyDtoHAsync(address, self.counter, 4, self.first)
        hip.EventRecord(event, self.first)
        self.add(self.second, 10)
        hip.MemcpyDtoHAsync(address + 4, self.counter, 4, self.second)
        self.assertTrue(eventually(lambda: seen[1] == 10))
        hip.StreamWaitEvent(self.second, event, 0)
        hip.MemcpyDtoHAsync(address + 4, self.counter, 4, self.second)
        self.assertEqual(status_of(hip.EventQuery, event), NOT_READY)
        self.assertEqual(list(seen), [0, 10])
        gate.set()
        hip.StreamSynchronize(self.second)
        self.assertEqual(list(seen), [11, 11])

    def test_host_functions_run_in_order_on_one_thread(self):
        calls = []
        function = HostFunction(lambda data: calls.append((data, threading.get_native_id())))
        for number in range(1, 41):
            hip.LaunchHostFunc(self.first if number % 2 else self.second, function, number)
        hip.DeviceSynchronize()
        self.assertEqual([number for number, _ in calls if number % 2], list(range(1, 41, 2)))
        self.assertEqual([number for number, _ in calls if number % 2 == 0], list(range(2, 41, 2)))
        self.assertEqual(len({thread for _, thread in calls}), 1)

    def test_events_measure_the_time_between_them(self):
        start, end, milliseconds = hip.create("EventCreate"), hip.create("EventCreate"), ctypes.c_float()
        before = time.monotonic()
        hip.EventRecord(start, self.first)
        hip.EventSynchronize(start)
        time.sleep(0.05)
        hip.EventRecord(end, self.first)
        hip.EventSynchronize(end)
        hip.EventElapsedTime(byref(milliseconds), start, end)
        self.assertGreaterEqual(milliseconds.value, 50)
        self.assertLessEqual(milliseconds.value, 1000 * (time.monotonic() - before))

    def test_a_stream_waits_for_a_value_that_another_writes(self):
        signal_memory, equal = 2, 1
        flag = hip.create("ExtMallocWithFlags", 8, signal_memory)
        hip.StreamWaitValue32(self.first, flag, 7, equal, 0xFFFFFFFF)
        self.add(self.first, 1)
        self.add(self.second, 10)
        hip.StreamSynchronize(self.second)
        self.assertFalse(is_done(self.first))
        hip.StreamWriteValue32(self.second, flag, 7, 0)
        hip.StreamSynchronize(self.first)
        self.assertEqual(fetch(self.counter, "i", 1), [11])

    def test_more_packets_than_the_ring_holds(self):
        for _ in range(20_000):
            self.add(self.first, 1)
        hip.StreamSynchronize(self.first)
        self.assertEqual(fetch(self.counter, "i", 1), [20_000])

    def test_many_queues_of_spinning_kernels_all_run(self):
        def child(_):
            address, flags = pinned_integers(17)
            for index in range(16):
                hip.launch(module(SOURCE), "wait_then_set", [1], [1], [address, index], stream=new_stream())
            flags[16] = 1
            hip.DeviceSynchronize()
            print(sum(flags))

        self.assertEqual(in_child(child, GPU_MAX_HW_QUEUES="32"), (0, "17\n", ""))

    def test_idle_threads_sleep(self):
        def child(_):
            import pathlib

            def switches():
                tasks = pathlib.Path("/proc/self/task").iterdir()
                ours = [task for task in tasks if (task / "comm").read_text().startswith("sim-")]
                lines = (line for task in ours for line in (task / "status").read_text().splitlines())
                return [line for line in lines if "ctxt_switches" in line or line.startswith("State")]

            def is_still():
                before = switches()
                time.sleep(0.2)
                return before == switches() and sum("sleeping" in line for line in before) == len(before) // 3 >= 3

            hip.MemsetD8(hip.upload(bytes(64)), 1, 64)
            print(eventually(is_still))

        self.assertEqual(in_child(child), (0, "True\n", ""))
