import { contextFor } from "../../core/engine/open-store.js";
import type { Context } from "../../core/engine/provisioner.js";
import type { Store } from "../../core/engine/store.js";
import type { Target } from "../../core/engine/target.js";
import type { Manifest } from "../../core/manifest/manifest.js";
import type { Kind } from "../../core/manifest/schema.js";
import { McptestError } from "../../core/support/errors.js";
import type { Stage } from "../stage.js";
import { Baseline } from "./baseline.js";

/** Between two resets each store is opened once, since its guards cost requests. */
const wired = new WeakMap<Stage["project"], { generation: number; scenes: Promise<Scene[]> }>();

/** One backend of an account, as a test finds it. */
export class Scene {
  private opened?: Promise<Store>;
  private queue: Promise<unknown> = Promise.resolve();

  private constructor(
    readonly target: Target,
    private readonly stage: Stage,
  ) {}

  /** The backends that hold items, less those that the test has not asked for. */
  static async all(stage: Stage): Promise<Scene[]> {
    const scenes = (await this.ofTurn(stage)).filter(({ target }) => target.kinds.length > 0);
    return scenes.filter(({ target }) => stage.turn?.only?.includes(target.name) ?? true);
  }

  static async of(kind: Kind, stage: Stage): Promise<Scene> {
    const scene = (await this.ofTurn(stage)).find(({ target }) => target.kinds.includes(kind));
    const { person } = stage.project.config;
    if (!scene)
      throw new McptestError(
        "usage",
        `The account "${stage.project.config.user}" has no backend for the kind "${kind}".`,
        person
          ? "A person has only Radicale and oCIS."
          : "Turn it on in the config, and run `mcptest recreate`.",
      );
    return this.named(scene.target.name, stage);
  }

  static async named(name: string, stage: Stage): Promise<Scene> {
    if (stage.turn?.only?.includes(name) ?? true)
      return (await this.ofTurn(stage)).find(({ target }) => target.name === name) as Scene;
    throw new McptestError(
      "usage",
      `This test has asked only for ${stage.turn?.only?.join(", ") ?? ""}, so ${name} was not reset for it.`,
      `Add "${name}" to the backends that it names.`,
    );
  }

  private static ofTurn(stage: Stage): Promise<Scene[]> {
    const { project, generation } = stage;
    const known = wired.get(project);
    if (known?.generation === generation) return known.scenes;
    const scenes = project.targets().then((all) => all.map((target) => new Scene(target, stage)));
    wired.set(project, { generation, scenes });
    return scenes;
  }

  context(): Promise<Context> {
    return contextFor(this.stage.project, this.target, this.stage.task);
  }

  store(): Promise<Store> {
    this.opened ??= this.context().then((context) => this.target.store?.(context) as Promise<Store>);
    this.opened.catch(() => (this.opened = undefined));
    return this.opened;
  }

  baseline(manifest: Manifest): Promise<Baseline> {
    return Baseline.load(this.stage.project.state.arrangedIn(this.target), manifest, this.target.kinds);
  }

  /** One write at a time: Joplin doubles a tag or a notebook that two writes make at once. */
  inLine<T>(write: () => Promise<T>): Promise<T> {
    const result = this.queue.then(write);
    this.queue = result.catch(() => undefined);
    return result;
  }
}
