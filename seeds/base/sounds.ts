import { file } from "../builders.js";
import type { ImageContent } from "../content/image.js";
import { garden } from "./pictures.js";

const [C, D, E, F, G, A] = [523, 587, 659, 698, 784, 880];
const clip = { artist: "Tomasz Wróblewski", seconds: 2, sampleRate: 44_100, channels: 1 } as const;

export const mp3 = file("mp3-audio", "testdata/audio/gartenlied.mp3", {
  about: "An MP3 with ID3 tags",
  marker: "Liederdrossel",
  modified: "2026-06-03T19:40:00Z",
  content: {
    format: "recording",
    container: "mp3",
    ...clip,
    title: "Die Liederdrossel",
    tones: [C, E, G, E],
  },
});

export const ogg = file("ogg-audio", "testdata/audio/torglocke.ogg", {
  about: "Vorbis in Ogg",
  marker: "Glockenralle",
  content: { format: "recording", container: "ogg", ...clip, title: "Glockenralle am Tor", tones: [G, E] },
});

export const m4a = file("m4a-audio", "testdata/audio/einsingen.m4a", {
  about: "AAC in an MP4 container",
  marker: "Tonleitertaube",
  content: {
    format: "recording",
    container: "m4a",
    ...clip,
    title: "Übung Tonleitertaube",
    tones: [C, D, E, F],
  },
});

export const flac = file("flac-audio", "testdata/audio/windspiel.flac", {
  about: "Stereo FLAC at 48 kHz",
  marker: "Chimeswallow",
  mediaType: "audio/flac",
  content: {
    format: "recording",
    container: "flac",
    ...clip,
    sampleRate: 48_000,
    channels: 2,
    title: "Chimeswallow in the wind",
    tones: [A, G, E, D],
  },
});

export const wav = file("wav-audio", "testdata/audio/stimmton.wav", {
  about: "16-bit PCM at 16 kHz, as speech recognition takes it",
  marker: "Stimmgabelgans",
  content: { format: "wav", ...clip, sampleRate: 16_000, title: "Kammerton Stimmgabelgans", tones: [440] },
});

function still(light: "morning" | "noon" | "evening", caption: string): ImageContent {
  return { format: "image", encoding: "png", width: 320, height: 240, picture: garden(light), caption };
}

export const mp4 = file("mp4-video", "testdata/video/zeitraffer.mp4", {
  about: "H.264 with an AAC sound track",
  marker: "Zeitrafferadler",
  content: {
    format: "recording",
    container: "mp4",
    ...clip,
    title: "Ein Tag im Garten (Zeitrafferadler)",
    artist: "Ayşe Yıldırım",
    seconds: 3,
    tones: [C, G, E],
    framesPerSecond: 10,
    stills: [still("morning", "7 Uhr"), still("noon", "13 Uhr"), still("evening", "21 Uhr")],
  },
});
