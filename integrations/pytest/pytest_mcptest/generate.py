"""The generators of `mcptest/generate`, in snake case: `from pytest_mcptest.generate import pdf`."""

from collections.abc import Callable

from ._fields import Generated
from ._run import Run
from ._wire import Wire, camel, camel_keys


def __getattr__(name: str) -> Callable[..., Generated]:
    if name.startswith("_"):
        raise AttributeError(name)

    def generator(*given: object, **fields: object) -> Generated:
        __tracebackhide__ = True
        if fields:
            given = (camel_keys(fields) | ({"text": given[0]} if given else {}),)
        made = Wire(Run.current().running_bridge).call("generate", camel(name), *given)
        return Generated(made["bytes"], made["expect"], made["mediaType"])

    return generator
