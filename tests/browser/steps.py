"""What a visitor does."""

HOSTILE = '<img src=x onerror="throw 1"> **b** $x$ ${1+1} {{2}} </script>'


def press(page, name):
    page.get_by_role("button", name=name).locator("visible=true").first.click()


def upload(page, control, name, content):
    file = {"name": name, "mimeType": "application/octet-stream", "buffer": content}
    page.locator(f"#{control} input[type=file]").set_input_files(file)


def download(page, control):
    with page.expect_download(timeout=60_000) as started:
        page.locator(f"#{control} a").click()
    return started.value


def settle(page):
    """Wait until no view is being worked on."""
    page.wait_for_function("!document.querySelector('[aria-busy=true]')", timeout=60_000)
