"""Makes two crates of program.rs, whose lines have the same numbers."""

import subprocess
from dataclasses import dataclass
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parent.parent
SOURCE = (CHECKOUT / "tool-tests/program.rs").read_text()
ATTRIBUTE = "#[unsugar::unsugar]"


def line_of(text: str) -> int:
    """The first line that has the text, from 1."""
    return SOURCE[: SOURCE.index(text)].count("\n") + 1


def run(*command: str | Path, cwd: Path, env: dict[str, str] | None = None) -> str:
    return subprocess.run(command, cwd=cwd, env=env, check=True, text=True, stdout=subprocess.PIPE).stdout


@dataclass
class Twin:
    name: str
    source: str

    @property
    def directory(self) -> Path:
        return CHECKOUT / "target/tool-tests" / self.name

    @property
    def main(self) -> Path:
        return self.directory / "src/main.rs"

    def write(self) -> None:
        self.main.parent.mkdir(parents=True, exist_ok=True)
        self.main.write_text(self.source)
        (self.directory / "Cargo.lock").write_bytes((CHECKOUT / "Cargo.lock").read_bytes())
        dependency = f'unsugar = {{ path = "{CHECKOUT}/macro" }}' if ATTRIBUTE in self.source else ""
        manifest = f'[workspace]\n[package]\nname = "twin"\nedition = "2024"\n[dependencies]\n{dependency}\n'
        (self.directory / "Cargo.toml").write_text(manifest)

    def build(self, *flags: str) -> Path:
        self.write()
        run("cargo", "rustc", "--quiet", "--", *flags, cwd=self.directory)
        return self.directory / "target/debug/twin"


NATIVE = Twin("native", SOURCE.replace(ATTRIBUTE, ""))
MACHINE = Twin("machine", SOURCE)
