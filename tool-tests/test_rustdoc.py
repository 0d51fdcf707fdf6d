"""The pages that rustdoc writes."""

import re
import unittest

from twins import MACHINE, run


def text_of(page: str) -> str:
    return re.sub("<[^>]*>", "", (MACHINE.directory / "target/doc/twin" / page).read_text())


class Rustdoc(unittest.TestCase):
    @classmethod
    def setUpClass(cls) -> None:
        MACHINE.write()
        run("cargo", "doc", "--quiet", "--no-deps", cwd=MACHINE.directory)

    def test_a_function_says_that_it_is_async_and_what_it_yields(self) -> None:
        self.assertIn("is async: its future yields String.", text_of("fn.free.html"))

    def test_a_public_future_shows_nothing_of_the_body(self) -> None:
        words = set(re.findall(r"\w+", text_of("enum.FreeFuture.html")))
        self.assertLessEqual({"Start", "Done"}, words)
        self.assertFalse(words & {"State1", "base", "later", "FreeFuture_text"})
