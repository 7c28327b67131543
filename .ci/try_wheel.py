"""Uses the installed wheel: the demo, the command line, and the screen with its themes."""

import asyncio
import json
import os
import subprocess
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

from harness_cockpit.cockpit.app import CockpitApp
from harness_cockpit.cockpit.opening import open_backend


async def first_selection():
    app = CockpitApp(open_backend([Path("shop")]))
    async with app.run_test() as pilot, asyncio.timeout(30):
        while app.board_screen.panes.selected is None:
            await pilot.pause()
        return app.board_screen.panes.selected.key.id


subprocess.run(["cockpit", "demo", "--into", "shop"], check=True, stdout=subprocess.DEVNULL)
first = json.loads(subprocess.check_output(["cockpit", "status", "shop", "--json"]))["items"][0]
assert first["state"] == "needs-ruling", first
assert asyncio.run(first_selection()) == first["id"]
# Bent tests are found by parsers that come in wheels of their own.
own = {"CLAUDE_CONFIG_DIR": "shop/.demo/claude", "CODEX_HOME": "shop/.demo/codex"}
environment = os.environ | {name: str(Path(folder).resolve()) for name, folder in own.items()}
items = json.loads(subprocess.check_output(["cockpit", "status", "shop", "--json"], env=environment))["items"]
found = {finding["code"] for item in items if item["kind"] == "session" for finding in item["findings"]}
assert found == {"test-failed", "test-weakened"}, found
with subprocess.Popen(["cockpit", "serve", "shop", "--port", "0"], stdout=subprocess.PIPE, text=True) as server:
    try:
        link, direct = server.stdout.readline().strip(), build_opener(ProxyHandler({}))
        for file in ("", "static/page.js", "static/page.css"):
            assert direct.open(link + file, timeout=30).read()
    finally:
        server.terminate()
print("The wheel works outside the checkout.")
