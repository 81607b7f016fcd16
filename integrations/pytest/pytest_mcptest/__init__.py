"""The types behind the `mcptest` and `mcptest_item` fixtures, for annotating tests."""

from ._account import Account, Change, Report
from ._connection import Connection
from ._errors import McptestError, McptestWarning
from ._manifest import Item, Manifest
from ._proof import Planted

__all__ = [
    "Account",
    "Change",
    "Connection",
    "Item",
    "Manifest",
    "McptestError",
    "McptestWarning",
    "Planted",
    "Report",
]
