"""The types behind the `mcptest` and `mcptest_item` fixtures, for annotating tests."""

from ._account import Account, Change, Report
from ._connection import Connection
from ._errors import McptestError
from ._manifest import Item, Manifest

__all__ = ["Account", "Change", "Connection", "Item", "Manifest", "McptestError", "Report"]
