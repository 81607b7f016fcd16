"""Pictures, audio and video."""

import json
from array import array
from datetime import datetime
from itertools import groupby, pairwise
from xml.etree import ElementTree

from fixture import Fixture, run
from PIL import ExifTags, Image, ImageOps

CAPTION_HEIGHT = 48
# One block of text. Otherwise tesseract turns a page by itself.
AS_IT_LIES = ("--psm", "6")
SAMPLE_RATE = 16_000
WINDOW = SAMPLE_RATE // 2


def svg(fixture: Fixture) -> dict:
    root = ElementTree.parse(fixture.path).getroot()
    return {
        "type": "image",
        "encoding": root.tag.removeprefix("{http://www.w3.org/2000/svg}"),
        "width": int(root.get("width")),
        "height": int(root.get("height")),
        "caption": root.findtext("{http://www.w3.org/2000/svg}text", ""),
    }


def exif(picture: Image.Image) -> dict | None:
    tags = picture.getexif()
    taken = tags.get_ifd(ExifTags.IFD.Exif).get(ExifTags.Base.DateTimeOriginal)
    if not taken:
        return None
    return {
        "artist": tags[ExifTags.Base.Artist],
        "taken": datetime.fromisoformat(taken.replace(":", "-", 2)).isoformat(),
    }


def image(fixture: Fixture) -> dict:
    if fixture.path.suffix == ".svg":
        return svg(fixture)
    with Image.open(fixture.path) as picture:
        upright = ImageOps.exif_transpose(picture)
        width, height = upright.size
        band = upright.crop((0, height - CAPTION_HEIGHT, width, height))
        orientation = picture.getexif().get(ExifTags.Base.Orientation, 1)
        is_text = "ocrText" in fixture.item["expect"]
        return {
            "type": "image",
            "encoding": picture.format.lower(),
            "width": width,
            "height": height,
            "caption": "" if is_text else " ".join(fixture.programs.ocr(band, "--psm", "7")),
            "ocrText": fixture.programs.ocr(upright, *AS_IT_LIES) if is_text else None,
            "orientation": orientation if orientation > 1 else None,
            "exif": exif(picture),
        }


def pitch(samples: array) -> int:
    """From the time between the first and the last upward zero crossing."""
    rises = [
        index + before / (before - after)
        for index, (before, after) in enumerate(pairwise(samples))
        if before < 0 <= after
    ]
    return round((len(rises) - 1) * SAMPLE_RATE / (rises[-1] - rises[0]))


def tones(fixture: Fixture) -> list[int]:
    decode = ["-f", "s16le", "-ac", 1, "-ar", SAMPLE_RATE, "-"]
    samples = array("h", run(fixture.programs.ffmpeg, "-i", fixture.path, *decode))
    # The middle of each half second, clear of the fades between tones.
    pitches = [
        pitch(samples[start + WINDOW // 4 : start + WINDOW * 3 // 4])
        for start in range(0, len(samples) - WINDOW * 3 // 4, WINDOW)
    ]
    return [tone for tone, _ in groupby(pitches)]


def recording(fixture: Fixture) -> dict:
    options = ["-of", "json", "-show_format", "-show_streams", "-count_frames"]
    probe = json.loads(run(fixture.programs.ffprobe, *options, fixture.path))
    streams = {stream["codec_type"]: stream for stream in probe["streams"]}
    audio = streams["audio"]
    # Ogg keeps its tags with the stream.
    tags = {**audio.get("tags", {}), **probe["format"].get("tags", {})}
    found = {
        "type": "audio",
        "seconds": float(probe["format"]["duration"]),
        "audioCodec": audio["codec_name"],
        "sampleRate": int(audio["sample_rate"]),
        "channels": audio["channels"],
        "tones": tones(fixture),
        "tags": {"title": tags.get("title", ""), "artist": tags.get("artist", "")},
    }
    if video := streams.get("video"):
        found |= {
            "type": "video",
            "videoCodec": video["codec_name"],
            "width": video["width"],
            "height": video["height"],
            "frames": int(video["nb_read_frames"]),
        }
    return found
