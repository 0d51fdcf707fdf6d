"""Breakpoints, stepping and values, in gdb."""

import re
import unittest

from twins import MACHINE, NATIVE, SOURCE, Twin, line_of, run


def gdb(twin: Twin, *commands: str) -> str:
    program, options = twin.build(), [word for it in commands for word in ("-ex", it)]
    trust = f"add-auto-load-safe-path {twin.directory}"
    return run("rust-gdb", "-q", "-batch", "-iex", trust, *options, program, cwd=twin.directory)


def stop_at(text: str) -> tuple[str, str]:
    return f"tbreak main.rs:{line_of(text)}", "run"


def lines_with_code(twin: Twin) -> set[str]:
    listed = gdb(twin, *(f"info line main.rs:{line + 1}" for line in range(SOURCE.count("\n"))))
    lines = map(int, re.findall(r'^Line (\d+) of "[^"]+" starts at', listed, re.M))
    return {SOURCE.splitlines()[line - 1].strip() for line in lines}


def lines_visited(twin: Twin, command: str, first: str, last: str) -> list[int]:
    """Each line but a closing brace at which the command stops, from `first` until it has reached `last`."""
    script = twin.directory / "walk.py"
    script.write_text(
        f"for _ in range(30):\n"
        f"    if gdb.newest_frame().find_sal().line == {line_of(last)}: break\n"
        f"    gdb.execute('{command}')\n"
    )
    lines = map(int, re.findall(r"^(\d+)\t", gdb(twin, *stop_at(first), f"source {script}"), re.M))
    return [it for it in dict.fromkeys(lines) if SOURCE.splitlines()[it - 1].strip() != "}"]


class Gdb(unittest.TestCase):
    def test_a_breakpoint_fits_where_it_does_natively(self) -> None:
        native = lines_with_code(NATIVE)
        self.assertIn("self.total += got;", native)
        self.assertLessEqual(native - lines_with_code(MACHINE), {"}"})

    def test_next_follows_the_users_lines(self) -> None:
        for first, last, function in [
            ("let base =", "let got = later(base)", "pub async fn free"),
            ("if got > 100", 'format!("{title}', "pub async fn free"),
            ("if got == 50", "let got = later(step)", "async fn add"),
            ("let third =", "later(third)", "async fn hides_a_return"),
            ("let number", "let got = later(number)", "async fn parse"),
        ]:
            with self.subTest(first):
                native = lines_visited(NATIVE, "next", first, last)
                self.assertEqual(native[-1], line_of(last))
                self.assertEqual(lines_visited(MACHINE, "unsugar-next", first, last), native)
                between_states = line_of(function)
                self.assertEqual([it for it in lines_visited(MACHINE, "next", first, last) if it != between_states], native)

    def test_step_stays_out_of_the_plumbing(self) -> None:
        shown = gdb(MACHINE, *stop_at("let base ="), "step", "step", "step", "backtrace 1")
        self.assertIn("String::from", shown)
        self.assertNotIn("macro/src/machine", shown)

    def test_variables_have_natives_values(self) -> None:
        for text, names in [("if got > 100", "title base text got"), ("self.total += got", "got"), ("if round + 1", "round limit")]:
            commands = *stop_at(text), *(f"print {it}" for it in names.split())
            native, machine = (re.findall(r"^\$\d+ = (.*)", gdb(it, *commands), re.M) for it in (NATIVE, MACHINE))
            self.assertEqual(len(native), len(names.split()))
            self.assertEqual(machine, native)

    def test_a_variable_that_has_lost_its_room_shows_no_other_value(self) -> None:
        self.assertIn("$1 = 1\n", gdb(MACHINE, *stop_at("let base ="), "print id"))
        self.assertIn("$1 = <not stored>", gdb(MACHINE, *stop_at("let text ="), "print id"))

    def test_a_suspended_future_shows_its_state_and_its_variables(self) -> None:
        look = "up", "print *future.pointer", "continue"
        shown = gdb(MACHINE, "break twin::suspended", "run", *look * 5)
        for expected in [
            'FreeFuture::State1 = {title = "hi", base = 2, text = "hi", fut = twin::Later (true, 2)}',
            "iterator = core::ops::range::Range<u32> {start: 2, end: 2}, fut = twin::Later (true, 1)}",
            "::State1 = {doubled = 6, fut = twin::Later (true, 6)}",
            'ParseFuture::State1 = {text = "4", fut = twin::Later (true, 4)}',
        ]:
            self.assertIn(expected, shown)
