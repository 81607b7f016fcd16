"""What one pytest process keeps between its tests."""

import os
import warnings
from collections.abc import Container, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import pytest

from ._account import Account, load_manifest
from ._bridge import Bridge
from ._command import find_command
from ._errors import McptestWarning
from ._manifest import Manifest
from ._proof import Prover
from ._secrets import Redactor


@dataclass
class _Turn:
    bridge: Bridge
    prover: Prover
    variables: frozenset[str]
    is_read_only: bool
    unproven: list[str]


class Run:
    def __init__(self, config: pytest.Config) -> None:
        self.redactor = Redactor()
        self.is_setting_up = False
        self._config = config
        self._bridge: Bridge | None = None
        self._manifest: Manifest | None = None
        self._warned: set[str] = set()
        self._turn: _Turn | None = None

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
        # The test's other fixtures may be the ones that start a connector.
        state = bridge.call("begin", readOnly=read_only, scope="running", env=_environment())
        prover = Prover(bridge)
        try:
            account = Account(bridge, prover, state)
            self.redactor.learn(account.user, [secret["token"] for secret in state["secrets"]])
            self._turn = _Turn(bridge, prover, frozenset(state["variables"]), read_only, state["unproven"])
            with pytest.MonkeyPatch.context() as patch:
                for name, value in state["variables"].items():
                    patch.setenv(name, value)
                yield account
        finally:
            self._turn = None
            # A bridge that died unnoticed raises here: without its lease, the test's result proves nothing.
            if not bridge.is_closed:
                bridge.call("end")

    def prove_connectors(self) -> None:
        """Those that were not running when the turn began. They may wait until the last fixture is set up."""
        __tracebackhide__ = True
        if (turn := self._turn) and turn.unproven:
            scope = "running" if self.is_setting_up else "all"
            answer = turn.bridge.call("proveConnectors", scope=scope, env=_environment(turn.variables))
            turn.unproven = answer["unproven"]

    def require_awaited(self) -> None:
        __tracebackhide__ = True
        if self._turn:
            self._turn.prover.require_awaited()

    def require_unwritten(self) -> None:
        __tracebackhide__ = True
        if (turn := self._turn) and turn.is_read_only and not turn.bridge.is_closed:
            turn.bridge.call("requireUnwritten")

    def close(self) -> None:
        if self._bridge:
            self._bridge.close()

    def _running_bridge(self) -> Bridge:
        __tracebackhide__ = True
        if self._bridge is None or not self._bridge.is_running:
            self.close()
            self._bridge = Bridge(
                find_command(self._config), self._config.rootpath, self._variables(), self._warn
            )
        return self._bridge

    def _warn(self, message: str) -> None:
        """Straight into the summary, since under `-W error` a warning would fail whichever test came first."""
        if message in self._warned:
            return
        self._warned.add(message)
        warning = warnings.WarningMessage(McptestWarning(message), McptestWarning, "mcptest", 0)
        self._config.hook.pytest_warning_recorded.call_historic(
            kwargs={"warning_message": warning, "when": "runtest", "nodeid": "mcptest", "location": None}
        )

    def _variables(self) -> dict[str, str]:
        variables = {}
        if named := os.environ.get("MCPTEST_CONFIG"):
            variables["MCPTEST_CONFIG"] = str(self._config.invocation_params.dir / named)
        # xdist names its workers gw0, gw1 and so on.
        xdist = getattr(self._config, "workerinput", None)
        if xdist and xdist["workercount"] > 1:
            variables["MCPTEST_WORKER"] = str(int(xdist["workerid"].removeprefix("gw")) + 1)
        return variables


def _environment(leaving_out: Container[str] = ()) -> dict[str, str]:
    return {name: value for name, value in os.environ.items() if name not in leaving_out}
