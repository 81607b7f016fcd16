import type { Film, Tune } from "../../seeds/content/sound.js";
import { generator, SAMPLE_TEXT, type Generator } from "./generator.js";

const TUNE = { artist: "", tones: [440], seconds: 1, sampleRate: 44_100, channels: 1 };
const FILM: Film = {
  stills: [{ format: "image", encoding: "png", width: 320, height: 240, picture: { scene: "sunflower" } }],
  framesPerSecond: 10,
};

export const wav = generator<Partial<Tune>, "audio">("wav", "title", (fields, title = SAMPLE_TEXT) => ({
  content: { ...TUNE, title, ...fields, format: "wav" },
}));

function recording<Fields, T extends "audio" | "video">(
  container: string,
  film?: Film,
): Generator<Fields, T> {
  return generator(container, "title", (fields, title = SAMPLE_TEXT) => ({
    content: { ...TUNE, ...film, title, ...fields, format: "recording", container },
  }));
}

export const mp3 = recording<Partial<Tune>, "audio">("mp3");
export const ogg = recording<Partial<Tune>, "audio">("ogg");
export const m4a = recording<Partial<Tune>, "audio">("m4a");
export const flac = recording<Partial<Tune>, "audio">("flac");
export const mp4 = recording<Partial<Tune & Film>, "video">("mp4", FILM);
