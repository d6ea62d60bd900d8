"""How files travel to the browser: zipped without compression, and then gzipped as a whole.

The browser undoes gzip natively, which is far quicker than Python inflating each file there. Equal
contents give equal bytes, so a visitor keeps whatever a new build leaves unchanged.
"""

import gzip
import io
import zipfile
from collections.abc import Mapping


def zipped(files: Mapping[str, bytes]) -> bytes:
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as writer:
        for path in sorted(files):
            writer.writestr(zipfile.ZipInfo(path), files[path])  # with no date
    return archive.getvalue()


def gzipped(content: bytes) -> bytes:
    return gzip.compress(content, compresslevel=6, mtime=0)
