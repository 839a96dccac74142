"""Serve TensorBoard on loopback until standard input closes.

Usage: serve.py FIRST_PORT LAST_PORT

Answers with a line `port: N`, or `port: ` and why none was free. Each line of input is then a JSON
request with a `root` folder, a `label` for it and the `folders` in it to show. Once their events
are in memory it is answered with `loaded: ` and the runs that each tab has data for.

This assembles TensorBoard's own application where its command line would, which gives three things
that the command line cannot: an exact moment of "loaded", a choice among the root's subfolders, and
the same loader on every system.
"""

import contextlib
import json
import logging
import mimetypes
import os
import queue
import socket
import sys
import threading
import traceback
import types
from collections.abc import Iterable
from pathlib import Path
from typing import Any

HOST = "127.0.0.1"
FOLLOW = Path(__file__).with_name("follow.js")


def listen(ports: range) -> socket.socket:
    """Listen on the first free port, or raise the last one's error."""
    try:
        # Windows and macOS would let us take loopback from under a server on all addresses.
        with socket.socket() as probe:
            if os.name == "posix":
                probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
            probe.bind(("", ports[0]))
        return socket.create_server((HOST, ports[0]))
    except OSError:  # busy, or reserved by the system
        if len(ports) == 1:
            raise
        return listen(ports[1:])


def configure_tensorboard() -> Any:
    # With this module present TensorBoard leaves an installed TensorFlow alone: that one is slow to
    # import, and its file layer fails on Chinese paths.
    sys.modules["tensorboard.compat.notf"] = types.ModuleType("notf")
    import google_crc32c
    from tensorboard import default, program
    from tensorboard.compat.tensorflow_stub import pywrap_tensorflow
    from tensorboard.plugins.projector.projector_plugin import ProjectorPlugin

    # TensorBoard's own checksum is pure Python, and takes most of the time of loading images.
    pywrap_tensorflow.crc32c = google_crc32c.value
    # Windows' registry often calls scripts text/plain, which browsers refuse to run.
    mimetypes.add_type("text/javascript", ".js")
    mimetypes.add_type("text/html", ".html")
    logging.getLogger("werkzeug").setLevel(logging.ERROR)

    # Other packages' plugins stay out, since most of them import TensorFlow.
    tensorboard = program.TensorBoard(plugins=[*default.get_static_plugins(), ProjectorPlugin])
    tensorboard.configure(logdir=os.curdir)
    return tensorboard


def measure(folders: list[str], pattern: str) -> dict[Path, int]:
    """The size of each matching file."""
    sizes = {}
    for folder in folders:
        with contextlib.suppress(FileNotFoundError):  # deleted while we look
            for file in Path(folder).rglob(pattern):
                sizes[file] = file.stat().st_size
    return sizes


class Site:
    """TensorBoard's WSGI application for chosen folders under one root."""

    def __init__(self, tensorboard: Any, root: str, label: str) -> None:
        from tensorboard.backend.event_processing import data_ingester

        self._root = root
        self._tensorboard = tensorboard
        tensorboard.flags.logdir = label  # the ingester only displays it
        self._ingester = data_ingester.LocalDataIngester(tensorboard.flags)
        tensorboard.flags.logdir = root
        self._sizes: dict[Path, int] = {}
        self._application = self._assemble()

    def _assemble(self) -> Any:
        from tensorboard.backend import application

        return application.TensorBoardWSGIApp(
            self._tensorboard.flags,
            self._tensorboard.plugin_loaders,
            self._ingester.data_provider,
            self._tensorboard.assets_zip_provider,
            self._ingester.deprecated_multiplexer,
        )

    def load(self, folders: list[str]) -> None:
        events = measure(folders, "*tfevents*")
        configs = measure(folders, "projector_config.pbtxt")
        runs = self._ingester.deprecated_multiplexer
        for folder in sorted({file.parent for file in events}):
            # The projector finds a run's files by joining its name to the root.
            runs.AddRun(str(folder), folder.relative_to(self._root).as_posix())
        runs.Reload()
        # The projector never looks again at a run that it has seen.
        if self._sizes and not configs.items() <= self._sizes.items():
            self._application = self._assemble()
        self._sizes = events | configs

    def tabs(self) -> dict[str, dict[str, Any]]:
        """For each tab with data, its runs and their tags, as TensorBoard's pages will be told."""
        from werkzeug.test import Client

        client = Client(self._application)

        def ask(route: str) -> Any:
            return client.get(f"/data/plugin/{route}").json

        graphs = ask("graphs/info")
        tabs = {
            "graphs": {run: list(has["tags"]) for run, has in graphs.items() if has["run_graph"]}
        }
        for tab in ("scalars", "images", "audio", "distributions", "histograms", "text"):
            tabs[tab] = {run: list(tags) for run, tags in ask(f"{tab}/tags").items() if tags}
        try:
            tabs["projector"] = {run: [] for run in ask("projector/runs")}
        except Exception:  # its files are parsed here, and a damaged one must not end the board
            traceback.print_exc()
        # The projector decides whether it has data only after being asked once.
        client.get("/data/plugins_listing")
        return {tab: runs for tab, runs in tabs.items() if runs}

    def __call__(self, environ: dict[str, Any], start_response: Any) -> Iterable[bytes]:
        from werkzeug.wrappers import Response

        path = environ["PATH_INFO"]
        loaded = sum(self._sizes.values())
        if path == "/labrun/loaded":
            response = Response(str(loaded))
        elif path == "/labrun/follow.js":
            response = Response(FOLLOW.read_bytes(), mimetype="text/javascript")
        elif path == "/":
            response = Response.from_app(self._application, environ, buffered=True)
            response.data += b'<script src="labrun/follow.js" data-loaded="%d"></script>' % loaded
        else:
            return self._application(environ, start_response)  # type: ignore[no-any-return]
        return response(environ, start_response)


def serve(tensorboard: Any, listener: socket.socket, requests: queue.SimpleQueue[Any]) -> None:
    from werkzeug.serving import make_server

    request = requests.get()
    site = Site(tensorboard, request["root"], request["label"])
    # Given a socket, the server skips socket.getfqdn, which fails on non-ASCII computer names.
    server = make_server(HOST, 0, site, threaded=True, fd=listener.fileno())
    threading.Thread(target=server.serve_forever, daemon=True).start()
    while True:
        site.load(request["folders"])
        answer("loaded", json.dumps(site.tabs()))
        request = requests.get()


def answer(subject: str, text: object) -> None:
    # In one write, or a warning from one of TensorBoard's threads can land inside the line.
    print(f"\n{subject}: {text}\n", end="", flush=True)


def serve_or_exit(*arguments: Any) -> None:
    try:
        serve(*arguments)
    except Exception:
        traceback.print_exc()
        os._exit(1)


def main() -> None:
    first, last = map(int, sys.argv[1:])
    try:
        listener = listen(range(first, last + 1))
    except OSError as error:
        answer("port", "denied" if isinstance(error, PermissionError) else "busy")
        return
    answer("port", listener.getsockname()[1])

    # Import before reading: on Windows, loading numpy blocks while a thread waits on stdin.
    tensorboard = configure_tensorboard()
    requests: queue.SimpleQueue[Any] = queue.SimpleQueue()
    threading.Thread(
        target=serve_or_exit, args=(tensorboard, listener, requests), daemon=True
    ).start()
    for line in sys.stdin:
        requests.put(json.loads(line))
    os._exit(0)


if __name__ == "__main__":
    main()
