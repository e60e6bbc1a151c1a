import { token } from "./session";

interface Failure {
  message: string;
  extensions?: { code?: string; [detail: string]: unknown };
}

export class ApiError extends Error {
  readonly code: string;
  readonly extensions: Record<string, unknown>;

  constructor({ message, extensions = {} }: Failure) {
    super(message);
    this.code = extensions.code ?? "ERROR";
    this.extensions = extensions;
  }
}

export function authorization(secret = token()): Record<string, string> {
  return secret ? { authorization: `Bearer ${secret}` } : {};
}

/** Call the server with the token. Anything but success is thrown as an `ApiError`. */
export async function send(url: string, init: RequestInit = {}, secret = token()): Promise<Response> {
  const headers = { ...init.headers, ...authorization(secret) };
  const response = await fetch(url, { ...init, headers }).catch((error: unknown) => {
    if (init.signal?.aborted) throw error;
    const message = "The server did not answer. Check that Kinpath is still running, then try again.";
    throw new ApiError({ message, extensions: { code: "OFFLINE" } });
  });
  if (response.ok) return response;
  const body = await response.json().catch(() => null);
  throw new ApiError(body?.errors?.[0] ?? { message: `The server answered with status ${response.status}.` });
}

export function json(body: unknown): RequestInit {
  return { method: "POST", headers: { "content-type": "application/json" }, body: JSON.stringify(body) };
}

export function saveFile(name: string, content: Blob) {
  const link = Object.assign(document.createElement("a"), { href: URL.createObjectURL(content), download: name });
  link.click();
  URL.revokeObjectURL(link.href);
}

/** Save what a route answers. With a `body`, the request is a POST of it as JSON. */
export async function download(name: string, url: string, body?: unknown) {
  saveFile(name, await (await send(url, body ? json(body) : {})).blob());
}
