/** Gives numbers from 0 up to, but not including, 1. */
export type Random = () => number;

/** The same seed gives the same numbers on every system: a counter through MurmurHash3's mixer. */
export function seededRandom(seed: number): Random {
  let counter = mix(seed);
  return () => {
    counter = (counter + 0x9e3779b9) | 0;
    return (mix(counter) >>> 0) / 2 ** 32;
  };
}

function mix(value: number): number {
  const once = Math.imul(value ^ (value >>> 16), 0x85ebca6b);
  const twice = Math.imul(once ^ (once >>> 13), 0xc2b2ae35);
  return twice ^ (twice >>> 16);
}
