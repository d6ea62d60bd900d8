"""Build the site: a page, and the downloads from which it starts Python in the browser."""

import hashlib
import json
import re
from collections.abc import Mapping, Sequence
from importlib import metadata, resources
from pathlib import Path

import jinja2
from markdown_it import MarkdownIt

from seqdemo import __version__
from seqdemo.store.find import BUNDLED_BY_TASK, open_model
from seqdemo.store.folder import FILES_TO_LOAD, ModelFolder
from seqdemo.store.package import PACKAGE, package_files, tutorial_files
from seqdemo.terminal import note
from seqdemo.web.site import runtime
from seqdemo.web.site.archives import gzipped, zipped
from seqdemo.web.site.browser import LARGE_FILES, site_page
from seqdemo.web.site.examples import record_examples
from seqdemo.web.site.folder import DOWNLOADS, INDEX
from seqdemo.web.site.spacers import GRAPH
from seqdemo.web.views.models import Models
from seqdemo.web.views.outline import WHOLE_PAGE, Outline
from seqdemo.web.views.page import static_text
from seqdemo.web.views.render import environment, render

STATIC = Path(__file__).parent / "static"
TRAINING_SCRIPTS = ("kept-runs.js", "earlier-runs.js", "keeping-note.js", "training.js")
NOT_FOR_THE_BROWSER = re.compile(r"/(cli|pretrained|server|static)/|_keras")

_templates = environment.overlay(loader=jinja2.PackageLoader("seqdemo.web.site"))


def site_files(
    chosen: Mapping[str, Sequence[str]], outline: Outline = WHOLE_PAGE
) -> dict[str, bytes]:
    """Every file of the site, by its path. `chosen` is as for Models."""
    models = Models(chosen)
    page = site_page(models, outline)
    folders = _model_folders(models, outline)
    programs = runtime.runtime_folder()
    graphs = _graphs(models, folders)
    onnx_parts = runtime.ONNX_PARTS if graphs else ()

    model_names = {place: f"model-{number}" for number, place in enumerate(folders)}
    contents = {
        "examples": gzipped(json.dumps(record_examples(page)).encode()),
        **{name: (programs / f"{name}.gz").read_bytes() for name in (*runtime.PARTS, *onnx_parts)},
        "seqdemo.zip": gzipped(zipped(_code() | _model_files(folders, large=False))),
        **{
            model_names[place]: gzipped(
                zipped(_model_files({place: folder}, large=True) | graphs.get(place, {}))
            )
            for place, folder in folders.items()
        },
    }
    # Named after their contents, so that no cache can hand out an old one. As .bin, they are
    # served as they are, whatever the server believes about .wasm, .mjs and .gz.
    paths = {
        name: f"{DOWNLOADS}/{hashlib.sha256(content).hexdigest()[:16]}.bin"
        for name, content in contents.items()
    }
    site = {
        "downloads": {name: {"path": paths[name], "size": len(contents[name])} for name in paths},
        "toStart": [*runtime.PARTS, "seqdemo.zip"],
        "toInstall": {
            name: [name, *(onnx_parts if place in graphs else ())]
            for place, name in model_names.items()
        },
        "setup": {
            "tabs": outline.tabs,
            "abi": runtime.ABI,
            "models": model_names,
            "chosen": _chosen_places(models, folders),
        },
        "worker": _static("onnx.js", "worker.js", "training-worker.js"),
    }
    index = _templates.get_template("index.html").render(
        page=page,
        header=render("page.header", page.outline),
        themes=render("page.themes"),
        style=static_text("css") + _static("host.css"),
        check=_static("check.js"),
        script=static_text("js")
        + _static("controls.js", "downloads.js", "python.js", *TRAINING_SCRIPTS, "host.js"),
        site=site,
    )
    licences = _templates.get_template("licences.html").render(
        title=outline.title,
        version=__version__,
        ours=_our_licence(),
        models=folders.values(),
        # Credits may be a stranger's: no HTML, and no picture that another host would serve.
        markdown=MarkdownIt("js-default").disable("image").render,
        pyodide=runtime.PYODIDE,
        onnx_runtime=runtime.ONNX_RUNTIME,
        onnx_licences=_onnx_licences() if graphs else "",
        libraries=(programs / runtime.LICENCES).read_text("utf-8", "replace"),
    )
    return {paths[name]: content for name, content in contents.items()} | {
        "licences.html": licences.encode(),
        "offline.js": _static("offline.js").encode(),
        INDEX: index.encode(),
    }


def _model_folders(models: Models, outline: Outline) -> dict[str, ModelFolder]:
    """The chosen models, and the bundled ones that the tabs need, by their places on the site."""
    tasks = {*outline.tabs, *(["judge"] if "spacing" in outline.tabs else [])}
    chosen = [folder for folders in models.chosen.values() for folder in folders]
    return {f"models/{number}": folder for number, folder in enumerate(chosen)} | {
        f"{PACKAGE.name}/pretrained/{name}": open_model(name)
        for task, names in BUNDLED_BY_TASK.items()
        if task in tasks and task not in models.chosen
        for name in names
    }


def _graphs(models: Models, folders: dict[str, ModelFolder]) -> dict[str, dict[str, bytes]]:
    """Each spacer's 8-bit graph, as one more file, by the spacer's place."""
    graphs = {}
    for place, folder in folders.items():
        if folder.config.task != "spacing":
            continue
        if graph := getattr(models.spacers.get(folder.name).tagger.quantized, "onnx_file", None):
            graphs[place] = {f"{place}/{GRAPH}": graph}
        else:
            note(f"ONNX Runtime doesn't run here, so {folder.name} will be slow on this site.")
    return graphs


def _chosen_places(
    models: Models, folders: dict[str, ModelFolder]
) -> dict[str, list[tuple[str, str]]]:
    return {
        task: [(folder.name, place) for place, folder in folders.items() if folder in chosen]
        for task, chosen in models.chosen.items()
    }


def _model_files(folders: dict[str, ModelFolder], *, large: bool) -> dict[str, bytes]:
    return {
        f"{place}/{name}": (folder.path / name).read_bytes()
        for place, folder in folders.items()
        for name in FILES_TO_LOAD
        if (name in LARGE_FILES) == large and (folder.path / name).exists()
    }


def _code() -> dict[str, bytes]:
    files = package_files() | tutorial_files()
    return {p: files[p].read_bytes() for p in files if not NOT_FOR_THE_BROWSER.search(p)}


def _static(*names: str) -> str:
    return "\n".join((STATIC / name).read_text("utf-8") for name in names)


def _our_licence() -> str:
    """It lies beside the package in a clone, and among its metadata once installed."""
    if (file := PACKAGE.parent / "LICENSE").exists():
        return file.read_text("utf-8")
    return metadata.distribution(PACKAGE.name).read_text("licenses/LICENSE") or ""


def _onnx_licences() -> str:
    """Its npm package has none. The Python one, which made the graph, is from the same source."""
    package = resources.files("onnxruntime")
    files = [package / "LICENSE", package / "ThirdPartyNotices.txt"]
    return "\n\n".join(
        file.read_bytes().decode(errors="replace") for file in files if file.is_file()
    )
