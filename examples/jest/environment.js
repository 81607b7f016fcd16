import { TestEnvironment } from "jest-environment-node";
import { openAccount } from "mcptest";

export default class extends TestEnvironment {
  constructor(config, context) {
    super(config, context);
    this.worker = config.globalConfig.maxWorkers > 1 ? Number(process.env.JEST_WORKER_ID) : undefined;
  }

  async setup() {
    await super.setup();
    this.global.mcptest = this.account = await openAccount({ worker: this.worker });
  }

  async handleTestEvent({ name, test }) {
    if (name === "test_done") await this.turn?.end({ failed: test.errors.length > 0 });
    if (name !== "test_started") return;
    try {
      this.turn = await this.account.beginTest();
      // Tests see a copy of the environment, and their child processes the original.
      for (const { env } of [process, this.global.process]) Object.assign(env, this.turn.variables);
    } catch (error) {
      test.errors.push(error);
    }
  }
}
