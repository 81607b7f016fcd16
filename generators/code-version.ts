import { existsSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, extname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { digestOf, sha256 } from "../core/support/hash.js";
import type { Format } from "./formats.js";

const THIS_FILE = fileURLToPath(import.meta.url);

// Imports of types are left out, since they cannot change a byte.
const DECLARED = /^(?:import|export) (?!type )(?:[^;"]*from )?"([^"]+)"/gm;
const CALLED = /\b(?:import|require|require\.resolve)\(\s*"([^"]+)"/g;

interface Module {
  readonly digest: string;
  readonly files: readonly string[];
  readonly packages: readonly string[];
}

/**
 * Tells when a generator has changed, without loading it: by its code, the code that it imports and the versions
 * of the packages that they import. There is no version number to forget.
 */
export class CodeVersions {
  readonly #modules = new Map<string, Module>();
  readonly #versions = new Map<Format, string>();

  ofFormat(format: Format): string {
    const version =
      this.#versions.get(format) ??
      this.ofFile(join(dirname(THIS_FILE), "formats", format + extname(THIS_FILE)));
    this.#versions.set(format, version);
    return version;
  }

  ofFile(entry: string): string {
    const reached = new Set([entry]);
    const facts = [];
    for (const path of reached) {
      const module = this.#modules.get(path) ?? readModule(path);
      this.#modules.set(path, module);
      for (const file of module.files) reached.add(file);
      facts.push(module.digest, module.packages);
    }
    return digestOf(facts);
  }
}

function readModule(path: string): Module {
  const code = readFileSync(path, "utf8");
  const specifiers = [...code.matchAll(DECLARED), ...code.matchAll(CALLED)].map(([, name = ""]) => name);
  return {
    digest: sha256(code),
    files: specifiers
      .filter((specifier) => specifier.startsWith("."))
      // An import says .js also where the sources run uncompiled.
      .map((specifier) => join(dirname(path), specifier.replace(/\.js$/, extname(path)))),
    packages: specifiers
      .filter((specifier) => !/^(\.|node:)/.test(specifier))
      .map((name) => packageVersion(name, path)),
  };
}

function packageVersion(specifier: string, importer: string): string {
  const name = specifier.split("/", specifier.startsWith("@") ? 2 : 1).join("/");
  // Many packages do not export their package.json, so it cannot be resolved like a module.
  const folders = createRequire(importer).resolve.paths(name) ?? [];
  const path = folders
    .map((folder) => join(folder, name, "package.json"))
    .find((candidate) => existsSync(candidate));
  const { version } = path
    ? (JSON.parse(readFileSync(path, "utf8")) as { version: string })
    : { version: "none" };
  return `${name}@${version}`;
}
