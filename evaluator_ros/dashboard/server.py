"""Serves the page, Plotly's script from its installed package, and the board as JSON, to this machine alone."""

import os
import socket
from importlib.resources import files
from pathlib import Path
from threading import Thread

from aiohttp import web
from aiohttp.typedefs import Handler

from evaluator_ros.dashboard.board import Board
from evaluator_ros.errors import InputError

ADDRESS = "127.0.0.1"
HOST_NAMES = (ADDRESS, "localhost")
PAGE = Path(__file__).with_name("page")
HEADERS = {
    # Plotly sets styles inline. No script but ours can run, and the page can reach no other host.
    "Content-Security-Policy": "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src data:",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",
}


def serve(board: Board, port: int) -> str:
    """Serve from a thread that ends with the process. Gives the page's address; port 0 takes any free one."""
    app = _application(board)
    try:
        listener = socket.create_server((ADDRESS, port))
    except OSError as error:
        reason = os.strerror(error.errno or 0).lower()
        raise InputError(f"cannot serve on port {port}: {reason}. Choose another with --port.") from error
    Thread(target=lambda: web.run_app(app, sock=listener, handle_signals=False, print=None), daemon=True).start()
    return f"http://{ADDRESS}:{listener.getsockname()[1]}/"


def _application(board: Board) -> web.Application:
    paths = {
        "": PAGE / "index.html",
        "page.css": PAGE / "page.css",
        "page.js": PAGE / "page.js",
        "plotly.js": Path(str(files("plotly")), "package_data", "plotly.min.js"),
    }

    async def send_board(_: web.Request) -> web.Response:
        return web.json_response(board.snapshot())

    async def send_file(request: web.Request) -> web.FileResponse:
        return web.FileResponse(paths[request.path[1:]])

    app = web.Application(middlewares=[_guard])
    app.add_routes([web.get("/board", send_board), *(web.get(f"/{name}", send_file) for name in paths)])
    return app


@web.middleware
async def _guard(request: web.Request, handler: Handler) -> web.StreamResponse:
    # A web site could point its own name at 127.0.0.1 and read the board. Any port passes, for SSH tunnels.
    if request.host.partition(":")[0].lower() not in HOST_NAMES:
        raise web.HTTPForbidden(text=f"Open the dashboard as {' or '.join(HOST_NAMES)}.")
    response = await handler(request)
    response.headers.update(HEADERS)
    return response
