import type { Tune } from "../../seeds/content/sound.js";

const BYTES_PER_SAMPLE = 2;
const LOUDNESS = 12_000;
const FADE_SECONDS = 0.03;

function chunk(name: string, ...parts: Buffer[]): Buffer {
  const body = Buffer.concat(parts);
  const head = Buffer.alloc(8, name);
  head.writeUInt32LE(body.length, 4);
  return Buffer.concat([head, body, Buffer.alloc(body.length % 2)]);
}

function formatOf({ sampleRate, channels }: Tune): Buffer {
  const format = Buffer.alloc(16);
  format.writeUInt16LE(1, 0); // PCM
  format.writeUInt16LE(channels, 2);
  format.writeUInt32LE(sampleRate, 4);
  format.writeUInt32LE(sampleRate * channels * BYTES_PER_SAMPLE, 8);
  format.writeUInt16LE(channels * BYTES_PER_SAMPLE, 12);
  format.writeUInt16LE(BYTES_PER_SAMPLE * 8, 14);
  return format;
}

function samplesOf({ tones, seconds, sampleRate, channels }: Tune): Buffer {
  const length = Math.round((seconds * sampleRate) / tones.length);
  const samples = new DataView(new ArrayBuffer(tones.length * length * channels * BYTES_PER_SAMPLE));
  let offset = 0;
  for (const pitch of tones) {
    for (let index = 0; index < length; index++) {
      // Each tone fades in and out, or it would click.
      const fade = Math.min(1, Math.min(index, length - index) / (FADE_SECONDS * sampleRate));
      const sample = Math.round(LOUDNESS * fade * Math.sin((2 * Math.PI * pitch * index) / sampleRate));
      for (let channel = 0; channel < channels; channel++, offset += BYTES_PER_SAMPLE)
        samples.setInt16(offset, sample, true);
    }
  }
  return Buffer.from(samples.buffer);
}

export function render(tune: Tune): Buffer {
  const tags = [
    chunk("INAM", Buffer.from(`${tune.title}\0`)),
    chunk("IART", Buffer.from(`${tune.artist}\0`)),
  ];
  return chunk(
    "RIFF",
    Buffer.from("WAVE"),
    chunk("fmt ", formatOf(tune)),
    chunk("LIST", Buffer.from("INFO"), ...tags),
    chunk("data", samplesOf(tune)),
  );
}
