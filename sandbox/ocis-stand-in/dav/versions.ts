import { type Call, type Reply, unknownRoute } from "../http.js";
import { itemById } from "../ids.js";
import type { Item, Version } from "../store/records.js";
import { contentOf } from "../store/tree.js";
import { restoreVersion } from "../store/versions.js";
import type { Address } from "./address.js";
import { send } from "./download.js";
import { kindProperties, timeProperties } from "./properties.js";
import { answer, readQuestion } from "./propfind.js";
import { davError, multistatus, notFound } from "./xml.js";

export async function listVersions(call: Call, address: Address): Promise<Reply> {
  if (address.path.length !== 1) throw unknownRoute(call);
  const question = await readQuestion(call);
  const file = fileOf(call, address);
  // A version has no media type, and oCIS does not list it as missing either.
  const ofVersion = { ...question, asked: question.asked?.filter((name) => name !== "d:getcontenttype") };
  const versions = call.store.versionsOf(file.id).map((version) => {
    const properties = {
      ...kindProperties({ isFolder: false, size: version.size }),
      ...timeProperties({ id: file.id, modified: version.modified }),
      "oc:fileid": `versions$!${file.id}@${version.id}`,
    };
    return answer([...call.names, version.id], properties, ofVersion);
  });
  // The first href lacks the "v" on oCIS too.
  return multistatus([
    answer(address.base, kindProperties({ isFolder: true, size: 0 }), question),
    ...versions,
  ]);
}

export function downloadVersion(call: Call, address: Address): Reply {
  const { file, version } = versionOf(call, address);
  return send(call, { ...file, ...contentOf(version), modified: version.modified });
}

export function revertToVersion(call: Call, address: Address): Reply {
  const { file, version } = versionOf(call, address);
  call.store.transaction(() => restoreVersion(call.store, file, version));
  return { status: 204 };
}

function fileOf(call: Call, { subject = "", path }: Address): Item {
  if (path[0] !== "v") throw unknownRoute(call);
  const file = itemById(call.store, call.user, subject);
  if (!file) throw notFound();
  if (file.owner !== call.user.id) throw davError(403, "Only the owner has access to a file's versions");
  return file;
}

function versionOf(call: Call, address: Address): { file: Item; version: Version } {
  if (address.path.length !== 2) throw unknownRoute(call);
  const file = fileOf(call, address);
  const version = call.store.versions.get(address.path[1] ?? "");
  if (version?.file !== file.id) throw notFound();
  return { file, version };
}
