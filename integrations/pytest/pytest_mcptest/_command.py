"""Finds the mcptest command."""

import json
import os
import shlex
import shutil
from collections.abc import Iterator
from importlib import metadata
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest

from ._errors import McptestError

INI_OPTION = "mcptest_command"
VARIABLE = "MCPTEST_COMMAND"


def find_command(config: pytest.Config) -> list[str]:
    """A relative path in it counts from the rootdir, where the command is run."""
    __tracebackhide__ = True
    if named := config.getini(INI_OPTION) or shlex.split(os.environ.get(VARIABLE, "")):
        return list(named)
    for candidate in _candidates(config.rootpath):
        if found := shutil.which(candidate):
            return [os.path.abspath(found)]
    raise McptestError(
        "program",
        f"The mcptest command is not in a node_modules/.bin at or above {config.rootpath}, "
        "nor in the package that this plugin was installed from, nor on PATH.",
        f"Install mcptest with npm, or name the command in the ini option {INI_OPTION} or in {VARIABLE}.",
    )


def _candidates(root: Path) -> Iterator[str]:
    for folder in (root, *root.parents):
        yield str(folder / "node_modules/.bin/mcptest")
    if beside_source := _beside_source():
        yield str(beside_source)
    yield "mcptest"


def _beside_source() -> Path | None:
    """pip records the folder it installed from, which is integrations/pytest in the npm package."""
    try:
        origin = json.loads(metadata.distribution("pytest-mcptest").read_text("direct_url.json") or "{}")
        url = urlsplit(origin["url"])
        package = Path(unquote(url.path)).parents[1]
        program: str = json.loads((package / "package.json").read_bytes())["bin"]["mcptest"]
    except (metadata.PackageNotFoundError, OSError, LookupError, TypeError, ValueError):
        return None
    return package / program if url.scheme == "file" else None
