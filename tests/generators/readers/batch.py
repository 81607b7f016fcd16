"""Runs readers over the manifest that the command line names."""

import json
import sys
import traceback
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from fixture import Fixture, Programs


def without_none(found: dict) -> dict:
    return {key: value for key, value in found.items() if value is not None}


def read_all(readers: dict[str, Callable[[Fixture], dict]]) -> None:
    manifest, programs = Path(sys.argv[1]), Programs(*sys.argv[2:])
    items = json.loads(manifest.read_text(encoding="utf-8"))["items"]
    files = {item["id"]: item["sha256"] for item in items if item["kind"] == "file"}

    def read(item: dict) -> tuple[str, object]:
        try:
            reader = readers[item["expect"]["type"]]
            found = reader(Fixture(item, manifest.parent, files, programs))
        except Exception:  # noqa: BLE001 - one unreadable file fails only its own test
            found = {"error": traceback.format_exc()}
        return item["id"], without_none(found)

    with ThreadPoolExecutor(2) as pool:
        json.dump(dict(pool.map(read, items)), sys.stdout)
