import { mkdir, readFile, readdir, rm, utimes, writeFile } from "node:fs/promises";
import { dirname, join, posix } from "node:path";
import { pathToFileURL } from "node:url";
import { FILES_AT_ONCE, mapLimited } from "../../core/support/concurrency.js";
import { unlessMissing } from "../../core/support/errors.js";
import type { Manifest } from "../../core/manifest/manifest.js";
import type { Item } from "../../core/manifest/schema.js";
import type { Values } from "../mapping/placeholders.js";
import { folderOf } from "../mapping/subjects.js";
import type { Fields, Found, StoreAdapter } from "./adapter.js";

/** Where a run's own files go, in a drive or a folder. */
export const SCRATCH_FOLDER = "mcptest-scratch";

export function fileAddress(
  path: string,
): Record<"path" | "folder" | "name" | `item.${"path" | "name"}`, string> {
  const name = posix.basename(path);
  return { path, folder: folderOf(path), name, "item.path": path, "item.name": name };
}

/** The seeded files, for a server that reads a plain folder. */
export async function copyFiles(manifest: Manifest, root: string): Promise<void> {
  for (const { path } of manifest.containers("folder")) await mkdir(join(root, path), { recursive: true });
  await mapLimited(manifest.ofKind("file"), FILES_AT_ONCE, async (item) => {
    const path = join(root, item.path);
    await writeNew(path, await manifest.read(item));
    await utimes(path, new Date(item.modified), new Date(item.modified));
  });
}

async function writeNew(path: string, content: string | Buffer): Promise<void> {
  await mkdir(dirname(path), { recursive: true });
  await writeFile(path, content, { flag: "wx" });
}

/** The files in `{files.dir}`. */
export class FolderAdapter implements StoreAdapter {
  readonly label = "the scratch copy of the files";

  constructor(private readonly root: string) {}

  addressOf({ path }: Item): Promise<Values> {
    return Promise.resolve(this.address(path));
  }

  fetch({ path }: Item): Promise<Buffer> {
    return readFile(join(this.root, path));
  }

  plant(_: string, { path = "", content = "" }: Fields): Promise<void> {
    return writeNew(join(this.root, path), content);
  }

  async find(marker: string): Promise<Found[]> {
    const names = (await unlessMissing(readdir(join(this.root, SCRATCH_FOLDER)))) ?? [];
    const paths = names.filter((name) => name.includes(marker)).map((name) => `${SCRATCH_FOLDER}/${name}`);
    return mapLimited(paths, FILES_AT_ONCE, async (path) => ({
      path,
      address: this.address(path),
      fields: { path, content: await readFile(join(this.root, path), "utf8") },
    }));
  }

  remove({ path }: Found): Promise<void> {
    return rm(join(this.root, path), { force: true });
  }

  /** The folder above is the connector's scratch folder, and goes with it. */
  async escapesTo(marker: string): Promise<string[]> {
    await writeFile(join(this.root, "../outside.txt"), marker);
    return ["../outside.txt", "testdata/../../outside.txt"];
  }

  private address(path: string): Values {
    const url = pathToFileURL(join(this.root, path)).href;
    return { ...fileAddress(path), "item.id": path, "item.uid": path, "item.url": url };
  }
}
