import type { Browser } from "playwright-core";

/** An offline page for the file at `url`. `trouble` gets its messages, errors, dialogs and requests for anything else. */
export async function watchedPage(browser: Browser, url: string) {
  const trouble: string[] = [];
  const page = await browser.newPage({ offline: true });
  page.on("console", (message) => trouble.push(message.text()));
  page.on("pageerror", (error) => trouble.push(error.message));
  page.on("dialog", (dialog) => (trouble.push(dialog.message()), dialog.dismiss()));
  page.on("request", (request) => request.url().startsWith(url) || trouble.push(request.url()));
  return { page, trouble };
}
