"""The frames that a panic prints."""

import os
import re
import subprocess
import unittest

from twins import MACHINE, NATIVE, Twin


def frames(twin: Twin) -> list[tuple[str, str]]:
    """The function and the place of each frame between the panic and the executor."""
    environment = {**os.environ, "RUST_BACKTRACE": "1"}
    panicked = subprocess.run([twin.build(), "divide by zero"], env=environment, text=True, capture_output=True)
    found = re.findall(r"^ *\d+: (.+)\n +at .+/(.+):\d+$", panicked.stderr, re.M)
    first = max(at for at, (name, _) in enumerate(found) if "panicking" in name) + 1
    return found[first : [name for name, _ in found].index("twin::run")]


class Backtrace(unittest.TestCase):
    def test_a_function_has_two_frames_and_one_is_named_after_it_on_natives_line(self) -> None:
        native, machine = frames(NATIVE), frames(MACHINE)
        self.assertEqual(len(native), 3)
        self.assertEqual(len(machine), 6)
        for function, (_, expected), (name, place) in zip(["innermost", "between", "outermost"], native, machine[::2]):
            self.assertIn(function, name.lower())
            self.assertEqual(place, expected)
