export interface RetryPolicy {
  maxRetries: number;
  baseDelayMs: number;
  maxDelayMs: number;
  jitterRatio: number;
}

export const defaultRetryPolicy: RetryPolicy = {
  maxRetries: 4,
  baseDelayMs: 250,
  maxDelayMs: 30_000,
  jitterRatio: 0.2,
};

// The delay doubles on each retry. Without jitter, clients would all compute the same backoff.
export function computeBackoffDelay(attempt: number, policy: RetryPolicy): number {
  const delay = Math.min(policy.baseDelayMs * 2 ** attempt, policy.maxDelayMs);
  return delay * (1 + policy.jitterRatio * Math.random());
}

export function isRetryableError(error: { code?: string }): boolean {
  // TODO: retry after ENOTFOUND too, once DNS errors are told apart.
  return error.code === "ECONNRESET" || error.code === "ETIMEDOUT";
}

export function isFatalError(error: { code?: string }): boolean {
  return error.code === "ECONNREFUSED" || error.code === "CERT_HAS_EXPIRED";
}
