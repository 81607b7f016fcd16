import { spawn, type ChildProcess, type SpawnOptions } from "node:child_process";
import { once } from "node:events";
import { chmod, cp, mkdir, mkdtemp, readFile, readdir, realpath, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { stringify } from "yaml";
import { openAccount, type Account, type Report } from "../../dist/index.js";

export const CHECKOUT = fileURLToPath(new URL("../..", import.meta.url));
export const BIN = join(CHECKOUT, "dist/scripts/mcptest.cjs");
export const DATE = "2026-12-07";

/** The real oCIS where one is given, else the stand-in. */
export const OCIS_COMMAND = process.env.MCPTEST_OCIS_COMMAND;
export const SANDBOX_OCIS = OCIS_COMMAND ? { command: OCIS_COMMAND } : {};

/** Spread this into a config, and turn on what the test needs. */
export const ALL_OFF = { radicale: false, ocis: false, joplin: false, mail: false, serverConfig: false };

/** For a process that downloads nothing. Loading extra certificates more than doubles the time that Node takes to start. */
export const NO_DOWNLOADS = { NODE_EXTRA_CA_CERTS: undefined };

export interface Result {
  code: number | null;
  stdout: string;
  stderr: string;
  readonly json: Report;
}

export async function resultOf(child: ChildProcess): Promise<Result> {
  let [stdout, stderr] = ["", ""];
  child.stdout?.setEncoding("utf8").on("data", (text) => (stdout += text));
  child.stderr?.setEncoding("utf8").on("data", (text) => (stderr += text));
  const [code] = await once(child, "close");
  return {
    code,
    stdout,
    stderr,
    get json() {
      return JSON.parse(stdout);
    },
  };
}

export async function temporaryFolder(): Promise<string> {
  const folder = await realpath(await mkdtemp(join(tmpdir(), "mcptest-")));
  await chmod(folder, 0o755);
  return folder;
}

/** A folder with a config of its own, so that no test can pick up a user's. */
export class Project {
  env: NodeJS.ProcessEnv = {};
  private mayHaveServers = false;

  private constructor(readonly folder: string) {}

  /** @param generated Whether to start with a copy of the fixtures, which saves seconds. */
  static async create(config: object = {}, { generated = true, name = "project" } = {}): Promise<Project> {
    const project = new Project(join(await temporaryFolder(), name));
    await project.configure(config);
    // Another test may hold the folder's lock just now.
    const filter = (path: string) => !path.includes(".mcptest-lock");
    if (generated) await cp(await generatedOutput(), project.path("output"), { recursive: true, filter });
    return project;
  }

  path(...parts: string[]): string {
    return join(this.folder, ...parts);
  }

  configure(config: object): Promise<void> {
    const { radicale, ocis, joplin, mail } = config as Record<string, unknown>;
    this.mayHaveServers ||= [radicale, ocis, joplin].some((backend) => backend !== false);
    this.mayHaveServers ||= "imap" in Object(mail) || "smtp" in Object(mail);
    return this.write("mcptest.yaml", stringify({ date: DATE, ...config }));
  }

  async write(path: string, content: string | Buffer): Promise<void> {
    await mkdir(dirname(this.path(path)), { recursive: true });
    await writeFile(this.path(path), content);
  }

  read(path: string): Promise<string> {
    return readFile(this.path(path), "utf8");
  }

  /** The copies that the command line has saved of adopted accounts, the oldest first. */
  async adoptedCopies(): Promise<string[]> {
    const folder = this.path("../data/mcptest/adopted");
    return (await readdir(folder)).sort().map((name) => join(folder, name));
  }

  spawn(args: string[], options: SpawnOptions = {}): ChildProcess {
    const env = {
      ...process.env,
      ...NO_DOWNLOADS,
      XDG_DATA_HOME: this.path("../data"),
      ...this.env,
      ...options.env,
    };
    return spawn(process.execPath, [BIN, ...args], { cwd: this.folder, stdio: "pipe", ...options, env });
  }

  run(...args: string[]): Promise<Result> {
    return resultOf(this.spawn(args));
  }

  /** The report of a command that has to succeed. */
  async must(...args: string[]): Promise<Report> {
    const result = await this.run(...args, "--json");
    if (result.code !== 0)
      throw new Error(`mcptest ${args.join(" ")} gave ${result.code}:\n${result.stderr}`);
    return result.json;
  }

  open(): Promise<Account> {
    return openAccount({ config: this.path("mcptest.yaml") });
  }

  async remove(): Promise<void> {
    if (this.mayHaveServers) await this.run("stop");
    await rm(dirname(this.folder), { recursive: true, force: true, maxRetries: 5 });
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.remove();
  }
}

let generated: Promise<string> | undefined;

/** Made once for each build. `generate` itself makes parallel tests take turns. */
function generatedOutput(): Promise<string> {
  return (generated ??= (async () => {
    const folder = join(CHECKOUT, "node_modules/.cache/mcptest-tests");
    const [output, stamp] = [join(folder, "output"), join(folder, "made-by")];
    const build = `${await readFile(join(CHECKOUT, "dist/.build-stamp"), "utf8")} ${process.version} ${DATE}`;
    if ((await readFile(stamp, "utf8").catch(() => "")) === build) return output;
    await mkdir(folder, { recursive: true });
    await writeFile(join(folder, "mcptest.yaml"), "", { flag: "a" });
    await (await openAccount({ config: join(folder, "mcptest.yaml") })).generate({ date: DATE });
    await writeFile(stamp, build);
    return output;
  })());
}

/** A report's changes as lines, sorted, for comparing. */
export function changesOf({ changes }: Pick<Report, "changes">, target?: string): string[] {
  return changes
    .filter((change) => change.target === (target ?? change.target))
    .map(({ action, item }) => `${action} ${item}`)
    .sort();
}
