class McptestError(Exception):
    """`message` names the thing and the cause, and `hint` the next step. `code` is as in `--json`."""

    __module__ = "pytest_mcptest"

    def __init__(self, code: str, message: str, hint: str) -> None:
        super().__init__(code, message, hint)
        self.code = code
        self.message = message
        self.hint = hint

    def __str__(self) -> str:
        return f"{self.message}\n{self.hint}"


class McptestWarning(UserWarning):
    """Something to know although the tests go on."""

    __module__ = "pytest_mcptest"
