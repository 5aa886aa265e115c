// The data that html_report.cpp and page_cases.cpp put in the page, and the types that its scripts share.

type Tone = "plain" | "good" | "bad" | "caution" | "faint" | "strong";
type Phrase = { text: string; tone: Tone };
type Totals = Record<string, number>; // by status
type OptionValues = Record<string, string>;
type WrongMap = { rows: number; columns: number; cells: number[] };

type Backend = {
  label: string;
  plugin: string;
  marks: string[]; // what may tell it from another backend of its plugin, the most telling first
  description: string;
  file: string;
  seed: string;
  command: string;
  replay: string; // to be followed by a case
  metrics: string[];
  defaults: OptionValues; // of the plugin's own options
  totals: Totals;
  composed: number;
  unreached: string[] | null; // the functions that an incomplete run did not get to; null if that is not known
};

type Paces = {
  ranked: number;
  faster: number;
  slower: number;
  overLimit: number;
  worst: number;
  isRegression: boolean;
};
type MatrixCell = {
  totals: Totals;
  composed?: number;
  wrong?: number;
  error?: number; // the worst of the cases that passed
  speed?: Phrase;
  paces?: Paces;
};
type FunctionSummary = {
  name: string;
  rows: number; // of which the page may hold a sample
  unset: OptionValues; // the usual values of options that a case does not set
  answers?: Phrase;
  reference?: number;
  cells: MatrixCell[];
};

// One cause, with a part for each function that shows it.
type Finding = {
  headline: string;
  severity: string;
  known: boolean;
  count: number;
  skipped: number;
  also: string;
  reason: string;
  printed: string;
  replay: string;
  map: WrongMap | null;
  parts: { backend: string; function: string; cause: string; count: number; replay: string }[];
};
type Trait = { backend: string; trait: string; functions: string[]; replay: string };

type Report = {
  version: string;
  verdict: Phrase;
  basis: string; // the totals in words, and their caveats
  totals: Totals;
  knownFailures: number;
  isComparison: boolean;
  allowedRatio: number | null;
  remarks: Phrase[];
  backends: Backend[];
  functions: FunctionSummary[];
  findings: Finding[]; // the worst first
  traits: Trait[];
};

type Cell = {
  status: string;
  text?: string; // if it was spelt otherwise than its row
  unset?: OptionValues;
  wrong?: boolean;
  reason?: string;
  printed?: string;
  trait?: string;
  composed?: string; // how
  error?: number | null; // null is not finite
  map?: WrongMap;
  seconds?: number;
  gflops?: number;
  gbps?: number;
  modelled?: boolean;
  spread?: number;
  first?: number;
  speed?: [ratio: number, pace: string];
  metrics?: (number | null)[];
};
type Row = {
  place: number; // among the page's rows; set by the page
  function: string;
  text: string;
  unset?: OptionValues; // where they differ from the function's
  size?: number;
  answers?: string;
  findings?: Record<number, number[]>; // for each backend that failed, the findings that it may belong to
  cells: (Cell | null)[];
};

// One backend's part of a row. Its options are read from its text when they are first needed.
type Case = { row: Row; cell: Cell; backend: number; options?: Map<string, string> };

type Quantity = {
  key: string;
  title: string;
  text: (value: number) => string;
  of: (one: Case) => number | undefined; // infinite for a failure without a finite error
};
// What a plot can have along its x axis.
type Variable = { key: string; title: string; of: (one: Case) => string | undefined };

type Point = { x: string; y: number; least: number; most: number; cases: Case[] };
type Series = { name: string; colour: number; marker: number; isModelled: boolean; points: Point[] };
type Plot = {
  title: string;
  x: Variable;
  y: Quantity;
  xScale: string;
  yScale: string;
  hasLines: boolean;
  series: Series[];
  guides: { y: number; name: string }[];
  notes: string[];
};
// `share` gives a place from 0 to 1.
type Axis<Value> = { share: (value: Value) => number; ticks: { share: number; text: string }[] };
type Theme = { text: string; faint: string; line: string; panel: string; bad: string };
