import { createRequire } from "node:module";
import { rm } from "node:fs/promises";
import { delimiter, dirname } from "node:path";
import { fileURLToPath } from "node:url";
import { radicale } from "../provisioners/radicale/program/index.js";
import { findOnPath } from "../sandbox/programs/index.js";
import { ensureCopy } from "../sandbox/programs/private-copy.js";
import { virtualenv } from "../sandbox/programs/virtualenv.js";
import { temporaryFolder } from "../tests/support/project.js";
import { freePort, joplinCommand, type startOcis } from "../tests/support/servers.js";
import { TEST_SETUP, tool } from "../tests/support/tools.js";
import { check, run, type Samples } from "./measure.js";

const REQUIREMENTS = ["fpdf2", "python-docx", "openpyxl", "python-pptx", "Pillow", "pikepdf"];
const PROGRAMS = { htpasswd: "apache2-utils", curl: "curl", jq: "jq", zip: "zip" };

const script = (name: string): string => fileURLToPath(new URL(`baseline/${name}`, import.meta.url));

/** The same jobs done with shell tools and Python, on the same programs that mcptest uses. */
export class Baselines {
  private constructor(private readonly env: NodeJS.ProcessEnv & { PYTHON: string }) {}

  static async prepare(): Promise<Baselines> {
    for (const [name, debian] of Object.entries(PROGRAMS)) {
      check((await findOnPath(name)) !== undefined, `${name} on PATH (Debian: apt install ${debian})`);
    }
    const { cache } = TEST_SETUP;
    const python = virtualenv({ title: "benchmark baseline", requirements: REQUIREMENTS, oldestMinor: 11 });
    const folders = [await radicale.ensure(cache, TEST_SETUP), await tool("ffmpeg")].map((path) =>
      dirname(path),
    );
    return new Baselines({
      ...process.env,
      PYTHON: await ensureCopy(python, cache, TEST_SETUP),
      JOPLIN: (await joplinCommand())[1],
      BASELINE_FONT: createRequire(import.meta.url).resolve("dejavu-fonts-ttf/ttf/DejaVuSans.ttf"),
      PATH: [...folders, process.env.PATH].join(delimiter),
    });
  }

  /** The script times its own two halves. */
  async byHand(samples: Samples, { config }: Awaited<ReturnType<typeof startOcis>>): Promise<void> {
    const scratch = await temporaryFolder();
    const env = {
      ...this.env,
      LC_NUMERIC: "C",
      TMPDIR: scratch,
      OCIS_URL: config.url,
      OCIS_ADMIN: `${config.admin.user}:${config.admin.password}`,
      CURL_CA_BUNDLE: config.caFile,
      RADICALE_PORT: String(await freePort()),
      JOPLIN_PORT: String(await freePort()),
    };
    const { stderr } = await run("bash", [script("by-hand.sh")], { env });
    await rm(scratch, { recursive: true, maxRetries: 5 });
    for (const half of ["recreate", "reset"]) {
      samples.add(`by hand: ${half}`, 1000 * Number(new RegExp(`^${half} (\\S+)$`, "m").exec(stderr)?.[1]));
    }
  }

  async generate(samples: Samples): Promise<void> {
    const folder = await temporaryFolder();
    await samples.time("generate.py", () =>
      run(this.env.PYTHON, [script("generate.py"), `${folder}/out`], { env: this.env }),
    );
    await rm(folder, { recursive: true });
  }
}
