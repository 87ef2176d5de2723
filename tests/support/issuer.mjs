// The npm package oidc-provider on loopback, with a page that signs in whoever is named on it.
import { generateKeyPairSync } from "node:crypto";
import { createServer } from "node:http";
import { createRequire } from "node:module";
import { text } from "node:stream/consumers";
import { pathToFileURL } from "node:url";

const [folder, given] = process.argv.slice(2);
const { clients, accounts } = JSON.parse(given);
const { Provider } = await import(pathToFileURL(createRequire(`${folder}/`).resolve("oidc-provider")));

const server = createServer();
await new Promise((listening) => server.listen(0, "127.0.0.1", listening));
// Another site than the API's 127.0.0.1, so that SameSite applies to the way back.
const issuer = `http://localhost:${server.address().port}`;

const provider = new Provider(issuer, {
  // A native client may come back to any port of loopback.
  clients: clients.map((client) => ({ application_type: "native", redirect_uris: ["http://127.0.0.1/signin/callback"], ...client })),
  jwks: { keys: [generateKeyPairSync("rsa", { modulusLength: 2048 }).privateKey.export({ format: "jwk" })] },
  pkce: { required: () => true },
  claims: { openid: ["sub"], email: ["email", "email_verified"], groups: ["groups"] },
  features: { devInteractions: { enabled: false } },
  findAccount: (_, sub) => ({ accountId: sub, claims: () => ({ sub, ...accounts[sub] }) }),
});
const protocol = provider.callback();

server.on("request", async (request, response) => {
  if (!request.url.startsWith("/interaction/")) return protocol(request, response);
  if (request.method === "GET") {
    response.setHeader("Content-Type", "text/html");
    return response.end('<link rel=icon href="data:,"><form method=post><label>User <input name=user></label><button>Allow</button></form>');
  }
  const accountId = new URLSearchParams(await text(request)).get("user");
  if (!(accountId in accounts)) return provider.interactionFinished(request, response, { error: "access_denied" });
  const { params } = await provider.interactionDetails(request, response);
  const grant = new provider.Grant({ accountId, clientId: params.client_id });
  grant.addOIDCScope(params.scope);
  return provider.interactionFinished(request, response, { login: { accountId }, consent: { grantId: await grant.save() } });
});
console.log(issuer);
