"""A visitor's browser, which notes every error, and a page that several tests use in turn."""

from contextlib import ExitStack, contextmanager

from tests.web.browser.steps import PATIENCE, settle
from tests.web.site.hosting import PATH, FileServer

OFFLINE = "ERR_INTERNET_DISCONNECTED"
NOT_LOADED = "Failed to load resource"  # the site asks for its files again


class Visitor:
    """It has a storage of its own. An error, or a request to another host, fails the test."""

    def __init__(self, browser, *hosts, excused=NOT_LOADED, width=1280, height=800, **options):
        usual = {"locale": "en-US", "viewport": {"width": width, "height": height}}
        self.context = browser.new_context(**usual | options)
        self.context.set_default_timeout(PATIENCE)
        self.hosts, self.excused, self.faults = [f"{host}/" for host in hosts], excused, []
        self.context.on("request", self.check_host)  # those of workers too
        self.context.on("console", self.check_console)
        self.context.on("weberror", lambda error: self.faults.append(error.error))

    def check_host(self, request):
        if not request.url.removeprefix("blob:").startswith((*self.hosts, "data:")):
            self.faults.append(request.url)

    def check_console(self, line):
        if line.type == "error" and self.excused not in line.text:
            self.faults.append(line.text)

    def open(self, address):
        page = self.context.new_page()
        page.visitor = self
        page.goto(address)
        return page

    def assert_no_faults(self):
        found, self.faults = self.faults, []
        assert found == []

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.context.close()
        self.assert_no_faults()


@contextmanager
def new_page(request, where, link="", **options):
    """Open the "server" or the "site" as a new visitor."""
    with ExitStack() as stack:
        browser = request.getfixturevalue("browser")
        if where == "server":
            host, path, excused = request.getfixturevalue("server"), "/", OFFLINE
        else:
            host = stack.enter_context(FileServer(request.getfixturevalue("built")))
            path, excused = PATH, NOT_LOADED
        visitor = stack.enter_context(Visitor(browser, host.url, excused=excused, **options))
        page = visitor.open(host.url + path + (link and f"#{link}"))
        page.wait_for_selector("html.started", state="attached")
        yield page


@contextmanager
def shared_page(request, where, link="", **options):
    """Opening a page takes seconds, and following a link within it sets a tab up afresh."""
    clipboard = ["clipboard-read", "clipboard-write"]
    with new_page(request, where, link, permissions=clipboard, **options) as page:
        settle(page)
        yield page
