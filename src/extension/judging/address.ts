import * as vscode from "vscode";

/** Asks for a server's address. Undefined if the user backs out. */
export async function askAddress(options: vscode.InputBoxOptions): Promise<string | undefined> {
  const address = await vscode.window.showInputBox({
    ...options,
    ignoreFocusOut: true,
    validateInput: addressProblem,
  });
  return address?.trim();
}

export function originOf(address: string | undefined): string | undefined {
  return address !== undefined && URL.canParse(address) ? new URL(address).origin : undefined;
}

function addressProblem(text: string): string | undefined {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (url?.protocol !== "http:" && url?.protocol !== "https:") {
    return "Enter an address that starts with http:// or https://.";
  }
  // Azure shows its addresses with this one.
  url.searchParams.delete("api-version");
  if (url.username || url.password || url.search) {
    return "Leave out passwords and queries. JudgeLens asks for a key when it needs one.";
  }
  return undefined;
}
