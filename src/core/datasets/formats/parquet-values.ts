import { isUtf8 } from "node:buffer";
import type { SchemaElement, SchemaTree } from "hyparquet";
import { LosslessNumber } from "lossless-json";
import { imageTypeOf } from "../../images/hold-image";
import { isObject, type JsonObject } from "../../json";
import type { Notify } from "./record";
import { setField } from "./tree";
import { sizeCounter } from "./whole-file";

const NANOSECONDS = { MILLIS: 1_000_000n, MICROS: 1000n, NANOS: 1n };
const SECOND = 1_000_000_000n;

/** Turns one file's values into those that JSON has, with every digit kept. */
export class ParquetValues {
  /** A text is stored once, however many rows hold it. */
  private readonly countSize = sizeCounter();
  private readonly noticed = new Set<string>();

  constructor(private readonly notify: Notify) {}

  /** Has the reader leave decimals and times as whole numbers, since it would round them. */
  static asStored = (element: SchemaElement): SchemaElement =>
    isDecimal(element) || timeOf(element)
      ? { ...element, converted_type: undefined, logical_type: undefined }
      : element;

  read(value: unknown, node: SchemaTree): unknown {
    if (value === null || value === undefined) return null;
    if (Array.isArray(value)) return value.map((item) => this.read(item, itemOf(node)));
    if (value instanceof Uint8Array) return this.readBytes(value, node);
    if (value instanceof Date) return dateText(value, node.element);
    if (isObject(value)) return this.readObject(value, node);
    if (typeof value === "string") this.countSize(value.length);
    const isNumber = typeof value === "number" || typeof value === "bigint";
    return isNumber ? readNumber(value, node.element) : value;
  }

  private readObject(value: JsonObject, node: SchemaTree): unknown {
    // Hugging Face stores an image as its bytes and the path that it came from.
    if (value.bytes instanceof Uint8Array && "path" in value) {
      return this.readBytes(value.bytes, node);
    }
    const isMap = node.element.converted_type === "MAP";
    const object: JsonObject = {};
    for (const [key, member] of Object.entries(value)) {
      const child = isMap
        ? node.children[0]?.children[1]
        : node.children.find(({ element }) => element.name === key);
      this.countSize(key.length);
      setField(object, key, this.read(member, child ?? node));
    }
    return object;
  }

  private readBytes(value: Uint8Array, { element, path: [column = ""] }: SchemaTree): unknown {
    this.countSize(value.length);
    const bytes = Buffer.from(value.buffer, value.byteOffset, value.length);
    if (isDecimal(element)) {
      const whole = BigInt(`0x0${bytes.toString("hex")}`);
      return readNumber(BigInt.asIntN(bytes.length * 8, whole), element);
    }
    const image = imageTypeOf(bytes);
    if (image) return `data:image/${image};base64,${bytes.toString("base64")}`;
    if (isUtf8(bytes) && !bytes.includes(0)) return bytes.toString();
    if (!this.noticed.has(column)) {
      this.notify(`"${column}" holds bytes that are neither text nor an image. They are left out.`);
    }
    this.noticed.add(column);
    return null;
  }
}

/** A list's items lie two levels down, or one in the files of older writers. */
function itemOf(node: SchemaTree): SchemaTree {
  const [repeated] = node.children;
  if (node.element.converted_type !== "LIST" || !repeated) return node;
  const [only, ...others] = repeated.children;
  return only && others.length === 0 ? only : repeated;
}

function isDecimal({ converted_type: type, logical_type: logical }: SchemaElement): boolean {
  return type === "DECIMAL" || logical?.type === "DECIMAL";
}

type Time = Extract<SchemaElement["logical_type"], { unit: unknown }>;

function timeOf({ logical_type: type }: SchemaElement): Time | undefined {
  return type?.type === "TIMESTAMP" || type?.type === "TIME" ? type : undefined;
}

function readNumber(value: number | bigint, element: SchemaElement): unknown {
  const time = timeOf(element);
  if (time) return timeText(BigInt(value) * NANOSECONDS[time.unit], time);
  if (isDecimal(element)) return decimal(BigInt(value), element.scale ?? 0);
  if (typeof value === "bigint") {
    return Number.isSafeInteger(Number(value)) ? Number(value) : decimal(value, 0);
  }
  if (!Number.isFinite(value)) return Number.isNaN(value) ? null : String(value);
  if (element.type !== "FLOAT") return value;
  // A 32-bit 0.1 would read 0.10000000149011612.
  for (let digits = 1; ; digits++) {
    const short = Number(value.toPrecision(digits));
    if (Math.fround(short) === value) return short;
  }
}

function decimal(whole: bigint, scale: number): LosslessNumber {
  const digits = String(whole < 0n ? -whole : whole).padStart(scale + 1, "0");
  const number = scale > 0 ? `${digits.slice(0, -scale)}.${digits.slice(-scale)}` : digits;
  return new LosslessNumber(whole < 0n ? `-${number}` : number);
}

/** As pandas writes it in a CSV: `2024-02-29 13:05:09.123456+00:00`. */
function timeText(nanoseconds: bigint, { type, isAdjustedToUTC }: Time): string {
  const part = ((nanoseconds % SECOND) + SECOND) % SECOND;
  const seconds = Number((nanoseconds - part) / SECOND);
  const [day = "", time = ""] = new Date(seconds * 1000).toISOString().split(/[T.]/);
  const fraction = `.${String(part).padStart(9, "0")}`.replace(/\.0+$|(000)+$/, "");
  if (type === "TIME") return time + fraction;
  return `${day} ${time}${fraction}${isAdjustedToUTC ? "+00:00" : ""}`;
}

/** For days, and for the timestamps of older writers. */
function dateText(date: Date, { converted_type: type }: SchemaElement): string {
  const nanoseconds = BigInt(date.getTime()) * NANOSECONDS.MILLIS;
  const text = timeText(nanoseconds, { type: "TIMESTAMP", unit: "NANOS", isAdjustedToUTC: false });
  return type === "DATE" ? text.replace(/ .*/, "") : text;
}
