"""What one pytest process keeps between its tests."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

import pytest

from ._account import Account, load_manifest
from ._bridge import Bridge
from ._command import find_command
from ._manifest import Manifest
from ._secrets import Redactor


class Run:
    def __init__(self, config: pytest.Config) -> None:
        self.redactor = Redactor()
        self._config = config
        self._bridge: Bridge | None = None
        self._manifest: Manifest | None = None

    def manifest(self) -> Manifest:
        """For collection, so it needs no server and no account."""
        __tracebackhide__ = True
        if self._manifest is None:
            self._manifest = load_manifest(**self._running_bridge().call("generate")["manifest"])
        return self._manifest

    @contextmanager
    def turn(self, *, read_only: bool) -> Iterator[Account]:
        __tracebackhide__ = True
        bridge = self._running_bridge()
        state = bridge.call("begin", readOnly=read_only)
        try:
            account = Account(bridge, state)
            self.redactor.learn(account.user, state["variables"])
            with pytest.MonkeyPatch.context() as patch:
                for name, value in state["variables"].items():
                    patch.setenv(name, value)
                yield account
        finally:
            # A bridge that died unnoticed raises here: without its lease, the test's result proves nothing.
            if not bridge.is_closed:
                bridge.call("end")

    def close(self) -> None:
        if self._bridge:
            self._bridge.close()

    def _running_bridge(self) -> Bridge:
        __tracebackhide__ = True
        if self._bridge is None or not self._bridge.is_running:
            self.close()
            self._bridge = Bridge(find_command(self._config), self._config.rootpath, self._variables())
        return self._bridge

    def _variables(self) -> dict[str, str]:
        variables = {}
        if named := os.environ.get("MCPTEST_CONFIG"):
            variables["MCPTEST_CONFIG"] = str(self._config.invocation_params.dir / named)
        # xdist names its workers gw0, gw1 and so on.
        xdist = getattr(self._config, "workerinput", None)
        if xdist and xdist["workercount"] > 1:
            variables["MCPTEST_WORKER"] = str(int(xdist["workerid"].removeprefix("gw")) + 1)
        return variables
