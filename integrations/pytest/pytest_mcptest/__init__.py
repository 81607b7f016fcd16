"""The types behind the `mcptest` and `mcptest_item` fixtures, for annotating tests, and `open_account`."""

from ._account import Account, Change, Report
from ._connection import Connection
from ._errors import McptestError, McptestWarning
from ._faults import Fault, LoggedRequest, RequestLog
from ._fields import Generated
from ._items import Person
from ._manifest import Item, Manifest
from ._proof import Planted
from ._run import open_account
from ._values import FieldChange, Invitation, ItemChange, Response, SentMail, Shared, StoredItem

__all__ = [
    "Account",
    "Change",
    "Connection",
    "Fault",
    "FieldChange",
    "Generated",
    "Invitation",
    "Item",
    "ItemChange",
    "LoggedRequest",
    "Manifest",
    "McptestError",
    "McptestWarning",
    "Person",
    "Planted",
    "Report",
    "RequestLog",
    "Response",
    "SentMail",
    "Shared",
    "StoredItem",
    "open_account",
]
