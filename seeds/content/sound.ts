import type { ExpectOf } from "../../core/manifest/expect/index.js";
import type { ImageContent } from "./image.js";

/** A tune of pure tones, so that a test can tell by ear or by program which one it got. */
export interface Tune {
  readonly title: string;
  readonly artist: string;
  /** In Hz. */
  readonly tones: readonly number[];
  readonly seconds: number;
  readonly sampleRate: number;
  readonly channels: 1 | 2;
}

export interface WavContent extends Tune {
  readonly format: "wav";
}

export interface Film {
  /** PNGs of one size, each shown for an equal time. */
  readonly stills: readonly [ImageContent, ...ImageContent[]];
  readonly framesPerSecond: number;
}

/** Whatever needs ffmpeg. */
export type RecordingContent = Tune & { readonly format: "recording" } & (
    { readonly container: "mp3" | "ogg" | "m4a" | "flac" } | ({ readonly container: "mp4" } & Film)
  );

const AUDIO_CODECS = { wav: "pcm_s16le", mp3: "mp3", ogg: "vorbis", m4a: "aac", flac: "flac", mp4: "aac" };

export function expectSound(content: WavContent | RecordingContent): ExpectOf<"audio" | "video"> {
  const { title, artist, tones, seconds, sampleRate, channels } = content;
  const audioCodec = AUDIO_CODECS[content.format === "wav" ? "wav" : content.container];
  const sound = { seconds, audioCodec, sampleRate, channels, tones: [...tones], tags: { title, artist } };
  if (!("stills" in content)) return { type: "audio", ...sound };
  const [{ width, height }] = content.stills;
  return {
    type: "video",
    ...sound,
    videoCodec: "h264",
    width,
    height,
    frames: seconds * content.framesPerSecond,
  };
}
