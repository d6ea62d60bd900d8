"""Serve the page."""

import ipaddress
import os
import signal
import sys
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path

from seqdemo.errors import SeqdemoError, check_whole_number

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
    # Visitors' files go to a folder of our own, which is deleted at the end, on a SIGTERM too.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with tempfile.TemporaryDirectory(prefix="seqdemo-", dir=os.getenv("GRADIO_TEMP_DIR")) as files:
        os.environ["GRADIO_TEMP_DIR"] = files
        # By default Gradio keeps its last 10,000 events, and builds a table of them after each one.
        os.environ.setdefault("GRADIO_ANALYTICS_MAX_EVENTS", "200")
        os.environ.setdefault("GRADIO_ANALYTICS_CACHE_FREQUENCY", str(sys.maxsize))

        from seqdemo.server.page import build_page
        from seqdemo.server.theme import THEME
        from seqdemo.views import limits
        from seqdemo.views.i18n import GRADIO_I18N
        from seqdemo.views.models import Models

        page = build_page(Models(chosen), with_training=with_training)
        _, address, _ = page.launch(
            server_name=host,
            server_port=port,
            inbrowser=open_browser,
            theme=THEME,
            head=_head(),
            i18n=GRADIO_I18N,
            max_file_size=f"{limits.MAX_UPLOAD_MB}mb",
            state_session_capacity=500,
            footer_links=["api", "settings"],
            share=False,
            ssr_mode=False,
            run_history=False,
            enable_monitoring=False,
            quiet=True,
            prevent_thread_lock=True,
        )
        print(f"seqdemo is running at {address} (Ctrl-C stops it)", file=sys.stderr, flush=True)
        page.block_thread()


def _head() -> str:
    """Not `css=`: Gradio splits its selectors at every comma, which breaks :is() and :has()."""
    style, script = (
        (STATIC / name).read_text(encoding="utf-8") for name in ("page.css", "page.js")
    )
    return f"<style>{style}</style><script>{script}</script>"
