"""ZIP and tar."""

import tarfile
import zipfile

import pyzipper
from fixture import Fixture
from plain import codec_of

UTF8_NAME = 0x800
AES = 99
APPLE_DOUBLE = bytes.fromhex("00051607")


def refuses(packed: zipfile.ZipFile, name: str, password: bytes | None) -> bool:
    try:
        packed.read(name, password)
    except RuntimeError:
        return True
    return False


def listed(contents: dict[str, bytes]) -> list[dict]:
    return [{"path": path, "text": content.decode()} for path, content in contents.items()]


def zip_file(fixture: Fixture) -> dict:
    charset = fixture.item["expect"].get("nameCharset")
    with zipfile.ZipFile(fixture.path, metadata_encoding=charset and codec_of(charset)) as packed:
        entries = packed.infolist()
    undeclared = any(not each.flag_bits & UTF8_NAME and not each.filename.isascii() for each in entries)
    aes = all(each.compress_type == AES for each in entries)
    password = cipher = None
    with (pyzipper.AESZipFile if aes else zipfile.ZipFile)(fixture.path) as packed:
        names = packed.namelist()
        if all(refuses(packed, name, key) for name in names for key in (None, b"falsch")):
            password = fixture.password
            packed.setpassword(password.encode())
        if aes:
            cipher = f"aes-{64 + 64 * packed.infolist()[0].wz_aes_strength}"
        contents = {each.filename: packed.read(name) for each, name in zip(entries, names, strict=True)}
    metadata = [path for path, content in contents.items() if content.startswith(APPLE_DOUBLE)]
    return {
        "container": "zip",
        "members": listed({path: content for path, content in contents.items() if path not in metadata}),
        "nameCharset": charset if undeclared else None,
        "metadata": metadata or None,
        "cipher": cipher,
        "password": password,
    }


def tarball(fixture: Fixture) -> dict:
    with tarfile.open(fixture.path, "r:gz") as packed:
        contents = {each.name: packed.extractfile(each).read() for each in packed}
    return {"container": "tar.gz", "members": listed(contents)}


def archive(fixture: Fixture) -> dict:
    return {"type": "archive", **(zip_file if zipfile.is_zipfile(fixture.path) else tarball)(fixture)}
