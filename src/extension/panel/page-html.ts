import { randomBytes } from "node:crypto";
import * as vscode from "vscode";

/** Loads a page, which may run its own script and reach nothing but its own files and the images it is handed. */
export function loadPage(
  webview: vscode.Webview,
  extensionUri: vscode.Uri,
  page: "panel" | "preview" = "panel",
): void {
  const folder = vscode.Uri.joinPath(extensionUri, "dist", "panel");
  const address = (file: string): string =>
    webview.asWebviewUri(vscode.Uri.joinPath(folder, file)).toString();
  const nonce = randomBytes(18).toString("base64");
  const policy = [
    "default-src 'none'",
    "base-uri 'none'",
    "form-action 'none'",
    `script-src 'nonce-${nonce}'`,
    `style-src ${webview.cspSource}`,
    "img-src data:",
    `font-src ${webview.cspSource}`,
  ].join("; ");

  webview.options = { enableScripts: true, enableForms: false, localResourceRoots: [folder] };
  webview.html = `<!doctype html>
<html lang="en">
  <head>
    <meta charset="utf-8" />
    <meta http-equiv="Content-Security-Policy" content="${policy}" />
    <meta name="viewport" content="width=device-width, initial-scale=1" />
    <title>JudgeLens</title>
    <link rel="stylesheet" href="${address(`${page}.css`)}" />
  </head>
  <body>
    <script nonce="${nonce}" src="${address(`${page}.js`)}"></script>
  </body>
</html>`;
}
