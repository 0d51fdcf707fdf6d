"""Navigation, renaming and completion, in rust-analyzer."""

import unittest
from collections.abc import Callable

from language_server import Server
from twins import MACHINE, NATIVE, SOURCE

DECLARATIONS = [
    "u32, ti|tle", "let te|xt =", "let g|ot = later(base", "let s|um =", "for st|ep in",
    "let num|ber", "let dou|bled", "parse<|T",
]
USES = ["later(ba|se)", "{ti|tle}", "self.to|tal +=", "se|lf.total +=", "= la|ter(base", "from(ti|tle"]
FUNCTIONS = ["async fn fr|ee", "async fn a|dd"]


def starts(places: list[dict]) -> list[tuple[int, int]]:
    return sorted({(it["range"]["start"]["line"], it["range"]["start"]["character"]) for it in places})


class RustAnalyzer(unittest.TestCase):
    @classmethod
    def setUpClass(cls) -> None:
        cls.native, cls.machine = Server(NATIVE), Server(MACHINE)
        cls.addClassCleanup(cls.native.close)
        cls.addClassCleanup(cls.machine.close)

    def compare(self, places: list[str], ask: Callable[[Server, str], object]) -> None:
        for place in places:
            with self.subTest(place):
                self.assertTrue(native := ask(self.native, place))
                self.assertEqual(ask(self.machine, place), native)

    def test_rename_is_whole(self) -> None:
        self.compare(
            DECLARATIONS + USES[:3] + FUNCTIONS,
            lambda server, at: starts(server.ask("rename", at, newName="Z")["documentChanges"][0]["edits"]),
        )

    def test_references(self) -> None:
        context = {"includeDeclaration": True}
        self.compare(DECLARATIONS + FUNCTIONS, lambda server, at: starts(server.ask("references", at, context=context)))

    def test_go_to_definition(self) -> None:
        self.compare(USES, lambda server, at: starts(server.ask("definition", at)))

    def test_hover_shows_the_type_once(self) -> None:
        def hover(server: Server, at: str) -> str:
            # The future's type needs a name for an elided lifetime.
            return server.ask("hover", at)["contents"]["value"].replace("&'a ", "&")

        self.compare(DECLARATIONS[:-1] + USES, hover)
        shown = self.machine.ask("hover", FUNCTIONS[0])["contents"]["value"]
        self.assertEqual(shown.splitlines()[-1], "pub fn free<'a>(id: u32, title: &'a str) -> FreeFuture<'a>")

    def test_completion_in_a_half_typed_body_adds_only_the_futures(self) -> None:
        def offered(server: Server, typed: str) -> set[str]:
            whole = server.text
            server.edit(whole.replace("let sum = got + base;", typed.replace("|", "")))
            items = server.ask("completion", typed)["items"]
            server.edit(whole)
            return {it["label"] for it in items}

        names = "Free CounterAdd CounterUnused Parse Outermost CounterBetween Innermost HidesAReturn LeavesEarly Chooses".split()
        futures = {"unsugar", *(name + "Future" for name in names)}
        for typed in ["let sum = got + b|;", "let sum = text.|", "let sum = got + |"]:
            native, machine = offered(self.native, typed), offered(self.machine, typed)
            self.assertTrue(native & {"base", "push_str"})
            self.assertEqual({it for it in machine if it.rstrip(":") not in futures}, native)

    def test_the_future_has_its_name_and_its_methods(self) -> None:
        used = 'fn f() { use unsugar::Inspect; let it: FreeFuture<\'_> = free(1, ""); let index = it.state_index(); }\n'
        self.machine.edit(SOURCE + used)
        shown = self.machine.ask("hover", "let in|dex")["contents"]["value"]
        errors = [it for it in self.machine.ask("diagnostic", "|")["items"] if it["severity"] == 1]
        self.machine.edit(SOURCE)
        self.assertIn("let index: usize", shown)
        self.assertEqual(errors, [])
