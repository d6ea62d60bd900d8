"""What the page sends when "Start training" is pressed."""

import itertools
import json
from importlib.util import find_spec

import httpx
import pytest

from seqdemo.web.training.experiment import Experiment
from seqdemo.web.views.tabs.train import start
from seqdemo.web.views.tabs.train_settings import FIRST_CHOICES

_nonces = itertools.count(100)
needs_the_tab = pytest.mark.skipif(not find_spec("tensorflow"), reason="needs the train extra")


def order(**values):
    first = {"upload": None, "text": "", "task": "addition", "minutes": 1}
    return first | FIRST_CHOICES | {"units": 8} | values


def press_start(runs, nonce=None, **values):
    values = order(**values)
    given = {name: values.pop(name) for name in ("minutes", "text", "upload")}
    experiment = Experiment.of(in_browser=runs.in_browser, **values)
    return start(runs, experiment, nonce=next(_nonces) if nonce is None else nonce, **given)


def ordered_by_http(url, **values):
    request = {"action": "train.start", "visitor": "me", "values": order(**values)}
    address = f"{url}/gradio_api/call/page_train"
    event = httpx.post(address, json={"data": [json.dumps(request)]}, timeout=60).json()["event_id"]
    assert "changes" in httpx.get(f"{address}/{event}", timeout=60).text
