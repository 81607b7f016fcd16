import { unescape } from "node:querystring";

const SECRET_NAME = /token|passw|secret|auth|key|cookie|credential/i;

export function isSecretName(name: string): boolean {
  return SECRET_NAME.test(name);
}

/** Not so a switch such as AUTH_METHOD=password, or the place of a key. */
export function namesCredential(name: string): boolean {
  return isSecretName(name) && !/(method|type|mode|source|url|file|path|user|username)$/i.test(name);
}

/** The secrets of one run, in each form in which a server may print them. */
export class Secrets {
  readonly forms = new Set<string>();
  private readonly added = new Set<string>();

  /** @param shortest A shorter secret is left as it is, since it would blank out ordinary words. */
  constructor(private readonly shortest = 6) {}

  add(secret: string): void {
    if (secret.length < this.shortest || this.added.has(secret)) return;
    this.added.add(secret);
    const plain = [secret, encodeURIComponent(secret)];
    const escaped = [
      new URLSearchParams({ "": secret }).toString().slice(1),
      JSON.stringify(secret).slice(1, -1),
    ];
    for (const form of [...plain, ...escaped, ...plain.flatMap(base64Forms)]) this.forms.add(form);
  }

  /** The password and the secret parameters of an address that the text may hold, as written and as meant. */
  addFromAddress(text: string): void {
    const password = /:\/\/[^/:@]*:([^/]+)@/.exec(text)?.[1] ?? "";
    const parameters = [...text.matchAll(/[?&]([^?&=]+)=([^&#]+)/g)].flatMap(([, name = "", value = ""]) =>
      namesCredential(name) ? [value, value.replaceAll("+", " ")] : [],
    );
    for (const written of [password, ...parameters])
      for (const form of [written, unescape(written)]) this.add(form);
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
