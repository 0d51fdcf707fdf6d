"""Line coverage, by llvm-cov."""

import os
import re
import unittest

from twins import MACHINE, NATIVE, SOURCE, Twin, run


def verdicts(twin: Twin) -> dict[int, bool]:
    """Whether each line that is counted has run."""
    program, here = twin.build("-Cinstrument-coverage"), twin.directory
    run(program, cwd=here, env={**os.environ, "LLVM_PROFILE_FILE": "run.profraw"})
    run("llvm-profdata", "merge", "run.profraw", "-o", "run.profdata", cwd=here)
    report = run("llvm-cov", "export", "-format=lcov", "-instr-profile=run.profdata", program, twin.main, cwd=here)
    return {int(line): count != "0" for line, count in re.findall(r"^DA:(\d+),(\d+)", report, re.M)}


def ends_of_machines() -> set[int]:
    """The line of each closing brace of an async function or block."""
    bodies = re.finditer(r"^( *)(pub )?async .*\{\n(?:.*\n)*?\1\}", SOURCE, re.M)
    return {SOURCE[: it.end()].count("\n") + 1 for it in bodies}


class Coverage(unittest.TestCase):
    def test_each_line_has_natives_verdict(self) -> None:
        native, machine = verdicts(NATIVE), verdicts(MACHINE)
        self.assertEqual(set(native.values()), {True, False})
        self.assertEqual(machine, {line: native.get(line) for line in machine})
        self.assertLessEqual(native.keys() - machine.keys(), ends_of_machines())
