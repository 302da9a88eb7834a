"""An app of the tests' own, on a free port, with a library of its own."""

import json
import threading
import time
from http.client import HTTPConnection
from queue import Queue
from urllib.parse import urlsplit

import pytest

import aspogamo
from tests.browsers import PATIENCE_S


class Served:
    def __init__(self, start, library):
        self.library, ready = library, Queue()
        self.thread = threading.Thread(target=start, kwargs={"library": library, "on_ready": ready.put}, daemon=True)
        self.thread.start()
        self.address = ready.get(timeout=PATIENCE_S)
        self.url = urlsplit(self.address)

    def ask(self, method, path, body=None, **headers):
        """The response, with its `content`. A path that starts with a slash does not get the token."""
        own = {"Host": self.url.netloc, "Origin": f"http://{self.url.netloc}", "Content-Type": "application/json"}
        sent = {name: value for name, value in (own | headers).items() if value is not None}
        connection = HTTPConnection(self.url.hostname, self.url.port, timeout=PATIENCE_S)
        connection.request(method, path if path.startswith("/") else self.url.path + path, body, sent)
        response = connection.getresponse()
        response.content = response.read()
        connection.close()
        return response

    def get(self, path):
        return json.loads(self.ask("GET", f"api/{path}").content)

    def post(self, path, **body):
        return json.loads(self.ask("POST", f"api/{path}", json.dumps(body)).content)

    def until(self, path, is_so):
        deadline = time.monotonic() + PATIENCE_S
        while not is_so(answer := self.get(path)):
            assert time.monotonic() < deadline, answer
            time.sleep(0.1)
        return answer

    def quit(self):
        if self.thread.is_alive():
            self.post("quit")
        self.thread.join(PATIENCE_S)
        assert not self.thread.is_alive()


@pytest.fixture
def serve(tmp_path):
    started = []

    def start(function=aspogamo.open_app):
        started.append(Served(function, tmp_path / "library"))
        return started[-1]

    yield start
    for served in started:
        served.quit()
