"""The fixtures, markers and hooks. pytest loads this module through its entry point."""

from collections.abc import Generator, Iterator

import pytest

from ._account import Account
from ._command import INI_OPTION
from ._errors import McptestError
from ._manifest import Item
from ._run import Run

_RUN = pytest.StashKey[Run]()
_FILTERS = ("kind", "id", "type", "path", "preset")


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addini(INI_OPTION, "the mcptest command, where the plugin does not find it", type="args")


def pytest_configure(config: pytest.Config) -> None:
    for marker in (
        "mcptest_read_only: the test writes nothing, and fails if it does.",
        f"mcptest_items({', '.join(_FILTERS)}): run the test for each matching item, as mcptest_item.",
    ):
        config.addinivalue_line("markers", marker)
    run = config.stash[_RUN] = Run(config)
    config.add_cleanup(run.close)
    config.pluginmanager.register(run.redactor)


@pytest.fixture
def mcptest(request: pytest.FixtureRequest) -> Iterator[Account]:
    """This worker's account, reset before the test. The MCPTEST_ variables are set for the test's length."""
    __tracebackhide__ = True
    read_only = request.node.get_closest_marker("mcptest_read_only") is not None
    with request.config.stash[_RUN].turn(read_only=read_only) as account:
        yield account


@pytest.fixture(autouse=True)
def _mcptest_watch(request: pytest.FixtureRequest) -> None:
    """A test that is marked read-only is held to it, even if it does not name the account."""
    __tracebackhide__ = True
    if request.node.get_closest_marker("mcptest_read_only") and "mcptest" not in request.fixturenames:
        request.getfixturevalue("mcptest")


@pytest.fixture
def mcptest_item() -> Item:
    """Each manifest item that the test's mcptest_items marker selects."""
    # The marker's parameters take the place of this fixture.
    pytest.fail("mcptest_item needs the marker @pytest.mark.mcptest_items(...) on the test.", pytrace=False)


def pytest_generate_tests(metafunc: pytest.Metafunc) -> None:
    marker = metafunc.definition.get_closest_marker("mcptest_items")
    if marker is None:
        return
    try:
        if marker.args or not set(marker.kwargs) <= set(_FILTERS):
            hint = f"Give any of {', '.join(_FILTERS)} by name."
            raise McptestError("usage", "mcptest_items was given a filter that it does not know.", hint)
        items = metafunc.config.stash[_RUN].manifest().select(**marker.kwargs)
    except McptestError as error:
        raise pytest.Collector.CollectError(f"{metafunc.definition.name}: {error}") from None
    metafunc.parametrize("mcptest_item", items, ids=[item.id for item in items])


@pytest.hookimpl(wrapper=True)
def pytest_fixture_setup(request: pytest.FixtureRequest) -> Generator[None, object, object]:
    """One fixture may start a connector, and the next write through it."""
    __tracebackhide__ = True
    value = yield
    request.config.stash[_RUN].prove_connectors()
    return value


@pytest.hookimpl(wrapper=True)
def pytest_runtest_setup(item: pytest.Item) -> Generator[None, None, None]:
    __tracebackhide__ = True
    run = item.config.stash[_RUN]
    run.is_setting_up = True
    try:
        yield
    finally:
        run.is_setting_up = False
    run.require_awaited()
    run.prove_connectors()


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item: pytest.Item) -> Generator[None, None, None]:
    """The end of the turn would tell as well, but by then the test has been reported as passed."""
    __tracebackhide__ = True
    yield
    run = item.config.stash[_RUN]
    run.require_awaited()
    run.require_unwritten()


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_runtest_makereport(item: pytest.Item) -> Generator[None, pytest.TestReport, pytest.TestReport]:
    report = yield
    redactor = item.config.stash[_RUN].redactor
    report.longrepr = redactor.redact(report.longrepr)
    report.sections = redactor.redact(report.sections)
    report.user_properties = redactor.redact(report.user_properties)
    if hasattr(report, "wasxfail"):
        report.wasxfail = redactor.redact(report.wasxfail)
    return report
