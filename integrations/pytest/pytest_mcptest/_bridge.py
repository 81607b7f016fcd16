"""The Node process behind the plugin, `mcptest bridge`, which answers one JSON line with another."""

import json
import os
import selectors
import shlex
import subprocess
import sys
import threading
import uuid
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from ._command import INI_OPTION, VARIABLE
from ._errors import McptestError
from ._secrets import mark_secrets

_FORMAT = 1
_GRACE_SECONDS = 10
_LAST_WORDS_BYTES = 2000


class Bridge:
    def __init__(
        self, command: Sequence[str], folder: Path, variables: Mapping[str, str], warn: Callable[[str], None]
    ) -> None:
        __tracebackhide__ = True
        self._warn = warn
        self._name = shlex.join([*command, "bridge"])
        self._last_words = b""
        self.is_closed = False
        self._is_behind = False
        self._one_at_a_time = threading.Lock()
        try:
            process = subprocess.Popen(
                [*command, "bridge"],
                cwd=folder,
                env={**os.environ, **variables},
                bufsize=0,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                # Ctrl-C must not end the turn under a test that is still cleaning up, or is in a debugger.
                start_new_session=True,
            )
        except OSError as error:
            message = f"`{self._name}` cannot be run: {error.strerror}."
            raise McptestError("program", message, f"Check {INI_OPTION} and {VARIABLE}.") from None
        assert process.stdin and process.stdout and process.stderr
        self._process = process
        self._requests, self._answers, self._log = process.stdin, process.stdout, process.stderr

    @property
    def is_running(self) -> bool:
        return self._process.poll() is None

    def call(self, method: str, **params: object) -> dict[str, Any]:
        __tracebackhide__ = True
        try:
            with self._one_at_a_time:
                answer = self._exchange({"method": method, "params": params})
        except BaseException as cause:
            # A test that times out in a call on items keeps its turn, so its report can show what it changed.
            self._is_behind = method == "items" and not isinstance(cause, KeyboardInterrupt | McptestError)
            # Any other call may be waiting for a turn, and has to give that up.
            if not self._is_behind:
                self.close()
            raise
        for warning in answer["warnings"]:
            self._warn(warning)
        if error := answer.get("error"):
            raise McptestError(error["code"], error["message"], error["hint"])
        result: dict[str, Any] = answer["result"]
        return result

    def close(self) -> None:
        """The end of its input makes the bridge give up what it is doing, and its turn."""
        self.is_closed = True
        for pipe in (self._requests, self._answers, self._log):
            pipe.close()
        try:
            self._process.wait(_GRACE_SECONDS)
        except subprocess.TimeoutExpired:
            self._process.kill()
            self._process.wait()

    def _exchange(self, request: dict[str, Any]) -> dict[str, Any]:
        __tracebackhide__ = True
        if self.is_closed:
            raise self._ended()
        if self._is_behind:
            self._catch_up()
        self._send(json.dumps(request))
        with suppress(ValueError):
            answer = json.loads(self._read_line(), object_hook=mark_secrets)
            if isinstance(answer, dict) and answer.get("format") == _FORMAT and "warnings" in answer:
                return answer
        raise McptestError(
            "program",
            f"`{self._name}` gave an answer that this plugin cannot read.",
            "Install the plugin from the same release as mcptest. A wrapper must print nothing to stdout.",
        )

    def _catch_up(self) -> None:
        """Skips the answer to a call that was interrupted, which may also have left half a request."""
        __tracebackhide__ = True
        mark = uuid.uuid4().hex
        self._send("\n" + json.dumps({"method": "echo", "params": {"id": mark}}))
        while mark.encode() not in self._read_line():
            pass
        self._is_behind = False

    def _send(self, line: str) -> None:
        # If it has gone, reading says so and gives its reason.
        with suppress(BrokenPipeError):
            unsent = memoryview(line.encode() + b"\n")
            while unsent:
                unsent = unsent[os.write(self._requests.fileno(), unsent) :]

    def _read_line(self) -> bytes:
        """Meanwhile it passes progress on to stderr, where pytest captures it for the test."""
        __tracebackhide__ = True
        line = bytearray()
        self._last_words = b""
        with selectors.DefaultSelector() as selector:
            selector.register(self._answers, selectors.EVENT_READ)
            selector.register(self._log, selectors.EVENT_READ)
            while not line.endswith(b"\n"):
                if not selector.get_map():
                    raise self._ended()
                for ready, _ in selector.select():
                    if not (chunk := os.read(ready.fd, 65536)):
                        selector.unregister(ready.fd)
                    elif ready.fileobj is self._answers:
                        line += chunk
                    else:
                        self._last_words = (self._last_words + chunk)[-_LAST_WORDS_BYTES:]
                        sys.stderr.write(chunk.decode(errors="replace"))
        return bytes(line)

    def _ended(self) -> McptestError:
        self.close()
        status = self._process.returncode
        how = f"by signal {-status}" if status < 0 else f"with exit code {status}"
        message = f"`{self._name}` has ended {how}.\n{self._last_words.decode(errors='replace')}".strip()
        hint = "The next test starts another. If that ends too, check that `mcptest status` works."
        return McptestError("program", message, hint)
