"""Serve the page."""

import ipaddress
import math
import os
import signal
import sys
import time
from collections.abc import Mapping, Sequence
from pathlib import Path

from seqdemo.errors import SeqdemoError, check_whole_number
from seqdemo.views.models import Models
from seqdemo.views.page import Page, static_text

STATIC = Path(__file__).parent / "static"


def training_allowed(setting: str, host: str) -> bool:
    """Training takes a core for minutes, so strangers get it only if the owner says so."""
    if setting not in ("auto", "on", "off"):
        raise SeqdemoError("SEQDEMO_TRAIN_TAB must be auto, on or off.")
    if setting != "auto":
        return setting == "on"
    try:
        is_loopback = ipaddress.ip_address(host.strip("[]")).is_loopback
    except ValueError:
        is_loopback = host == "localhost"
    return is_loopback and not os.getenv("SPACE_ID")


def serve(
    chosen: Mapping[str, Sequence[str]],
    *,
    host: str | None = None,
    port: int | None = None,
    train_tab: str = "auto",
    open_browser: bool = False,
) -> None:
    host = host or "127.0.0.1"
    with_training = training_allowed(train_tab, host)
    if port is not None:
        check_whole_number("port", port, 1, 65_535)
    # By default Gradio keeps its last 10,000 events, and builds a table of them after each one.
    os.environ.setdefault("GRADIO_ANALYTICS_MAX_EVENTS", "200")
    os.environ.setdefault("GRADIO_ANALYTICS_CACHE_FREQUENCY", str(sys.maxsize))

    from seqdemo.server.blocks import build_blocks
    from seqdemo.server.routes import routes
    from seqdemo.server.theme import THEME
    from seqdemo.views.tabs import train

    page = Page(Models(chosen), [train.tab()] if with_training else [])
    blocks = build_blocks(page)
    _, address, _ = blocks.launch(
        server_name=host,
        server_port=port,
        inbrowser=open_browser,
        theme=THEME,
        head=_head(page),
        app_kwargs={"routes": routes(page.visitors)},
        state_session_capacity=500,
        footer_links=["api", "settings"],
        share=False,
        ssr_mode=False,
        run_history=False,
        enable_monitoring=False,
        quiet=True,
        prevent_thread_lock=True,
    )
    # A kill or a closed terminal ends the server as Ctrl-C does, unless nohup has ruled that out.
    for name in ("SIGTERM", "SIGHUP"):
        number = getattr(signal, name, None)  # Windows has no SIGHUP
        if number and signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, signal.default_int_handler)
    try:
        print(f"seqdemo is running at {address} (Ctrl-C stops it)", file=sys.stderr, flush=True)
        while True:
            time.sleep(1)
            page.visitors.forget(time.monotonic())
    except KeyboardInterrupt:
        pass
    finally:
        page.visitors.forget(math.inf)
        blocks.close(verbose=False)


def _head(page: Page) -> str:
    """Not `css=`: Gradio splits its selectors at every comma, which breaks :is() and :has()."""
    style, script = (
        static_text(kind) + (STATIC / f"host.{kind}").read_text(encoding="utf-8")
        for kind in ("css", "js")
    )
    return f"<style>{style}</style><script>{script}seqdemo.load({page.description()})</script>"
