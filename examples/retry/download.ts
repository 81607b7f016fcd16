// The code under test: a download that tries again. It knows nothing of mcptest.
import { setTimeout as sleep } from "node:timers/promises";

const ATTEMPTS = 3;

export async function download(url: string, user: string, password: string): Promise<string> {
  const headers = { authorization: `Basic ${Buffer.from(`${user}:${password}`).toString("base64")}` };
  for (let attempt = 1; ; attempt++) {
    let response: Response | undefined;
    try {
      response = await fetch(url, { headers });
      const text = await response.text();
      if (response.ok) return text;
      throw new Error(`GET ${url} gave ${response.status}`);
    } catch (error) {
      const isFinal = response && !response.ok && response.status < 500 && response.status !== 429;
      if (isFinal || attempt === ATTEMPTS) throw error;
    }
    const seconds = Number(response?.headers.get("retry-after")) || 0;
    await sleep(seconds * 1000 + attempt * 100);
  }
}
