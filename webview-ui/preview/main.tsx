import "@vscode/codicons/dist/codicon.css";
import "../styles/base.css";
import "../styles/controls.css";
import "../styles/preview.css";
import { render } from "preact";
import { Placeholder } from "../components/placeholder";
import { onPreview, send } from "./host";
import { PreviewPage } from "./preview-page";

const STEPS: Record<string, number> = { ArrowLeft: -1, ArrowRight: 1 };

window.addEventListener("keydown", ({ key, target, altKey, ctrlKey, metaKey, shiftKey }) => {
  const by = STEPS[key];
  const inField = target instanceof HTMLInputElement || target instanceof HTMLSelectElement;
  if (by && !inField && !altKey && !ctrlKey && !metaKey && !shiftKey) send({ type: "step", by });
});

render(<Placeholder icon="loading">Reading the prompt's dataset…</Placeholder>, document.body);
onPreview((preview) => render(<PreviewPage preview={preview} />, document.body));
send({ type: "ready" });
