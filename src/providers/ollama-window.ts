import type { Message } from "../core/models/model";

const SMALLEST = 8192;
/** Memory grows with the window, so anything larger is the user's choice. */
const LARGEST = 32_768;
const BYTES_PER_TOKEN = 3;
const ROOM_FOR_REPLY = 2048;

const sizes = new Map<string, number>();

/** A model's `num_ctx`. Ollama reloads the model at each change, so it doubles and never shrinks. */
export class ContextWindow {
  constructor(private readonly endpoint: string) {}

  sizeFor(messages: Message[], maxTokens = ROOM_FOR_REPLY): number {
    return this.growTo(bytesOf(messages) / BYTES_PER_TOKEN + maxTokens);
  }

  /** After an overflow: whether a larger window is now in use that may hold these messages. */
  widen(tried: number, messages: Message[]): boolean {
    // No text has more tokens than bytes. If those fit, the limit was the model's own.
    return bytesOf(messages) > tried && this.growTo(tried * 2) > tried;
  }

  private growTo(tokens: number): number {
    let size = sizes.get(this.endpoint) ?? SMALLEST;
    while (size < tokens && size < LARGEST) size *= 2;
    sizes.set(this.endpoint, size);
    return size;
  }
}

function bytesOf(messages: Message[]): number {
  return messages.reduce((sum, { content }) => sum + Buffer.byteLength(content), 0);
}
