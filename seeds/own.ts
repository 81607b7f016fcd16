import { KINDS } from "../core/kinds.js";
import { foldersAbove } from "../core/paths.js";
import { HOME_COLLECTIONS, notebook } from "./builders.js";
import type { ContainerSeed, Seed, SeedSet } from "./seed.js";

export function isSeed(entry: Seed | ContainerSeed): entry is Seed {
  return KINDS.some((kind) => kind === entry.kind);
}

/** A user need not list the containers that their items lie in. Those that they do list come first, and win. */
export function withContainers(entries: readonly (Seed | ContainerSeed)[]): SeedSet {
  const seeds = entries.filter(isSeed);
  const listed = entries.filter((entry): entry is ContainerSeed => !isSeed(entry));
  const above = listed.flatMap(({ kind, path }): ContainerSeed[] => {
    if (kind === "notebook") return foldersAbove(path).map((parent) => notebook(parent));
    return kind === "folder" ? foldersAbove(path).map((parent) => ({ kind, path: parent })) : [];
  });
  return { containers: [...HOME_COLLECTIONS, ...listed, ...above, ...seeds.flatMap(containersOf)], seeds };
}

function containersOf(seed: Seed): ContainerSeed[] {
  const [collection = ""] = seed.path.split("/");
  const named = { path: collection, title: collection, description: "" };
  switch (seed.kind) {
    case "file":
      return [];
    case "mail":
      return [{ kind: "mailbox", path: seed.path.split("/").slice(0, -2).join("/") }];
    case "note": {
      const path = seed.path.slice(0, -seed.title.length - 1);
      return [...foldersAbove(path), path].map((one) => notebook(one));
    }
    case "contact":
      return [{ kind: "addressbook", ...named }];
    default:
      return [{ kind: "calendar", ...named, color: "#4a6fa5ff", components: ["VEVENT", "VTODO"] }];
  }
}
