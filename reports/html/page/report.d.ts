// The data that html_report.cpp puts in the page, and the part of Chart.js that the page uses.

type Tone = "plain" | "good" | "bad" | "caution" | "faint" | "strong";
type Phrase = { text: string; tone: Tone };
type Totals = Record<string, number>; // by status
type WrongMap = { rows: number; columns: number; cells: number[] };

type Backend = {
  label: string;
  description: string;
  file: string;
  seed: string;
  command: string;
  replay: string; // to be followed by a case
  metrics: string[];
  totals: Totals;
  composed: number;
};

type Quantity = "seconds" | "gflops" | "gbps" | "error";
// The cases of about one size. Each quantity has its least value, geometric mean and greatest value.
type SizeBin = { size: number; cases: number } & Partial<Record<Quantity, [number, number, number]>>;

type MatrixCell = {
  totals: Totals;
  composed: number;
  wrong: number;
  accuracy: string;
  speed: Phrase;
  faster: number;
  slower: number;
  ranked: number;
  modelled: boolean;
  points: SizeBin[];
};
type FunctionSummary = { name: string; answers: Phrase; cells: MatrixCell[] };

type Finding = {
  backend: string;
  function: string;
  status: string;
  cause: string;
  count: number;
  skipped: number;
  reason: string;
  printed: string;
  replay: string;
  known: boolean;
  map: WrongMap | null;
};
type Trait = { backend: string; trait: string; functions: string[]; replay: string };

type Report = {
  version: string;
  verdict: Phrase;
  basis: string; // the totals in words, and their caveats
  totals: Totals;
  remarks: Phrase[];
  backends: Backend[];
  functions: FunctionSummary[];
  findings: Finding[];
  traits: Trait[];
  rowCount: number; // of which the page may hold a sample
};

type CaseCell = {
  status: string;
  text?: string; // if it was spelt otherwise than its row
  wrong?: boolean;
  reason?: string;
  printed?: string;
  trait?: string;
  composed?: string; // how
  error?: number | null; // null is not finite
  map?: WrongMap;
  seconds?: number;
  modelled?: boolean;
  spread?: number;
  first?: number;
  speed?: [ratio: number, pace: string];
  metrics?: (number | null)[];
};
type CaseRow = { function: string; text: string; answers: string; cells: (CaseCell | null)[] };

declare class Chart {
  constructor(canvas: HTMLCanvasElement, configuration: object);
  static defaults: { color: string; borderColor: string; animation: boolean; maintainAspectRatio: boolean };
  static getChart(canvas: HTMLCanvasElement): Chart | undefined;
  destroy(): void;
}
