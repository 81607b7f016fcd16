"""The fixtures, markers and hooks. pytest loads this module through its entry point."""

from collections.abc import Generator, Iterator

import pytest

from ._account import Account
from ._command import INI_OPTION
from ._errors import McptestError
from ._manifest import Item
from ._run import Run

_RUN = pytest.StashKey[Run]()
_TURN_MARKERS = ("mcptest_read_only", "mcptest_with_items", "mcptest_only")
_FILTERS = ("kind", "id", "type", "path", "preset")


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addini(INI_OPTION, "the mcptest command, where the plugin does not find it", type="args")


def pytest_configure(config: pytest.Config) -> None:
    for marker in (
        "mcptest_read_only: the test writes nothing, and fails if it does.",
        "mcptest_with_items(*ids): the test starts from only these seeded items, or an empty account.",
        "mcptest_only(*backends): only these backends are reset, so the test passes while another is down.",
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
    items, only = (_names(request, marker) for marker in ("mcptest_with_items", "mcptest_only"))
    with request.config.stash[_RUN].turn(read_only=read_only, items=items, only=only) as account:
        yield account


def _names(request: pytest.FixtureRequest, marker: str) -> list[str] | None:
    """A marker's arguments, each a name or a list of them. None without the marker."""
    __tracebackhide__ = True
    if (mark := request.node.get_closest_marker(marker)) is None:
        return None
    given = [*mark.args, *mark.kwargs.values()]
    names = [name for group in given for name in (group if isinstance(group, list | tuple) else [group])]
    if not all(isinstance(name, str) for name in names):
        raise McptestError("usage", f"{marker} was given something that is no text.", "Give names in quotes.")
    return names


@pytest.fixture(autouse=True)
def _mcptest_watch(request: pytest.FixtureRequest) -> None:
    """A test is held to its markers, even if it does not name the account."""
    __tracebackhide__ = True
    if any(map(request.node.get_closest_marker, _TURN_MARKERS)) and "mcptest" not in request.fixturenames:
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
    run = item.config.stash[_RUN]
    if report.failed:
        run.note_failure()
    if report.failed and report.when == "call" and (changes := run.what_changed()):
        if hasattr(report.longrepr, "addsection"):
            report.longrepr.addsection("mcptest", changes)  # type: ignore[union-attr]
        else:
            report.sections.append(("mcptest", changes))
    redactor = run.redactor
    report.longrepr = redactor.redact(report.longrepr)
    report.sections = redactor.redact(report.sections)
    report.user_properties = redactor.redact(report.user_properties)
    if hasattr(report, "wasxfail"):
        report.wasxfail = redactor.redact(report.wasxfail)
    return report
