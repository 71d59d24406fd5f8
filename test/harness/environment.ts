const NEEDED =
  /^(PATH|PATHEXT|HOME|USER|USERPROFILE|(LOCAL)?APPDATA|SYSTEMROOT|COMSPEC|TMPDIR|TE?MP|LANG|DISPLAY|XAUTHORITY|WAYLAND_DISPLAY|XDG_RUNTIME_DIR)$/i;

/** Only what a program needs to start, so that no provider key or proxy reaches a test. */
export function cleanEnvironment(): Record<string, string> {
  const kept: Record<string, string> = {};
  for (const [name, value] of Object.entries(process.env)) {
    if (value !== undefined && NEEDED.test(name)) kept[name] = value;
  }
  return kept;
}
