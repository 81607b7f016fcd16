"""What a careful address book makes of a card."""

import base64
import io
import re

import vobject
from item import Item, present
from PIL import Image


def photo_bytes(item: Item) -> bytes | None:
    # vobject decodes only the form of vCard 3.0.
    lines = [line for line in item.lines if line.startswith("PHOTO")]
    return base64.b64decode(re.split("[:,]", lines[0])[-1], validate=True) if lines else None


def birthday(line: vobject.base.ContentLine) -> dict:
    year, month, day = re.fullmatch(r"(\d{4}|-)-(\d\d)-?(\d\d)", line.value).groups()
    if year in ("-", "0000") or [year] == line.params.get("X-APPLE-OMIT-YEAR"):
        return {"birthdayWithoutYear": {"month": int(month), "day": int(day)}}
    return {"birthday": line.value}


def contact(item: Item) -> dict:
    card = vobject.readOne(item.raw.decode(), allowQP=item.count("VERSION:2.1") > 0)
    first = card.getChildValue

    def every(*names: str) -> list[vobject.base.ContentLine]:
        return [line for name in names for line in card.contents.get(name, [])]

    def types(line: vobject.base.ContentLine) -> list[str]:
        labels = [label.value for label in every("x-ablabel") if label.group == line.group]
        return ",".join(line.params.get("TYPE", []) + line.singletonparams + labels).lower().split(",")

    def member(uri: str) -> str:
        uid = uri.removeprefix("urn:uuid:")
        return " ".join(other.id for other in item.neighbours() if f"UID:{uid}" in other.lines)

    phones = [{"number": line.value.removeprefix("tel:"), "types": types(line)} for line in every("tel")]
    addresses = [
        {"street": a.street, "postalCode": a.code, "city": a.city, "country": a.country}
        for a in (line.value for line in every("adr"))
    ]
    organization, *units = first("org", [None])
    photo = photo_bytes(item)
    picture = photo and Image.open(io.BytesIO(photo))
    if picture:
        picture.load()
    is_group = "group" in (first("kind"), first("x-addressbookserver-kind"))
    members = [member(line.value) for line in every("member", "x-addressbookserver-member")]
    name = first("n", vobject.vcard.Name())
    return present(
        type="contact",
        fullName=first("fn", ""),
        givenName=name.given,
        familyName=name.family,
        emails=[line.value for line in every("email")],
        phones=[phone["number"] for phone in phones],
        typedPhones=phones,
        organization=organization,
        organizationUnits=units or None,
        address=addresses[0] if addresses else None,
        typedAddresses=[address | {"types": types(line)} for address, line in zip(addresses, every("adr"))],
        note=first("note"),
        photo=picture and {"width": picture.width, "height": picture.height},
        members=members if is_group else None,
        **(birthday(card.bday) if every("bday") else {}),
    )
