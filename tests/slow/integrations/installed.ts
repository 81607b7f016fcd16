// The examples as a user has them: outside the checkout, on the packed package.
import { cp, readFile, rm, writeFile } from "node:fs/promises";
import { basename, join } from "node:path";
import { stringify } from "yaml";
import { REQUIREMENTS, expectExit, launch, pytestPython } from "../../integrations/support.js";
import { CHECKOUT, DATE, SANDBOX_OCIS, resultOf, temporaryFolder } from "../../support/project.js";

const LEFT_BY_A_RUN = ["node_modules", ".mcptest", "output"];

export class InstalledExamples {
  readonly folder: string;
  readonly mcptest: string;
  readonly pytest: string;
  /** What `install` has packed. */
  tarball = "";

  private constructor(readonly scratch: string) {
    this.folder = join(scratch, "my examples");
    this.mcptest = join(this.folder, "node_modules/.bin/mcptest");
    this.pytest = join(scratch, "venv/bin/pytest");
  }

  static async create(): Promise<InstalledExamples> {
    return new InstalledExamples(await temporaryFolder());
  }

  async install(): Promise<void> {
    const filter = (path: string): boolean => !LEFT_BY_A_RUN.includes(basename(path));
    await cp(join(CHECKOUT, "examples"), this.folder, { recursive: true, filter });
    for (const name of ["journal.py", "journal.mjs"])
      await cp(new URL(name, import.meta.url), join(this.folder, name));
    await this.configure();

    const pip = [join(this.scratch, "venv/bin/pip"), "install", "--quiet"];
    const installPytest = async (): Promise<void> => {
      await this.must([await pytestPython(), "-m", "venv", join(this.scratch, "venv")]);
      await this.must([...pip, "-r", REQUIREMENTS, "-r", "mcp-server/requirements.txt"], { PIP_USER: "0" });
    };
    await Promise.all([this.installPackages(), installPytest()]);
    await this.must([...pip, "./node_modules/mcptest/integrations/pytest"], { PIP_USER: "0" });
  }

  configure(config: object = {}): Promise<void> {
    const settings = { date: DATE, ocis: SANDBOX_OCIS, ...config };
    return writeFile(join(this.folder, "mcptest.yaml"), stringify(settings));
  }

  run(code: number, command: string[], env: NodeJS.ProcessEnv = {}): Promise<string> {
    const journal = { JOURNAL: join(this.scratch, "journal"), PYTHONPATH: this.folder };
    return expectExit(code, launch(this.folder, command, { ...journal, ...env }));
  }

  must(command: string[], env?: NodeJS.ProcessEnv): Promise<string> {
    return this.run(0, command, env);
  }

  /** The lines of a file in the scratch folder, which is then deleted. */
  async take(name: string): Promise<string[]> {
    const text = await readFile(join(this.scratch, name), "utf8");
    await rm(join(this.scratch, name));
    return text.trim().split("\n");
  }

  /** Sandbox servers end when their folder is gone. */
  remove(): Promise<void> {
    return rm(this.scratch, { recursive: true, force: true, maxRetries: 5 });
  }

  private async installPackages(): Promise<void> {
    const pack = ["npm", "pack", "--silent", "--pack-destination", this.scratch];
    const packed = resultOf(launch(CHECKOUT, pack));
    await expectExit(0, packed);
    this.tarball = join(this.scratch, (await packed).stdout.trim());
    await this.must([
      "npm",
      "install",
      "--no-audit",
      "--no-fund",
      "--prefer-offline",
      "--no-save",
      this.tarball,
    ]);
  }
}
