/** Shorter ones would blank out ordinary words. */
const SHORTEST_SECRET = 6;
const SECRET_NAME = /token|passw|secret|auth|key|cookie|credential/i;

export function isSecretName(name: string): boolean {
  return SECRET_NAME.test(name);
}

/** The secrets of one run, in each form in which a server may print them. */
export class Secrets {
  private readonly forms = new Set<string>();

  add(secret: string): void {
    if (secret.length < SHORTEST_SECRET) return;
    const escaped = [encodeURIComponent(secret), JSON.stringify(secret).slice(1, -1)];
    for (const form of [secret, ...escaped, ...base64Forms(secret)]) this.forms.add(form);
  }

  occurIn(text: string): boolean {
    return [...this.forms].some((form) => text.includes(form));
  }

  /** Cut a text only afterwards: half a secret is not found. */
  redact(text: string): string {
    return [...this.forms]
      .sort((a, b) => b.length - a.length)
      .reduce((redacted, form) => redacted.replaceAll(form, "***"), text)
      .replace(/(authorization["']?\s*[:=]\s*["']?(?:basic|bearer) )[^\s"']+/gi, "$1***");
  }
}

/** Within Basic credentials a secret begins at any of three offsets, and each encodes it differently. */
function base64Forms(secret: string): string[] {
  return [0, 1, 2].map((offset) => {
    const bytes = Buffer.concat([Buffer.alloc(offset), Buffer.from(secret)]);
    return bytes.toString("base64").slice(Math.ceil((offset * 4) / 3), Math.floor((bytes.length * 4) / 3));
  });
}
