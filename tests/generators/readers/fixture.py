"""What every reader is handed."""

import hashlib
import io
import os
import subprocess
from dataclasses import dataclass
from pathlib import Path

from PIL import Image


def run(*command: object, stdin: bytes = b"") -> bytes:
    # Tesseract's threads only get in each other's way on a small machine.
    environment = {**os.environ, "OMP_THREAD_LIMIT": "1"}
    arguments = [str(argument) for argument in command]
    return subprocess.run(arguments, input=stdin, env=environment, capture_output=True, check=True).stdout


@dataclass
class Programs:
    tesseract: str
    ffprobe: str
    ffmpeg: str

    def ocr(self, image: Image.Image, *options: str) -> list[str]:
        if not self.tesseract:
            return []
        png = io.BytesIO()
        image.convert("L").save(png, "PNG")
        command = [self.tesseract, "-", "-", "-l", "deu+eng", *options]
        text = run(*command, stdin=png.getvalue()).decode()
        return [line for line in text.splitlines() if line.strip()]


@dataclass
class Fixture:
    item: dict
    output: Path
    checksums: dict[str, str]
    programs: Programs

    @property
    def path(self) -> Path:
        return self.output / self.item["file"]

    @property
    def text(self) -> str:
        return self.path.read_bytes().decode("utf-8")

    @property
    def password(self) -> str | None:
        return self.item["expect"].get("password")

    def attachment(self, name: str, media_type: str, content: bytes) -> dict:
        checksum = hashlib.sha256(content).hexdigest()
        ids = [key for key, value in self.checksums.items() if value == checksum]
        return {"name": name, "mediaType": media_type, "sameAs": " ".join(ids)}
