import type { Entries, Head } from "../../core/manifest/file.js";
import { checksumsOf, type BuildIndex } from "../build-index.js";
import type { OutputFolder } from "../output-folder.js";
import { PAGE_FILE, pageVersion } from "./assets.js";

/** Knows whether the page is that of a manifest, without loading what draws it. */
export class PagePlan {
  readonly #version = pageVersion();
  /** The checksum of the manifest that the page shows, if it is intact and by this code. */
  readonly #shows: string | undefined;

  constructor(
    private readonly folder: OutputFolder,
    private readonly index: BuildIndex,
    isPresent: boolean,
  ) {
    const record = index.get(PAGE_FILE);
    const [version, checksum] = record?.recipe.split(" ") ?? [];
    const isIntact = isPresent && record && version === this.#version && folder.holds(PAGE_FILE, record);
    this.#shows = isIntact ? checksum : undefined;
  }

  shows({ checksum }: Head): boolean {
    return this.#shows === checksum;
  }

  async write(head: Head, items: Entries["items"], signal: AbortSignal): Promise<void> {
    const { folder, index } = this;
    const { renderPage } = await import("./index.js");
    const previous = this.#shows === undefined ? undefined : await folder.read(PAGE_FILE);
    const page = await renderPage({ head, items, folder, previous, signal });
    await folder.replace(PAGE_FILE, [page]);
    index.set(PAGE_FILE, {
      recipe: `${this.#version} ${head.checksum}`,
      isPrivate: folder.isPrivate,
      ...checksumsOf(page),
    });
  }
}
