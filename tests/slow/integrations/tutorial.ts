// Does what a reader of docs/tutorial.md does, with the page's own code blocks.
import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expect } from "vitest";
import { ensureCopy, type Recipe } from "../../../sandbox/programs/private-copy.js";
import { run } from "../../../sandbox/programs/run.js";
import { findAllOnPath } from "../../../sandbox/programs/search-path.js";
import { expectExit, launch } from "../../integrations/support.js";
import { CHECKOUT, resultOf } from "../../support/project.js";
import { TEST_SETUP } from "../../support/tools.js";

interface Block {
  readonly language: string;
  readonly code: string;
}

export async function blocksOf(page: string): Promise<Block[]> {
  const text = await readFile(join(CHECKOUT, page), "utf8");
  return [...text.matchAll(/^```(\w*)\n(.*?)^```$/gms)].map(([, language, code]) => ({
    language: language!,
    code: code!,
  }));
}

/** The tutorial's MCP server needs a newer Python than the other tests do. */
export function newerPython(): Promise<string> {
  const wanted = ["--override-channels", "--channel", "conda-forge", "python=3.13"];
  const recipe: Recipe = {
    title: "python",
    inputs: wanted,
    entry: "env/bin/python3.13",
    async install(folder, task) {
      const [client = "micromamba"] = await findAllOnPath(["micromamba", "mamba", "conda"]);
      await run(client, ["create", "--yes", "--quiet", "--prefix", join(folder, "env"), ...wanted], task);
    },
  };
  return ensureCopy(recipe, TEST_SETUP.cache, TEST_SETUP);
}

export class Reader {
  /** Each command of a `console` block, with its exit code. */
  readonly exits: string[] = [];

  constructor(
    private readonly folder: string,
    private readonly env: NodeJS.ProcessEnv,
  ) {}

  async follow({ language, code }: Block): Promise<void> {
    if (language === "sh") await expectExit(0, this.shell(code));
    else if (language === "console") await this.compareOutput(code);
    else if (language === "diff") await this.edit(code);
    else await this.save(code);
  }

  private shell(script: string): ReturnType<typeof resultOf> {
    return resultOf(launch(this.folder, ["sh", "-ec", `exec 2>&1\n${script}`], this.env));
  }

  /** The lines that the page shows must be printed, in that order. */
  private async compareOutput(session: string): Promise<void> {
    for (const exchange of session.split(/^\$ /m).slice(1)) {
      const [command, ...shown] = exchange.trimEnd().split("\n");
      const { code, stdout } = await this.shell(command!);
      const lines = shown.filter((line) => line.trim() !== "…").map((line) => `^${patternOf(line)}$`);
      expect(stdout, command).toMatch(new RegExp(lines.join("[^]*"), "m"));
      this.exits.push(`${command}: ${code}`);
    }
  }

  private async edit(diff: string): Promise<void> {
    const [, name, before, after] = /^--- (\S+)\n-(.*)\n\+(.*)\n$/.exec(diff)!;
    const path = join(this.folder, name!);
    const text = await readFile(path, "utf8");
    expect(text).toContain(before);
    await writeFile(path, text.split(before!).join(after));
  }

  /** A file's first line is a comment with its name. */
  private async save(code: string): Promise<void> {
    const name = /^(?:\/\/|#) (\S+)\n/.exec(code)?.[1];
    expect(name, code).toBeDefined();
    await writeFile(join(this.folder, name!), code);
  }
}

function patternOf(line: string): string {
  return line.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&").replaceAll("…", ".*");
}
