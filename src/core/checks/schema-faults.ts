import { type Check, schemaOf } from "./check";

export function hasSchema(checks: Check[] | undefined): checks is Check[] {
  return checks?.some(schemaOf) ?? false;
}

/** The checks whose JSON Schema is not valid. Each fault reads on from the name of its place. */
export async function schemaFaults(checks: Check[]): Promise<{ index: number; fault: string }[]> {
  const { compileSchema } = await import("./compile-schema");
  return checks.flatMap((check, index) => {
    const schema = schemaOf(check);
    const compiled = schema && compileSchema(schema);
    return compiled && "fault" in compiled ? [{ index, fault: compiled.fault }] : [];
  });
}
