import type { ExpectOf } from "../../core/manifest/expect/index.js";
import type { Charset } from "./plain.js";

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
  /** By default the traditional ZIP cipher. */
  readonly cipher?: "aes-256";
  readonly members: readonly Member[];
}

/** A ZIP that does not say how its names are encoded. */
export interface LegacyZipContent {
  readonly format: "legacy-zip";
  readonly nameCharset: Charset;
  /** Adds an AppleDouble entry for each member, as the Finder does. */
  readonly macMetadata?: true;
  readonly members: readonly Member[];
}

export function macMetadataPathOf({ path }: Member): string {
  return `__MACOSX/${path.replace(/[^/]+$/, "._$&")}`;
}

export function expectLegacyZip({
  nameCharset,
  macMetadata,
  members,
}: LegacyZipContent): ExpectOf<"archive"> {
  const metadata = macMetadata && members.map(macMetadataPathOf);
  return { type: "archive", container: "zip", members: [...members], nameCharset, metadata };
}

export function expectArchive(content: ArchiveContent | ProtectedZipContent): ExpectOf<"archive"> {
  const members = [...content.members];
  return content.format === "archive"
    ? { type: "archive", container: content.container, members }
    : { type: "archive", container: "zip", members, password: content.password, cipher: content.cipher };
}
