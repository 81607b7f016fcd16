"""What one pytest process keeps between its tests."""

import os
import warnings
from collections.abc import Container, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import Any, ClassVar

import pytest

from ._account import Account, load_manifest
from ._bridge import Bridge
from ._command import find_command
from ._errors import McptestError, McptestWarning
from ._manifest import Manifest
from ._proof import Prover
from ._secrets import Redactor
from ._wire import Wire, without_none


@dataclass
class _Turn:
    bridge: Bridge
    prover: Prover
    variables: frozenset[str]
    is_read_only: bool
    unproven: list[str]
    has_failed: bool = False


class Run:
    _active: ClassVar[list["Run"]] = []
    """pytester runs pytest within pytest."""

    def __init__(self, config: pytest.Config) -> None:
        self.redactor = Redactor()
        self.is_setting_up = False
        self._config = config
        self._bridge: Bridge | None = None
        self._manifest: Manifest | None = None
        self._warned: set[str] = set()
        self._turn: _Turn | None = None
        self._state: dict[str, Any] | None = None
        self._patch = pytest.MonkeyPatch()
        self._active.append(self)
        # For what a session fixture starts, which no turn has told its account.
        if worker := (variables := self._variables()).get("MCPTEST_WORKER"):
            project = variables.get("MCPTEST_CONFIG", config.rootpath)
            self._patch.setenv("MCPTEST_RUN_WORKER", f"{worker}:{project}")

    @classmethod
    def current(cls) -> "Run":
        __tracebackhide__ = True
        if not cls._active:
            raise McptestError("usage", "No pytest run is under way.", "Call this in a fixture or a test.")
        return cls._active[-1]

    def open_account(self, only: Sequence[str] | None) -> Account:
        __tracebackhide__ = True
        bridge = self.running_bridge()
        if self._turn is None or self._state is None:
            self._begin(bridge, scope="none", **without_none({"only": only}))
            bridge.call("end")
        assert self._state
        return Account(self.running_bridge, Prover(bridge), self._state)

    def manifest(self) -> Manifest:
        """For collection, so it needs no server and no account."""
        __tracebackhide__ = True
        if self._manifest is None:
            self._manifest = load_manifest(**self.running_bridge().call("generate")["manifest"])
        return self._manifest

    @contextmanager
    def turn(self, *, read_only: bool, items: list[str] | None, only: list[str] | None) -> Iterator[Account]:
        __tracebackhide__ = True
        bridge = self.running_bridge()
        terms = without_none({"readOnly": read_only, "items": items, "only": only})
        # The test's other fixtures may be the ones that start a connector.
        state = self._begin(bridge, scope="running", **terms)
        prover = Prover(bridge)
        try:
            account = Account(lambda: bridge, prover, state)
            self._turn = _Turn(bridge, prover, frozenset(state["variables"]), read_only, state["unproven"])
            with pytest.MonkeyPatch.context() as patch:
                for name, value in state["variables"].items():
                    patch.setenv(name, value)
                yield account
        finally:
            turn, self._turn = self._turn, None
            # A bridge that died unnoticed raises here: without its lease, the test's result proves nothing.
            if not bridge.is_closed:
                bridge.call("end", failed=bool(turn and turn.has_failed))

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

    def note_failure(self) -> None:
        if self._turn:
            self._turn.has_failed = True

    def what_changed(self) -> str | None:
        """For the report of a failed test. None where it had no turn, or has lost it."""
        if (turn := self._turn) and not turn.bridge.is_closed:
            with suppress(McptestError):
                return str(Wire(lambda: turn.bridge).call("whatChanged"))
        return None

    def close(self) -> None:
        self._active.remove(self)
        self._patch.undo()
        if self._bridge:
            self._bridge.close()

    def _begin(self, bridge: Bridge, **terms: object) -> dict[str, Any]:
        __tracebackhide__ = True
        state = self._state = bridge.call("begin", env=_environment(), **terms)
        self.redactor.learn(state["connection"]["user"], [secret["token"] for secret in state["secrets"]])
        return state

    def running_bridge(self) -> Bridge:
        __tracebackhide__ = True
        if self._bridge is None or not self._bridge.is_running:
            if self._bridge:
                self._bridge.close()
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


def open_account(*, only: Sequence[str] | None = None) -> Account:
    """This worker's account, for a fixture that outlives a test.

    Outside a test it is made or reset first, in all backends or `only` in those.
    """
    __tracebackhide__ = True
    return Run.current().open_account([only] if isinstance(only, str) else only)


def _environment(leaving_out: Container[str] = ()) -> dict[str, str]:
    return {name: value for name, value in os.environ.items() if name not in leaving_out}
