"""Prints what Python reads in each of the base64 files on standard input."""

import ast
import base64
import json
import sys


def aliases(source):
    for statement in ast.parse(source).body:
        targets = getattr(statement, "targets", [getattr(statement, "target", None)])
        if any(getattr(target, "id", None) == "USER_ALIASES" for target in targets):
            return list(ast.literal_eval(statement.value).items())
    return None


read = {"json": json.loads, "aliases": aliases}[sys.argv[1]]
json.dump([read(base64.b64decode(file)) for file in json.load(sys.stdin)], sys.stdout)
