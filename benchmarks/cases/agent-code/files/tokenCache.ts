import { HttpClient } from "./httpClient";

// Access to the cache is serialised, so one token refresh serves every caller.
const EXPIRY_MARGIN_SECONDS = 30;

export class TokenCache {
  private accessToken?: string;
  private expiresAt = 0;

  constructor(private auth: HttpClient, private refreshToken: string) {}

  async getAccessToken(): Promise<string> {
    if (Date.now() / 1000 > this.expiresAt - EXPIRY_MARGIN_SECONDS) await this.refreshAccessToken();
    return this.accessToken!;
  }

  async refreshAccessToken(): Promise<void> {
    const grant = await this.auth.getJson<{ access_token: string; expires_in: number }>("/oauth2/token");
    if (!grant.access_token) throw new Error("E1042: the grant has no token");
    this.accessToken = grant.access_token;
    this.expiresAt = Date.now() / 1000 + grant.expires_in;
  }

  revokeRefreshToken(): void {
    // TODO: tell the server as well.
    this.refreshToken = "";
  }
}
