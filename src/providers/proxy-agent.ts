// Reach this through `import()` alone, as it loads the whole of undici.

import { type Dispatcher, EnvHttpProxyAgent, Pool } from "undici";

export function proxyAgent(proxy: string, limits: Pool.Options): Dispatcher {
  return new EnvHttpProxyAgent({
    httpProxy: proxy,
    httpsProxy: proxy,
    // Many proxies open tunnels for HTTPS alone.
    proxyTunnel: false,
    factory: (origin, options) => new Pool(origin, { ...options, ...limits }),
  });
}
