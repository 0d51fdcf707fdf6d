"""A client for rust-analyzer, over its standard streams."""

import json
import subprocess
from typing import Any

from twins import Twin

Json = dict[str, Any]


class Server:
    def __init__(self, twin: Twin) -> None:
        twin.build()
        self.uri, self.text, self.count = twin.main.as_uri(), twin.source, 0
        pipe = subprocess.PIPE
        self.process = subprocess.Popen(
            ["timeout", "600", "rust-analyzer"], stdin=pipe, stdout=pipe, cwd=twin.directory
        )
        self.request("initialize", {
            "rootUri": twin.directory.as_uri(),
            "capabilities": {
                "experimental": {"serverStatusNotification": True},
                "workspace": {"workspaceEdit": {"documentChanges": True}},
            },
            "initializationOptions": {"checkOnSave": False, "cachePriming": {"enable": False}},
        })
        self.send({"method": "initialized", "params": {}})
        while not self.receive().get("params", {}).get("quiescent"):
            pass
        document = {"uri": self.uri, "languageId": "rust", "version": 0, "text": self.text}
        self.send({"method": "textDocument/didOpen", "params": {"textDocument": document}})

    def close(self) -> None:
        self.request("shutdown", None)
        self.send({"method": "exit"})
        self.process.communicate()

    def send(self, message: Json) -> None:
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.process.stdin.flush()

    def receive(self) -> Json:
        length = int(self.process.stdout.readline().split(b":")[1])
        self.process.stdout.readline()
        return json.loads(self.process.stdout.read(length))

    def request(self, method: str, params: Json | None) -> Any:
        self.count += 1
        self.send({"id": self.count, "method": method, "params": params})
        while (answer := self.receive()).get("id") != self.count or "method" in answer:
            pass
        return answer["result"]

    def edit(self, text: str) -> None:
        self.text, document = text, {"uri": self.uri, "version": self.count}
        change = {"textDocument": document, "contentChanges": [{"text": text}]}
        self.send({"method": "textDocument/didChange", "params": change})

    def ask(self, method: str, place: str, **more: Any) -> Any:
        """`place` is some of the text, with `|` for the cursor."""
        before = self.text[: self.text.index(place.replace("|", "")) + place.index("|")].split("\n")
        position = {"line": len(before) - 1, "character": len(before[-1])}
        return self.request(f"textDocument/{method}", {"textDocument": {"uri": self.uri}, "position": position, **more})
