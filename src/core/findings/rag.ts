export interface Claim {
  text: string;
  supported: boolean;
  /** The contexts that it rests on, counted from 1. */
  contexts: number[];
}

export interface RagFindings {
  mode: "rag";
  claims: Claim[];
}
