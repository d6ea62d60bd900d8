"""Where downloads are kept, and the files that libraries make for themselves."""

import os
from pathlib import Path


def cache_folder() -> Path:
    folder = _location()
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def keep_library_files_in_cache() -> None:
    """Keras and matplotlib each make a folder in the user's home, just by being imported.

    This is for our own commands and their children: someone else's program keeps its settings.
    """
    os.environ.setdefault("KERAS_HOME", str(_location().absolute() / "keras"))
    os.environ.setdefault("MPLCONFIGDIR", str(_location().absolute() / "matplotlib"))


def _location() -> Path:
    import platformdirs  # the static site imports this module, but has no cache

    return Path(os.getenv("SEQDEMO_CACHE") or platformdirs.user_cache_dir("seqdemo"))
