// The package's index also loads fetch, WebSocket, mocks and caches, which doubles the wait.
declare module "undici/lib/dispatcher/agent.js" {
  import { Agent } from "undici";

  export default Agent;
}
