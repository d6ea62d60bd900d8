"""Where downloads are kept."""

import os
from pathlib import Path

import platformdirs


def cache_folder() -> Path:
    folder = Path(os.getenv("SEQDEMO_CACHE") or platformdirs.user_cache_dir("seqdemo"))
    folder.mkdir(parents=True, exist_ok=True)
    return folder
