"""Solara's server, set up for a class: no word to other hosts, and no visit kept for long."""

import socket
import subprocess
import sys
import warnings
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import asynccontextmanager, contextmanager, suppress
from threading import Thread
from urllib.parse import urlsplit

import uvicorn
from solara.server import app as solara_apps
from solara.server import settings
from solara.server import starlette as solara_server
from starlette.applications import Starlette
from starlette.datastructures import Headers
from starlette.middleware import Middleware
from starlette.responses import PlainTextResponse
from starlette.routing import Mount
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp, Receive, Scope, Send

from knnlab.knn.methods import warm_up
from knnlab.page import app
from knnlab.page.listening import host_of, is_private
from knnlab.page.state.bench import Bench
from knnlab.page.state.sources import Offer

LIBRARIES = "/_solara/cdn"
KEPT_FOR = "10m"  # after a connection drops. A tab that is closed is forgotten at once


def run(offer: Offer, listener: socket.socket, ready: Callable[[], object]) -> None:
    """Serve until Ctrl-C. `ready` is called once visitors are welcome."""
    Bench(offer.first)  # a table that can't be shown is refused now, and its notices are given
    app.offer = offer
    _set_up_solara()

    @asynccontextmanager
    async def lifespan(site: Starlette) -> AsyncIterator[None]:
        async with solara_server.lifespan(site):
            with _loading_compiled_search():
                ready()
                yield

    # Solara's own route would fetch a library that it lacks from the internet.
    libraries = Mount(LIBRARIES, StaticFiles(directory=settings.assets.proxy_cache_dir))
    left_out = (LIBRARIES, "/resourcez")
    routes = [one for one in solara_server.routes if getattr(one, "path", "") not in left_out]
    hosts = {"localhost", host_of(listener).strip("[]")} if is_private(listener) else None
    site = Starlette(
        routes=[libraries, *routes],
        middleware=[Middleware(OwnPageOnly, hosts), *solara_server.middleware],
        lifespan=lifespan,
    )
    config = uvicorn.Config(
        site,
        loop="asyncio",
        log_level="error",
        ws_per_message_deflate=False,  # packing a scene takes longer than sending it
        timeout_graceful_shutdown=1,
    )
    with suppress(KeyboardInterrupt):
        uvicorn.Server(config).run([listener])


@contextmanager
def _loading_compiled_search() -> Iterator[None]:
    """So that no visitor waits for it. Compiling would slow this process, so another does that."""
    code = "from knnlab.knn.methods import warm_up; warm_up()"
    with subprocess.Popen(
        [sys.executable, "-P", "-c", code], stderr=subprocess.DEVNULL
    ) as compiler:

        def load() -> None:
            if compiler.wait() == 0:
                warm_up()

        Thread(target=load, daemon=True).start()
        try:
            yield
        finally:
            compiler.kill()


def _set_up_solara() -> None:
    settings.main.mode = "production"
    settings.telemetry.mixpanel_enable = False
    settings.kernel.cull_timeout = KEPT_FOR
    settings.assets.fontawesome_enabled = False
    settings.theme.title = "knnlab"
    settings.theme.loader = "plain"
    settings.theme.show_banner = False
    warnings.filterwarnings("ignore", "Cookies with samesite")  # about embedding, which we don't do
    solara_apps.apps["__default__"] = solara_apps.AppScript(app.__name__)


class OwnPageOnly:
    """Refuses other sites' scripts, which could read the served table through a user's browser.

    Args:
        hosts: The names that the server may be asked for by. None allows any.
    """

    def __init__(self, app: ASGIApp, hosts: set[str] | None) -> None:
        self.app, self.hosts = app, hosts

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan" or self.allows(Headers(scope=scope)):
            await self.app(scope, receive, send)
        elif scope["type"] == "websocket":
            await send({"type": "websocket.close"})
        else:
            refusal = PlainTextResponse("Use the address that knnlab printed.", 403)
            await refusal(scope, receive, send)

    def allows(self, headers: Headers) -> bool:
        host = headers.get("host", "")
        try:
            name, origin = urlsplit(f"//{host}"), urlsplit(headers.get("origin", f"//{host}"))
        except ValueError:
            return False
        return origin.netloc == host and (self.hosts is None or name.hostname in self.hosts)
