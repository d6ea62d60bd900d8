"""Serve the page."""

import gc
import ipaddress
import math
import os
import signal
import sys
import time
from collections.abc import Mapping, Sequence

from seqdemo.errors import SeqdemoError, check_whole_number
from seqdemo.store.cache import keep_library_files_in_cache
from seqdemo.web.views.outline import TABS, WHOLE_PAGE, Outline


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
    outline: Outline = WHOLE_PAGE,
    *,
    host: str | None = None,
    port: int | None = None,
    train_tab: str = "auto",
    open_browser: bool = False,
) -> None:
    host = host or "127.0.0.1"
    with_training = training_allowed(train_tab, host) and "train" in outline.tabs
    if "train" in outline.tabs and outline.tabs != TABS and not with_training:
        raise SeqdemoError(
            "The Train tab is among the tabs, but training is off here. "
            "Add --train-tab on, or leave it out of --tabs."
        )
    if port is not None:
        check_whole_number("port", port, 1, 65_535)
    # By default Gradio keeps its last 10,000 events, and builds a table of them after each one.
    os.environ.setdefault("GRADIO_ANALYTICS_MAX_EVENTS", "200")
    os.environ.setdefault("GRADIO_ANALYTICS_CACHE_FREQUENCY", str(sys.maxsize))
    keep_library_files_in_cache()  # Gradio imports matplotlib, and the Train tab's worker Keras

    # Visitors run side by side already, and NumPy's idle threads would spin on their cores.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Starting makes a million objects that all stay. Searching them for garbage only costs time.
    gc.disable()

    from seqdemo.web.server.scribe_process import ScribeProcess

    scribe = ScribeProcess()  # it starts on another core while Gradio loads

    from seqdemo.web.server.blocks import THEME, build_blocks, head
    from seqdemo.web.server.routes import NoSessions, app_options
    from seqdemo.web.views.models import Models
    from seqdemo.web.views.page import Page
    from seqdemo.web.views.tabs import train

    more_tabs = [train.tab(for_owner=training_allowed("auto", host))] if with_training else []
    page = Page(Models(chosen, scribe=scribe), more_tabs, outline)
    blocks = build_blocks(page)
    app, address, _ = blocks.launch(
        server_name=host,
        server_port=port,
        inbrowser=open_browser,
        theme=THEME,
        head=head(page),
        app_kwargs=app_options(page.visitors),
        footer_links=["api"],  # our own footer presses that button
        share=False,
        ssr_mode=False,
        run_history=False,
        enable_monitoring=False,
        quiet=True,
        prevent_thread_lock=True,
    )
    app.state_holder = NoSessions(blocks)
    gc.freeze()
    gc.enable()
    # A kill or a closed terminal ends the server as Ctrl-C does, unless nohup has ruled that out.
    for name in ("SIGTERM", "SIGHUP"):
        number = getattr(signal, name, None)  # Windows has no SIGHUP
        if number and signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, _interrupt_once)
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


def _interrupt_once(number: int, frame: object) -> None:
    """A closing terminal can send SIGHUP twice, and the second must not cut the clean-up short."""
    signal.signal(number, signal.SIG_IGN)
    raise KeyboardInterrupt
