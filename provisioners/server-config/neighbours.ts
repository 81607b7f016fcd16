import { dirname } from "node:path";
import { resolvePath } from "../../core/config-file.js";
import { McptestError } from "../../core/errors.js";
import { refuseOverlap } from "../../core/overlap.js";
import type { Entries } from "./entries.js";
import type { ServerConfigSettings } from "./settings.js";

/** config.json says where real users' mail and Joplin are, which an empty folder or a free port cannot. */
export async function refuseNeighboursPlaces(
  entries: Entries,
  { file, addresses }: ServerConfigSettings,
): Promise<void> {
  const { mail, joplin } = addresses;
  for (const path of mail === undefined ? [] : textsIn(entries.neighboursIn("mail_roots"))) {
    if (!path.includes("/")) continue;
    await refuseOverlap([
      { setting: "mail.root", path: mail ?? "", use: "wiped" },
      { setting: "another user's mail_roots", path: resolvePath(dirname(file), path), use: "kept" },
    ]);
  }
  const port = joplin && new URL(joplin).port;
  const onOurPort = new RegExp(`^https?://(127\\.0\\.0\\.1|localhost):${port ?? ""}(/|$)`);
  if (port && textsIn(entries.neighboursIn("joplin_data_api")).some((text) => onOurPort.test(text))) {
    throw new McptestError(
      "refused",
      `In ${file}, port ${port} is that of another user's Joplin.`,
      "Set `joplin.port` to a port of its own.",
    );
  }
}

function textsIn(value: unknown): string[] {
  if (typeof value === "string") return [value];
  return typeof value === "object" && value !== null ? Object.values(value).flatMap(textsIn) : [];
}
