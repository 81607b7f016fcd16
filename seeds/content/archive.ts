import type { ExpectOf } from "../../core/expect-schema.js";

export interface Member {
  readonly path: string;
  readonly text: string;
}

export interface ArchiveContent {
  readonly format: "archive";
  readonly container: "zip" | "tar.gz";
  readonly members: readonly Member[];
}

export interface ProtectedZipContent {
  readonly format: "protected-zip";
  readonly password: string;
  readonly members: readonly Member[];
}

export function expectArchive(content: ArchiveContent | ProtectedZipContent): ExpectOf<"archive"> {
  const members = [...content.members];
  return content.format === "archive"
    ? { type: "archive", container: content.container, members }
    : { type: "archive", container: "zip", members, password: content.password };
}
