// The fields of pictures and sounds. Whether a text can be drawn is for the generators to say, which have the font.
import { z } from "zod";
import type { ImageContent } from "../content/image.js";
import { fields, oneOf } from "./check.js";
import { filled, line, name, prose, without } from "./text.js";
import { cameraTime } from "./times.js";

const pixels = z.int().min(1);
const orientation = z.literal([2, 3, 4, 5, 6, 7, 8]).optional();

export const chart = fields({
  name,
  labels: z.array(filled(name)).min(1),
  values: z.array(z.number()).min(1),
}).refine(
  ({ labels, values }) => labels.length === values.length,
  "its lists differ in length. Write as many `labels` as `values`",
);

const picture = oneOf("scene", {
  garden: fields({
    scene: z.literal("garden"),
    light: z.enum(["morning", "noon", "evening"]),
    panels: z.int().min(0),
  }),
  chart: fields({ scene: z.literal("chart"), chart }),
  plan: fields({ scene: z.literal("plan"), beds: z.array(line) }),
  sunflower: fields({ scene: z.literal("sunflower") }),
});

export const ENCODINGS = ["jpeg", "png", "webp", "bmp", "gif", "tiff", "svg"] as const;

export function image(...encodings: ImageContent["encoding"][]): z.ZodType<ImageContent> {
  return fields({
    format: z.literal("image"),
    encoding: z.enum(encodings),
    width: pixels,
    height: pixels,
    picture,
    caption: line.optional(),
    grain: z.boolean().optional(),
    exif: fields({
      artist: filled(without(line, /[^ -~]/u, "but EXIF holds only ASCII")),
      taken: cameraTime,
    }).optional(),
    orientation,
  })
    .refine(({ encoding, exif }) => !exif || ["jpeg", "png", "webp"].includes(encoding), {
      path: ["exif"],
      error: "only a JPEG, PNG or WebP holds it. Write one of these as `encoding`",
    })
    .refine(
      ({ encoding, orientation }) => !orientation || ["jpeg", "png", "webp", "tiff"].includes(encoding),
      {
        path: ["orientation"],
        error: "only a JPEG, PNG, WebP or TIFF holds it. Write one of these as `encoding`",
      },
    );
}

export const textImage = fields({
  format: z.literal("text-image"),
  look: z.enum(["photo", "screenshot"]),
  width: pixels,
  height: pixels,
  lines: z.array(line).min(1),
  orientation,
});

const TUNE = {
  title: prose,
  artist: prose,
  tones: z.array(z.number().positive()).min(1),
  seconds: z.number().positive(),
  sampleRate: z.int().min(1),
  channels: z.literal([1, 2]),
};

export const wav = fields({ format: z.literal("wav"), ...TUNE });

const RECORDING = { format: z.literal("recording"), ...TUNE };
/** ffmpeg would turn any other into the nearest, and say nothing. */
const MP3_RATES = [8000, 11025, 12000, 16000, 22050, 24000, 32000, 44100, 48000];
const aacRate = z.literal([7350, ...MP3_RATES, 64000, 88200, 96000]);
const audio = fields({ ...RECORDING, container: z.enum(["ogg", "flac"]) });
const mp3 = fields({ ...RECORDING, container: z.literal("mp3"), sampleRate: z.literal(MP3_RATES) });
const m4a = fields({ ...RECORDING, container: z.literal("m4a"), sampleRate: aacRate });
const still = image("png").refine(
  ({ width, height }) => width % 2 === 0 && height % 2 === 0,
  "H.264 cannot hold its size. Write an even width and height",
);
const video = fields({
  ...RECORDING,
  container: z.literal("mp4"),
  sampleRate: aacRate,
  stills: z.tuple([still], still),
  framesPerSecond: z.number().positive(),
}).refine(({ seconds, framesPerSecond, stills }) => (seconds * framesPerSecond) % stills.length === 0, {
  path: ["stills"],
  error:
    "they cannot last equally long. Write a number of them that divides `seconds` times `framesPerSecond`",
});

export const recording = oneOf("container", { mp3, ogg: audio, m4a, flac: audio, mp4: video });
