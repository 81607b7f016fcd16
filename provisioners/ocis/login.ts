// oCIS hashes a password for every request with Basic auth, which takes most of that request's time.
import type { Context } from "../../core/engine/provisioner.js";
import { digestOf } from "../../core/support/hash.js";
import { basicAuth, type HttpClient, type Login } from "../../core/support/http.js";
import { issuerOf, signIn } from "./sign-in.js";

type Headers = Readonly<Record<string, string>>;

interface Session {
  readonly token: string;
  readonly renewAt: number;
}

/** In memory alone, by server, user and password. */
const sessions = new Map<string, Session>();
/** By the server's address. */
const issuers = new Map<string, string | null>();

/** The share of a token's life after which the next request signs in again. */
const RENEWAL = 0.8;
/** As oCIS and OpenCloud make them. Only Basic auth takes one. */
const APP_TOKEN = /^(?=.*\d)[A-Za-z\d]{11,32}$|^[a-z-]+( [a-z-]+){3,}$/;

/** A token where the server offers its own sign-in, and Basic auth where it does not. */
export class OcisLogin implements Login {
  private readonly key: string;
  private signingIn?: Promise<Headers | undefined>;
  private triesAppToken: boolean;

  /**
   * @param anonymous For the sign-in's own requests.
   * @param remembered What an earlier run has found out about the server's sign-in.
   */
  constructor(
    private readonly anonymous: HttpClient,
    private readonly account: { readonly user: string; readonly password: string; readonly isAdmin: boolean },
    private readonly context: Pick<Context, "hide">,
    remembered: string | null | undefined,
  ) {
    const { url } = anonymous.service;
    this.key = digestOf([url, account.user, account.password]);
    this.triesAppToken = account.isAdmin && APP_TOKEN.test(account.password) && !sessions.has(this.key);
    if (remembered !== undefined && !issuers.has(url)) issuers.set(url, remembered);
  }

  /** Null for a server that has no sign-in of its own, and undefined until that is known. */
  get issuer(): string | null | undefined {
    return issuers.get(this.anonymous.service.url);
  }

  get basic(): Headers {
    return basicAuth(this.account.user, this.account.password);
  }

  /** A token outlives its password, so this makes the next request prove the password. */
  forgetToken(): void {
    sessions.delete(this.key);
  }

  forgetServer(): void {
    issuers.delete(this.anonymous.service.url);
  }

  async headers(): Promise<Headers | undefined> {
    const session = sessions.get(this.key);
    if (session && Date.now() < session.renewAt) return this.bearer(session);
    if (this.triesAppToken || this.issuer === null) return this.basic;
    // Requests that wait together share one try, since failed ones may count against the user.
    return (this.signingIn ??= this.signIn().finally(() => (this.signingIn = undefined)));
  }

  async mayHaveOthers({ authorization }: Headers): Promise<boolean> {
    if (authorization !== this.basic.authorization) {
      if (authorization === `Bearer ${sessions.get(this.key)?.token ?? ""}`) this.forgetToken();
      return true;
    }
    if (!this.triesAppToken && this.issuer !== null) return true;
    this.triesAppToken = false;
    // Whoever has turned Basic auth off may have turned the sign-in on.
    return (await this.discover()) !== null;
  }

  private async signIn(): Promise<Headers | undefined> {
    const { user, password } = this.account;
    const known = this.issuer;
    const issuer = known ?? (await this.discover());
    const started = Date.now();
    const token = issuer === null ? undefined : await signIn(this.anonymous, issuer, user, password);
    if (token === "rejected") {
      this.forgetToken();
      return undefined;
    }
    if (token) {
      const session = { token: token.value, renewAt: started + token.seconds * 1000 * RENEWAL };
      sessions.set(this.key, session);
      return this.bearer(session);
    }
    // A sandbox that has moved to another port has another issuer.
    if (known && ![known, null].includes(await this.discover())) return this.signIn();
    issuers.set(this.anonymous.service.url, null);
    return this.basic;
  }

  private async discover(): Promise<string | null> {
    const issuer = await issuerOf(this.anonymous);
    issuers.set(this.anonymous.service.url, issuer);
    return issuer;
  }

  private bearer({ token }: Session): Headers {
    this.context.hide?.([token]);
    return { authorization: `Bearer ${token}` };
  }
}
