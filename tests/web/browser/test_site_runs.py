"""On the static site, runs belong to the browser until the visitor removes them."""

import base64
import io
import json
import zipfile

import pytest
from playwright.sync_api import expect

from tests.helpers import ROOT
from tests.web.browser.steps import download, follow, press, settle
from tests.web.browser.test_firefox import firefox  # noqa: F401  # a fixture
from tests.web.browser.train_steps import duplicate, status, train
from tests.web.browser.visitor import Visitor
from tests.web.site.hosting import PATH, FileServer, downloads_of

# What the first site with a Train tab stored, by the page's address, from three tabs in turn.
# Each tab counted from 1, and the last was closed while it trained.
EARLIER = json.loads((ROOT / "tests/web/site/earlier_runs.json").read_text("utf-8"))
ADDER, UNFINISHED, WRITER, RECALLER = EARLIER[""]
[OTHER_ADDER] = EARLIER["index.html"]
STORE_AS_EARLIER = """async (runsByAddress) => {
  for (const [address, runs] of Object.entries(runsByAddress)) {
    const request = indexedDB.open(`seqdemo runs ${new URL(`./${address}`, location).pathname}`);
    request.onupgradeneeded = () => {
      const store = request.result.createObjectStore("runs", { keyPath: "id" });
      store.createIndex("saved", "saved");
      const bytes = (text) => Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));
      for (const run of runs) {
        const archive = run.archive && bytes(run.archive.ArrayBuffer).buffer;
        const checkpoint = run.checkpoint && new Blob([bytes(run.checkpoint.Blob)]);
        store.put({ error: undefined, ...run, archive, checkpoint });
      }
    };
    await new Promise((resolve) => (request.onsuccess = resolve));
  }
}"""
ENDLESS = "train?task=addition&digits=6&units=8&minutes=5"  # it goes on until a test stops it
KEPT = "until you remove them"


def open_after(visitor, host, earlier):
    page = visitor.open(f"{host.url}{PATH}licences.html")
    page.evaluate(STORE_AS_EARLIER, earlier)
    page.goto(f"{host.url}{PATH}#{ENDLESS}", wait_until="commit")
    return page


def badges(page):
    return page.locator("#train-runs .run-badge")


def listed(page):
    settle(page)
    return badges(page).all_text_contents()


def stop(page, number):
    status(page, number, "training")
    press(page, "Stop")
    status(page, number, "done")


def remove(page, number):
    page.locator(f"#train-runs [data-pick='{number}']").click()
    expect(page.locator(f"#train-run-{number}")).to_have_count(0)


def files_in(archive):
    with zipfile.ZipFile(io.BytesIO(archive)) as files:
        return {name: files.read(name) for name in files.namelist()}


def files_of(page, number):
    page.locator(f"#train-run-{number}").click()
    expect(page.locator("#train-download")).to_have_text(f"my-model-{number}.zip")
    return files_in(download(page, "train-download").path().read_bytes())


def next_number(page):
    return page.evaluate("seqdemo.get('train', 'started')") + 1


@pytest.fixture(scope="module")
def site(built):
    with FileServer(built) as host:
        yield host


@pytest.fixture(scope="module")
def shared(browser, site):
    """Runs 1 to 5, from the earlier site. The tests that add or remove runs come last."""
    with Visitor(browser, site.url) as visitor:
        page = open_after(visitor, site, EARLIER)
        expect(badges(page)).to_have_text(list("12345"))
        stop(page, 5)
        yield page


@pytest.fixture
def other(shared):
    """A duplicate of the page's tab. It stays open for the next test."""
    tab = shared.context.pages[1] if shared.context.pages[1:] else duplicate(shared)
    expect(badges(tab)).to_have_text(listed(shared))
    return tab


@pytest.mark.parametrize(
    ("number", "run"), [(1, ADDER), (2, WRITER), (3, OTHER_ADDER), (4, RECALLER)]
)
def test_an_earlier_run_opens_whole_under_a_number_of_its_own(page, number, run):
    old, new = (f"my-model-{it}" for it in (run["number"], number))
    stored = files_in(base64.b64decode(run["archive"]["ArrayBuffer"]))
    stored[f"{old}/README.md"] = stored[f"{old}/README.md"].replace(old.encode(), new.encode())
    assert files_of(page, number) == {path.replace(old, new): it for path, it in stored.items()}
    expect(page.locator("#train-reply")).to_contain_text(new)
    expect(page.locator("#train-curves")).to_contain_text(json.loads(run["reports"][-1])["sample"])


def test_an_earlier_run_that_was_training_goes_on_from_its_checkpoint(page):
    before = [json.loads(line)["loss"] for line in UNFINISHED["reports"]]
    curve = json.loads(files_of(page, 5)["my-model-5/history.json"])["curve"]
    assert [point["loss"] for point in curve[: len(before)]] == before
    assert curve[len(before)]["loss"] < before[0] - 1


def test_a_reload_at_any_step_of_moving_or_restoring_runs_loses_none(browser, host):
    with Visitor(browser, host.url) as visitor:
        # The first load is cut short after one transaction, the second after two, and so on.
        visitor.context.add_init_script("""if (location.protocol === "http:") {
          const { transaction } = IDBDatabase.prototype;
          let left = (sessionStorage.loads = Number(sessionStorage.loads ?? -1) + 1);
          if (left <= 7) IDBDatabase.prototype.transaction = function (...given) {
            const made = transaction.apply(this, given);
            made.addEventListener("complete", () => --left || location.reload());
            return made;
          };
        }""")
        page = open_after(
            visitor, host, {"": [ADDER, WRITER, RECALLER], "index.html": [OTHER_ADDER]}
        )
        expect(badges(page)).to_have_text(list("1234"))
        assert page.evaluate("sessionStorage.loads") == "8"
        expect(page.get_by_text(KEPT)).to_be_visible()


def test_a_new_tab_a_day_later_says_that_it_restores_them_and_has_them_all(page, site):
    runs, later = listed(page), page.context.new_page()
    later.add_init_script("{ const { now } = Date; Date.now = () => now() + 50 * 3600e3 }")
    # Python starts only when the test lets it.
    later.add_init_script("""{
      const { postMessage } = Worker.prototype;
      const allowed = new Promise((resolve) => (window.allowPython = resolve));
      Worker.prototype.postMessage = function (message) {
        allowed.then(() => postMessage.call(this, message));
      };
    }""")
    later.goto(f"{site.url}{PATH}index.html#train")
    restoring = later.get_by_role("heading", name="Restoring your runs")
    expect(restoring.locator("output")).to_have_text(str(len(runs)))
    expect(later.locator("#train-progress[aria-busy=false]")).to_be_hidden()
    later.evaluate("allowPython()")
    expect(badges(later)).to_have_text(runs)
    expect(restoring).to_be_hidden()
    assert files_of(later, 1) == files_of(page, 1)
    later.close()


def test_another_site_at_the_same_origin_has_none_of_them(page, site):
    beside = site.folder / "pages" / "other demo"
    beside.symlink_to("my demo")
    site.drops = lambda path: path.endswith(downloads_of(beside)["seqdemo.zip"])  # to save time
    neighbour = page.visitor.open(f"{site.url}/pages/other%20demo/#train")
    expect(neighbour.locator("#train-progress [data-state=idle]")).to_be_visible()
    expect(neighbour.get_by_text("Restoring your runs")).to_be_hidden()
    neighbour.close()
    site.drops = lambda path: False
    beside.unlink()


def test_two_tabs_that_start_at_once_both_get_their_runs(page, other):
    runs, first = listed(page), next_number(page)
    follow(page, f"{ENDLESS}&cell=gru")
    follow(other, f"{ENDLESS}&cell=rnn")
    # Neither hears of the other's run before it has started its own.
    for tab in (page, other):
        tab.evaluate("""() => {
          const { postMessage } = BroadcastChannel.prototype, held = [];
          BroadcastChannel.prototype.postMessage = function (it) { held.push([this, it]) };
          window.sendHeld = () => {
            BroadcastChannel.prototype.postMessage = postMessage;
            for (const [channel, it] of held) channel.postMessage(it);
          };
        }""")
    train(page, first, "training")
    press(other, "Start training")
    expect(other.locator(f"#train-run-{first + 1}")).to_have_attribute("aria-pressed", "true")
    for tab in (page, other):
        tab.evaluate("sendHeld()")
    status(other, first + 1, "waiting")
    stop(page, first)
    status(other, first + 1, "training")
    page.locator(f"#train-run-{first + 1}").click()
    stop(page, first + 1)  # from the tab that doesn't train it
    for tab in (page, other):
        expect(badges(tab)).to_have_text([*runs, str(first), str(first + 1)])
        for number, cell in [(first, "gru"), (first + 1, "rnn")]:
            config = json.loads(files_of(tab, number)[f"my-model-{number}/config.json"])
            assert config["settings"]["cell"] == cell


def test_a_full_storage_is_told_and_the_run_is_kept_once_there_is_room(page, other):
    runs, number = listed(page), next_number(page)
    follow(page, ENDLESS)
    # As a full disk does. Chromium would notice a lowered quota only after half a minute.
    page.evaluate("""() => {
      const { put } = IDBObjectStore.prototype;
      IDBObjectStore.prototype.put = function (...given) {
        put.apply(this, given).onsuccess = () => this.name === "runs" && this.transaction.abort();
      };
      window.makeRoom = () => void (IDBObjectStore.prototype.put = put);
    }""")
    train(page, number, "training")
    stop(page, number)
    warning = page.locator("#keeping .notice:visible", has_text="no room to keep these runs")
    expect(warning.locator(".run-badge")).to_have_text([str(number)])
    expect(page.get_by_text(KEPT)).to_be_hidden()
    model = files_of(page, number)
    assert listed(other) == runs

    page.evaluate("makeRoom()")
    remove(page, runs[-1])
    expect(page.get_by_text(KEPT)).to_be_visible()
    assert files_of(other, number) == model


def test_a_removal_in_a_duplicated_tab_shows_in_the_original_and_takes_no_other_run(page, other):
    *rest, last = listed(page)
    files_of(page, last)
    remove(other, last)
    expect(badges(page)).to_have_text(rest)
    expect(page.locator("#train-download")).to_have_text(f"my-model-{rest[-1]}.zip")
    assert next_number(page) > int(last)


def test_a_run_goes_on_in_another_tab_when_its_own_is_closed(page, other):
    number = next_number(page)
    follow(other, ENDLESS)
    train(other, number, "training")
    page.locator(f"#train-run-{number}").click()
    other.close()
    stop(page, number)
    assert f"my-model-{number}/weights.safetensors" in files_of(page, number)


def test_runs_over_the_limit_and_a_damaged_one_all_stay_until_they_are_removed(browser, host):
    copies = [ADDER | {"id": str(place)} for place in range(12)]
    damaged = ADDER | {
        "number": 13,
        "archive": {"ArrayBuffer": ADDER["archive"]["ArrayBuffer"][:400]},
    }
    with Visitor(browser, host.url) as visitor:
        page = open_after(visitor, host, {"": [*copies, damaged]})
        press(page, "Start training")
        expect(page.locator("#train-problem")).to_contain_text("12 runs. Remove 2 to start")
        expect(badges(page)).to_have_count(13)
        page.locator("#train-run-13").click()
        expect(page.locator("#train-progress")).to_contain_text("copy of it is damaged")


def test_a_refused_storage_is_told_and_a_model_can_still_be_taken_home(browser, host):
    with Visitor(browser, host.url) as visitor:
        refuse = "() => { throw new DOMException('Denied', 'SecurityError') }"
        visitor.context.add_init_script(f"indexedDB.open = {refuse}")
        page = visitor.open(f"{host.url}{PATH}#{ENDLESS}")
        expect(page.get_by_text("doesn't let the page keep your runs")).to_be_visible()
        train(page, 1, "training")
        stop(page, 1)
        assert "my-model-1/weights.safetensors" in files_of(page, 1)
        with page.expect_event("dialog") as asked:
            page.close(run_before_unload=True)
        assert asked.value.type == "beforeunload"
        asked.value.dismiss()


def test_back_to_a_page_that_the_browser_kept_shows_the_runs_since(firefox, host):  # noqa: F811
    """Playwright has to switch the back/forward cache off."""
    showing = firefox.showing
    firefox.get(f"{host.url}{PATH}#train")
    showing("#offline [data-saved=some]")
    firefox.execute_script("window.isTheSamePage = true")
    firefox.get(f"{host.url}{PATH}?later#{ENDLESS}")
    showing("#train-start").click()
    showing("#train-progress [data-state=training]")
    showing("#train-stop:enabled").click()
    showing("#train-download", "my-model-1.zip")
    firefox.back()
    assert firefox.execute_script("return window.isTheSamePage")
    showing("#train-download", "my-model-1.zip")
