"""Drives headless Chromium and Firefox, on local files only."""

import io
import json
import os
import re
import select
import subprocess
import time
from base64 import b64decode
from contextlib import ExitStack

import pytest
from PIL import Image
from websockets.sync.client import connect

FLAGS = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--remote-debugging-pipe",
]
PATIENCE = 60
KEY_CODES = {"Tab": 9, "Enter": 13, "Escape": 27, " ": 32, "End": 35, "Home": 36}
KEY_CODES |= {"ArrowLeft": 37, "ArrowUp": 38, "ArrowRight": 39, "ArrowDown": 40}
WEBDRIVER_KEYS = {"Tab": "\ue004", "Enter": "\ue006", "Escape": "\ue00c", "End": "\ue010"}
WEBDRIVER_KEYS |= {"Home": "\ue011", "ArrowLeft": "\ue012", "ArrowUp": "\ue013"}
WEBDRIVER_KEYS |= {"ArrowRight": "\ue014", "ArrowDown": "\ue015"}


class Tab:
    """One tab. `problems` and `requests` are those of the page that is open."""

    def wait(self, condition):
        deadline = time.monotonic() + PATIENCE
        while not self.value(f"Boolean({condition})"):
            assert not self.problems
            assert time.monotonic() < deadline, f"never true: {condition}"
            time.sleep(0.02)

    def text(self, selector):
        return self.value(f"document.querySelector({json.dumps(selector)}).innerText")

    def box(self, selector):
        element = f"document.querySelector({json.dumps(selector)})"
        return self.value(f"{element}.getBoundingClientRect().toJSON()")

    def point(self, selector, across=0.5, down=0.5, click=False):
        box = self.box(selector)
        place = box["x"] + across * box["width"], box["y"] + down * box["height"]
        self.mouse("mouseMoved", *place, button="none")
        for kind in ("mousePressed", "mouseReleased") if click else ():
            self.mouse(kind, *place)


class Chromium(Tab):
    """Driven through its debugging pipe."""

    def __init__(self, program, profile):
        flags = [*FLAGS, f"--user-data-dir={profile}"]
        if os.geteuid() == 0:
            flags.append("--no-sandbox")
        # Chromium reads commands from descriptor 3 and answers on 4.
        launch = ["sh", "-c", 'exec "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1', "sh", program]
        self._process = subprocess.Popen(
            [*launch, *flags, "about:blank"], stdin=subprocess.PIPE, stdout=subprocess.PIPE
        )
        self._unread, self._calls, self._session = b"", 0, {}
        self.problems, self.requests = [], []
        target = self.call("Target.createTarget", url="about:blank")
        self._session = self.call("Target.attachToTarget", flatten=True, **target)
        for domain in ("Page", "Runtime", "Log", "Network"):
            self.call(f"{domain}.enable")

    def close(self):
        self._process.stdin.close()  # which tells it to leave
        try:
            self._process.wait(10)
        except subprocess.TimeoutExpired:
            self._process.kill()
        self._process.stdout.close()

    def call(self, method, **params):
        self._calls += 1
        message = {"id": self._calls, "method": method, "params": params, **self._session}
        self._process.stdin.write(json.dumps(message).encode() + b"\0")
        self._process.stdin.flush()
        while (answer := self._read()).get("id") != self._calls:
            self._note(answer.get("method"), answer.get("params"))
        assert "error" not in answer, answer
        return answer["result"]

    def _read(self):
        while b"\0" not in self._unread:
            assert select.select([self._process.stdout], [], [], PATIENCE)[0], "Chromium is silent"
            chunk = os.read(self._process.stdout.fileno(), 1 << 20)
            assert chunk, "Chromium has ended"
            self._unread += chunk
        message, _, self._unread = self._unread.partition(b"\0")
        return json.loads(message)

    def _note(self, event, details):
        if event in ("Runtime.exceptionThrown", "Runtime.consoleAPICalled", "Log.entryAdded"):
            if details.get("entry", {}).get("level") != "verbose":
                self.problems.append(details)
        elif event == "Network.requestWillBeSent":
            self.requests.append(details["request"]["url"])

    def open(self, path, width=1280, height=800, scripts=True):
        size = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
        self.call("Emulation.setDeviceMetricsOverride", **size)
        self.problems, self.requests = [], []
        self.value("window.stale = true")
        self.call("Emulation.setScriptExecutionDisabled", value=not scripts)
        self.call("Page.navigate", url=path.as_uri())
        self.wait("!window.stale && document.readyState == 'complete'")
        if scripts:
            self.wait("!document.getElementById('player') || document.body.dataset.ready")

    def value(self, expression):
        answer = self.call("Runtime.evaluate", expression=expression, returnByValue=True)
        assert "exceptionDetails" not in answer, answer
        return answer["result"].get("value")

    def press(self, *keys):
        for key in keys:
            fields = {"key": key, "windowsVirtualKeyCode": KEY_CODES.get(key, 0)}
            text = key if len(key) == 1 else "\r" * (key == "Enter")
            self.call("Input.dispatchKeyEvent", type="keyDown", text=text, **fields)
            self.call("Input.dispatchKeyEvent", type="keyUp", **fields)

    def mouse(self, kind, x, y, button="left"):
        self.call("Input.dispatchMouseEvent", type=kind, x=x, y=y, button=button, clickCount=1)

    def screenshot(self):
        return Image.open(io.BytesIO(b64decode(self.call("Page.captureScreenshot")["data"])))


class Firefox(Tab):
    """Driven by WebDriver BiDi, on a port of the loopback that it chooses."""

    def __init__(self, program, profile):
        log = profile / "log"
        flags = ["--headless", "--no-remote", "--profile", profile, "--remote-debugging-port", "0"]
        (profile / "user.js").write_text('user_pref("network.dns.disabled", true);')
        with log.open("wb") as file:
            environment = os.environ | {"HOME": str(profile)}
            self._process = subprocess.Popen(
                [program, *flags], stdout=file, stderr=file, env=environment
            )
        deadline = time.monotonic() + PATIENCE
        while not (address := re.search(r"ws://\S+(?=\n)", log.read_text())):
            assert time.monotonic() < deadline, "Firefox is silent"
            time.sleep(0.05)
        self._cleanup = ExitStack()
        self._socket = self._cleanup.enter_context(
            connect(f"{address[0]}/session", proxy=None, max_size=None)
        )
        self._calls, self.problems, self.requests = 0, [], []
        self.call("session.new", capabilities={})
        self._context = self.call("browsingContext.create", type="tab")["context"]
        events = ["log.entryAdded", "network.beforeRequestSent"]
        self.call("session.subscribe", events=events, contexts=[self._context])

    def close(self):
        self._cleanup.close()
        self._process.terminate()
        self._process.wait(PATIENCE)

    def call(self, method, **params):
        self._calls += 1
        self._socket.send(json.dumps({"id": self._calls, "method": method, "params": params}))
        while (answer := json.loads(self._socket.recv(PATIENCE))).get("id") != self._calls:
            if answer["method"] == "log.entryAdded":
                self.problems.append(answer["params"])
            elif not (url := answer["params"]["request"]["url"]).startswith("file:"):
                self.requests.append(url)
        assert "error" not in answer, answer
        return answer["result"]

    def open(self, path, width=1280, height=800, scripts=True):
        size = {"width": width, "height": height}
        self.call("browsingContext.setViewport", context=self._context, viewport=size)
        self.problems, self.requests = [], [path.as_uri()]
        if not scripts:
            pytest.skip("this driver cannot turn a tab's scripts off")
        self.call(
            "browsingContext.navigate", context=self._context, url=path.as_uri(), wait="complete"
        )
        self.wait("!document.getElementById('player') || document.body.dataset.ready")

    def value(self, expression):
        target = {"context": self._context}
        answer = self.call(
            "script.evaluate", expression=expression, target=target, awaitPromise=False
        )
        assert answer["type"] == "success", answer
        return _plain(answer["result"])

    def _act(self, kind, actions):
        source = {"type": kind, "id": kind, "actions": actions}
        self.call("input.performActions", context=self._context, actions=[source])

    def press(self, *keys):
        for key in keys:
            value = WEBDRIVER_KEYS.get(key, key)
            self._act("key", [{"type": kind, "value": value} for kind in ("keyDown", "keyUp")])

    def mouse(self, kind, x, y, button="left"):
        actions = [{"type": "pointerMove", "x": x, "y": y}]
        if press := {"mousePressed": "pointerDown", "mouseReleased": "pointerUp"}.get(kind):
            actions.append({"type": press, "button": 0})
        self._act("pointer", actions)

    def screenshot(self):
        data = self.call("browsingContext.captureScreenshot", context=self._context)["data"]
        return Image.open(io.BytesIO(b64decode(data)))


def _plain(remote):
    if remote["type"] == "array":
        return [_plain(item) for item in remote["value"]]
    if remote["type"] == "object":
        return {key: _plain(item) for key, item in remote["value"]}
    return remote.get("value")
