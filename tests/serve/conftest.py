import os
import shutil

import pytest
import pytest_asyncio

from support.serving import Served, close_pages


@pytest.fixture
def serve(tmp_path):
    started = []

    def start(*arguments):
        started.append(Served(arguments, tmp_path / f"server-{len(started)}.log"))
        return started[-1]

    yield start
    for served in started:
        served.stop()


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def chromium(tmp_path_factory):
    from playwright.async_api import async_playwright

    program = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if program is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("there is no chromium on PATH")
    async with async_playwright() as playwright:
        # The browser's own background traffic must not leave the machine either.
        quiet = ["--disable-gpu", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost"]
        home = {"PATH": os.environ["PATH"], "HOME": str(tmp_path_factory.mktemp("chromium"))}
        launched = await playwright.chromium.launch(
            executable_path=program, args=[*quiet, "--no-proxy-server"], env=home
        )
        yield launched
        await launched.close()


@pytest_asyncio.fixture(loop_scope="module")
async def browser(chromium):
    """Each page has a profile of its own. A module that uses this needs `pytestmark = IN_ONE_BROWSER`."""
    yield chromium
    await close_pages(chromium)
