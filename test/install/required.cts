// eslint-disable-next-line @typescript-eslint/no-require-imports -- this is the CommonJS half
import judgelens = require("judgelens");

export const required: typeof judgelens = judgelens;
