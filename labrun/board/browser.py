"""One headless browser with one page, driven through the DevTools protocol."""

import base64
import contextlib
import itertools
import json
import os
from functools import cached_property
from typing import Any, Self

from websockets.exceptions import WebSocketException
from websockets.sync.client import ClientConnection, connect

from labrun.board.child import Child, ChildError

# Only a broken browser takes this long: every wait ends as soon as its condition holds.
PATIENCE = 90

_FLAGS = (
    "--headless",
    "--remote-debugging-port=0",
    "--hide-scrollbars",
    "--mute-audio",
    "--no-first-run",
    "--no-default-browser-check",
    "--use-mock-keychain",
    "--password-store=basic",
    "--disable-extensions",
    "--disable-dev-shm-usage",
    # The projector needs WebGL, which is then drawn in software, the same on every machine.
    "--disable-gpu",
    "--enable-unsafe-swiftshader",
    # Nothing but the board is reachable.
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
)


class BrowserError(Exception):
    """The browser did not start, or did not do what it was asked."""


class Browser:
    """Starts in the background when made; the first command waits for it."""

    def __init__(self, program: str) -> None:
        as_root = hasattr(os, "geteuid") and os.geteuid() == 0  # Chromium's sandbox refuses root
        sandbox = ["--no-sandbox"] if as_root else []
        self._program = program
        self._child = Child("guard.py", program, *_FLAGS, *sandbox)
        self._ids = itertools.count(1)
        self._cleanup = contextlib.ExitStack()
        self._cleanup.callback(self._child.close, patience=10)

    def visit(self, url: str) -> None:
        """Open `url` afresh, and wait for the page to load."""
        for address in ("about:blank", url):  # a change after "#" alone would not reload
            if error := self.command("Page.navigate", url=address).get("errorText"):
                raise BrowserError(f"{address} did not open: {error}")
        self._await_load()

    def show(self, html: str) -> None:
        """Open a page given as text."""
        self.visit("about:blank")
        frame = self.command("Page.getFrameTree")["frameTree"]["frame"]["id"]
        self.command("Page.setDocumentContent", frameId=frame, html=html)
        self._await_load()

    def _await_load(self) -> None:
        self.evaluate(
            "document.readyState === 'complete' ||"
            " new Promise((done) => addEventListener('load', () => done()))"
        )

    def evaluate(self, script: str) -> Any:
        """The value of JavaScript `script`, awaited if it is a promise."""
        reply = self.command(
            "Runtime.evaluate", expression=script, awaitPromise=True, returnByValue=True
        )
        if thrown := reply.get("exceptionDetails"):
            description = thrown.get("exception", {}).get("description", thrown["text"])
            raise BrowserError(description.partition("\n")[0].removeprefix("Error: "))
        return reply["result"].get("value")

    def resize(self, width: int, height: int, scale: float) -> None:
        self.command(
            "Emulation.setDeviceMetricsOverride",
            width=width,
            height=height,
            deviceScaleFactor=scale,
            mobile=False,
        )

    def screenshot(self) -> bytes:
        """The window, as a PNG."""
        return base64.b64decode(self.command("Page.captureScreenshot", format="png")["data"])

    def pdf(self) -> bytes:
        """The page, printed on the paper that its style sheet names."""
        reply = self.command(
            "Page.printToPDF",
            printBackground=True,
            preferCSSPageSize=True,
            generateDocumentOutline=True,
        )
        return base64.b64decode(reply["data"])

    def command(self, method: str, **params: object) -> dict[str, Any]:
        """Send a DevTools command to the page."""
        return self._ask(method, params, sessionId=self._page)

    @cached_property
    def _page(self) -> str:
        target = self._ask("Target.createTarget", {"url": "about:blank"})
        return str(self._ask("Target.attachToTarget", {**target, "flatten": True})["sessionId"])

    @cached_property
    def _socket(self) -> ClientConnection:
        try:
            address = self._child.expect("DevTools listening on ", PATIENCE)
        except ChildError as error:
            raise BrowserError(f"{self._program} did not start: {error}") from None
        socket = self._cleanup.enter_context(
            connect(address, proxy=None, max_size=None, compression=None, ping_interval=None)
        )
        self._cleanup.callback(socket.send, json.dumps({"id": 0, "method": "Browser.close"}))
        return socket

    def _ask(self, method: str, params: dict[str, object], **address: str) -> dict[str, Any]:
        number = next(self._ids)
        try:
            self._socket.send(
                json.dumps({"id": number, "method": method, "params": params, **address})
            )
            while (reply := json.loads(self._socket.recv(PATIENCE))).get("id") != number:
                pass  # an event, which nobody here listens for
        except (OSError, WebSocketException) as error:
            raise BrowserError(f"{self._program} stopped answering: {error}") from None
        if "error" in reply:
            raise BrowserError(f"{method}: {reply['error']['message']}")
        result: dict[str, Any] = reply["result"]
        return result

    def close(self) -> None:
        with contextlib.suppress(OSError, WebSocketException):  # it may have gone already
            self._cleanup.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
