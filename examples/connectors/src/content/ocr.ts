import { mkdtemp, rm, symlink } from "node:fs/promises";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { OEM, createWorker, type Worker } from "tesseract.js";

const LANGUAGES = ["deu", "eng"];

let engine: Promise<Worker> | undefined;

export async function recognize(image: Buffer, dpi: number): Promise<string> {
  const worker = await (engine ??= start());
  await worker.setParameters({ user_defined_dpi: String(dpi) });
  return (await worker.recognize(image)).data.text.trim();
}

/** tesseract.js downloads its models unless they are in one folder, and each has a package of its own. */
async function start(): Promise<Worker> {
  const { resolve } = createRequire(import.meta.url);
  const langPath = await mkdtemp(join(tmpdir(), "tessdata-"));
  try {
    for (const language of LANGUAGES) {
      const name = `${language}.traineddata.gz`;
      await symlink(resolve(`@tesseract.js-data/${language}/4.0.0_best_int/${name}`), join(langPath, name));
    }
    return await createWorker(LANGUAGES, OEM.LSTM_ONLY, { langPath, cacheMethod: "none" });
  } finally {
    await rm(langPath, { recursive: true });
  }
}
