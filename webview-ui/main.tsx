import "@vscode/codicons/dist/codicon.css";
import "./styles/base.css";
import "./styles/controls.css";
import "./styles/summary.css";
import "./styles/tabs.css";
import "./styles/results.css";
import "./styles/detail.css";
import "./styles/reference.css";
import "./styles/rubric.css";
import "./styles/rag.css";
import "./styles/agent.css";
import "./styles/checks.css";
import "./styles/ranking.css";
import "./styles/one-off.css";
import "./styles/compare.css";
import { render } from "preact";
import { App } from "./app";

render(<App />, document.body);
