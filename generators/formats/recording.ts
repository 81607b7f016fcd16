import { mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import ffmpeg, { type FfmpegCommand } from "fluent-ffmpeg";
import { McptestError, messageOf } from "../../core/support/errors.js";
import type { Film, RecordingContent } from "../../seeds/content/sound.js";
import type { BytesOf } from "../bytes-of.js";
import { render as renderWav } from "./wav.js";

// The only file that knows fluent-ffmpeg, which is no longer maintained.

const AAC = ["-c:a", "aac", "-b:a", "64k", "-aac_coder", "fast"];
const H264 = ["-c:v", "libx264", "-preset", "veryfast", "-pix_fmt", "yuv420p", "-movflags", "+faststart"];
const CODECS: Record<RecordingContent["container"], string[]> = {
  mp3: ["-c:a", "libmp3lame", "-b:a", "64k"],
  ogg: ["-c:a", "libvorbis"],
  m4a: AAC,
  flac: ["-c:a", "flac"],
  mp4: [...AAC, ...H264, "-sws_flags", "+bitexact+accurate_rnd"],
};

// Otherwise version strings, random serial numbers and the number of cores end up in the bytes.
const REPEATABLE = ["-fflags", "+bitexact", "-flags", "+bitexact", "-map_metadata", "-1", "-threads", "1"];

/** Every frame is spelled out, since ffmpeg versions disagree on how long a last still lasts. */
async function framesOf(
  { stills, framesPerSecond }: Film,
  seconds: number,
  bytesOf: BytesOf,
): Promise<Buffer> {
  const repeats = (seconds * framesPerSecond) / stills.length;
  const pictures = await Promise.all(stills.map(bytesOf));
  return Buffer.concat(pictures.flatMap((picture) => Array<Buffer>(repeats).fill(picture)));
}

/** fluent-ffmpeg asks these one after the other before its first run, unless it has the answers already. */
function askCapabilities(command: FfmpegCommand): Promise<unknown> {
  return Promise.all([
    new Promise((resolve) => command.availableFormats(resolve)),
    new Promise((resolve) => command.availableEncoders(resolve)),
  ]);
}

function run(command: FfmpegCommand, signal: AbortSignal): Promise<void> {
  const kill = (): void => void command.kill("SIGKILL");
  signal.addEventListener("abort", kill);
  return new Promise<void>((resolve, reject) => {
    command
      .on("start", () => {
        if (signal.aborted) kill();
      })
      .on("end", () => resolve())
      .on("error", (error, _stdout, stderr) =>
        reject(new Error(stderr?.trim() ? stderr.trim() : error.message)),
      )
      .run();
  }).finally(() => signal.removeEventListener("abort", kill));
}

/** Encodes all in one launch, because starting ffmpeg takes longer than encoding a clip. */
export async function renderAll(
  recordings: readonly RecordingContent[],
  bytesOf: BytesOf,
  program: string,
  signal: AbortSignal,
  onLaunch: () => void,
): Promise<Buffer[]> {
  // MP4 needs an output that ffmpeg can seek in.
  const scratch = await mkdtemp(join(tmpdir(), "mcptest-media-"));
  try {
    const command = ffmpeg().setFfmpegPath(program).on("start", onLaunch);
    const capabilities = askCapabilities(command);
    let inputs = 0;
    const addInput = async (bytes: Buffer, options: string[]): Promise<string[]> => {
      const path = join(scratch, `input-${inputs}`);
      await writeFile(path, bytes);
      command.input(path).inputOptions(...options);
      return ["-map", String(inputs++)];
    };
    const outputs = [];
    for (const [index, recording] of recordings.entries()) {
      const { container, title, artist, seconds } = recording;
      const picture =
        container === "mp4"
          ? await addInput(await framesOf(recording, seconds, bytesOf), [
              "-f",
              "image2pipe",
              "-c:v",
              "png",
              "-framerate",
              String(recording.framesPerSecond),
            ])
          : [];
      const sound = await addInput(renderWav(recording), ["-f", "wav"]);
      const tags = ["-metadata", `title=${title}`, "-metadata", `artist=${artist}`];
      const path = join(scratch, `output-${index}.${container}`);
      // Passed as an array, an option would be split at its space.
      command.output(path).outputOptions(...picture, ...sound, ...CODECS[container], ...REPEATABLE, ...tags);
      outputs.push(path);
    }
    await capabilities;
    await run(command.outputOptions("-nostdin", "-loglevel", "error"), signal).catch((error: unknown) => {
      signal.throwIfAborted();
      throw new McptestError(
        "program",
        `${program} could not encode the audio and video fixtures: ${messageOf(error)}`,
        "Put an ffmpeg with libmp3lame, libvorbis and libx264 first on PATH.",
        { cause: error },
      );
    });
    return await Promise.all(outputs.map((path) => readFile(path)));
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}
