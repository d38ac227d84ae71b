import { RetryPolicy, computeBackoffDelay } from "./retry";
import { TokenCache } from "./tokenCache";

// A request that fails is retried; the client gives up after the max number of retries.
export const DEFAULT_TIMEOUT_MS = 8000;
export const MAX_REDIRECTS = 5;
const USER_AGENT = "parcel-client/2.4.1";

export class HTTPStatusError extends Error {
  constructor(readonly status: number, readonly body: string) {
    super(`unexpected status ${status}`);
  }
}

export class HttpClient {
  constructor(private baseUrl: string, private tokens: TokenCache, private policy: RetryPolicy) {}

  async getJson<T>(path: string): Promise<T> {
    const response = await this.sendWithRetry("GET", path);
    return parseJSONBody<T>(response);
  }

  private async sendWithRetry(method: string, path: string): Promise<Response> {
    for (let attempt = 0; ; attempt++) {
      const response = await this.sendOnce(method, path);
      if (response.status === 401) await this.tokens.refreshAccessToken();
      else if (response.status === 429) await sleep(readRetryAfterHeader(response));
      else if (response.status >= 500) await sleep(computeBackoffDelay(attempt, this.policy));
      else return response;
      if (attempt >= this.policy.maxRetries) throw new HTTPStatusError(response.status, await response.text());
    }
  }

  private async sendOnce(method: string, path: string): Promise<Response> {
    const headers = new Headers({ "User-Agent": USER_AGENT });
    headers.set("Authorization", `Bearer ${await this.tokens.getAccessToken()}`);
    headers.set("X-Request-Id", crypto.randomUUID());
    // The default is no timeout at all, which would hang a worker.
    const signal = AbortSignal.timeout(DEFAULT_TIMEOUT_MS);
    return fetch(this.baseUrl + path, { method, headers, signal });
  }
}

function readRetryAfterHeader(response: Response): number {
  return 1000 * Number(response.headers.get("Retry-After") ?? 1);
}

async function parseJSONBody<T>(response: Response): Promise<T> {
  // An empty body is not JSON, so do not parse it.
  return response.status === 204 ? (undefined as T) : response.json();
}

const sleep = (ms: number) => new Promise((resolve) => setTimeout(resolve, ms));
