/** It gets the command's arguments and then its flags. A number that it gives is the exit code. */
type Action = (...args: never[]) => Promise<unknown>;

/** An action whose code is loaded only when its command runs. */
export function lazy<Name extends string>(
  load: () => Promise<Record<Name, Action>>,
  name: Name,
): (...args: unknown[]) => Promise<void> {
  return async (...args) => {
    // Commander's last argument is the command itself.
    const code = await (await load())[name](...(args.slice(0, -1) as never[]));
    if (typeof code === "number") process.exitCode = code;
  };
}
