"""Writing a result, so that nothing is lost and nothing private is laid open."""

import os
import secrets
import shutil
import signal
import threading
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from errno import EACCES
from functools import partial
from pathlib import Path, PurePath

from seqdemo.errors import InputError
from seqdemo.proofreader.documents.formats import EXTENSIONS, refusal

ZIPPED = ("docx", "xlsx", "hwpx")
# These end a process at once, unlike Ctrl-C. Windows has no SIGHUP.
_KILLS = [one for one in signal.Signals if one.name in ("SIGTERM", "SIGHUP", "SIGQUIT")]


def check_extension(output: Path, format: str, source: str) -> None:
    """Refuse a name under which other programs would take the result for something else."""
    new, old = output.suffix.lower(), PurePath(source).suffix.lower()
    if new == old or not (new in EXTENSIONS or refusal(output.name)):
        return
    # Office won't open an .xlsm as an .xlsx, or the other way round.
    is_other_variant = format in ZIPPED and EXTENSIONS.get(old) == format
    if EXTENSIONS.get(new) != format or is_other_variant:
        raise InputError(
            "The result is {format}, like its input, so it can't be named {name}.",
            format=(old[1:] if is_other_variant else format).upper(),
            name=output,
        )


def identity(path: Path) -> object:
    """Equal for all names of one file, be they links or, on some disks, in another case."""
    try:
        status = path.stat()
    except OSError:
        return os.path.realpath(path)
    return status.st_dev, status.st_ino


@contextmanager
def kills_deferred() -> Iterator[None]:
    """A kill or a closed terminal takes effect afterwards, so that no temporary file is left."""
    is_main = threading.current_thread() is threading.main_thread()  # no other may set a handler
    kills = [one for one in _KILLS if is_main and signal.getsignal(one) == signal.SIG_DFL]
    caught: list[int] = []
    for kill in kills:
        signal.signal(kill, lambda number, frame: caught.append(number))
    try:
        yield
    finally:
        for kill in kills:
            signal.signal(kill, signal.SIG_DFL)
        if caught:
            signal.raise_signal(caught[0])


def write_atomically(
    path: Path, data: bytes, *, new_mode: int = 0o666, only_over: Collection[bytes] = ()
) -> None:
    """Whatever goes wrong, the file holds all of its old bytes or all of the new.

    A file that exists keeps its permissions. With `only_over`, it must still hold one of those.
    """
    if path.exists() and not path.is_file():  # /dev/stdout or a pipe must not be replaced
        path.write_bytes(data)
    else:
        _replace(path, data, new_mode, only_over)


@kills_deferred()
def _replace(path: Path, data: bytes, new_mode: int, only_over: Collection[bytes]) -> None:
    target = Path(os.path.realpath(path))  # a link stays a link
    old = target.stat() if target.exists() else None
    if old and not (old.st_mode & 0o222 and os.access(target, os.W_OK)):
        raise PermissionError(EACCES, "The file is read-only", str(path))
    temporary = target.with_name(f".seqdemo-{secrets.token_hex(6)}")
    mode = 0o600 if old else new_mode  # until it has the old file's, no one else may read it
    try:
        with open(temporary, "xb", opener=partial(os.open, mode=mode)) as stream:
            stream.write(data)
            stream.flush()
            os.fsync(stream.fileno())
        if old:
            _copy_owner(old, temporary)
            shutil.copystat(target, temporary)  # with extended attributes, which hold any ACL
            os.utime(temporary)
        # Last of all, to leave an editor next to no time in between.
        if only_over and not (target.exists() and target.read_bytes() in only_over):
            raise InputError(
                "{name} changed while it was being spaced, so it was left as it is. Try again.",
                name=path,
            )
        os.replace(temporary, target)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None
    finally:
        temporary.unlink(missing_ok=True)


def _copy_owner(old: os.stat_result, path: Path) -> None:
    if hasattr(os, "chown"):
        for user, group in ((-1, old.st_gid), (old.st_uid, -1)):
            with suppress(PermissionError):  # only root may give a file away
                os.chown(path, user, group)
