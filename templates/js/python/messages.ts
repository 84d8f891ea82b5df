// The JSON messages that the page exchanges with Python. Type declarations only.

/** Each control's serialized value, by control name. Only Python parses them. */
export type ControlValues = Record<string, string>;
export type DemoStep = { set: ControlValues } | { press: string };

export interface DemoRequest {
  demo: string;
  /** The values of the last reply, to which `steps` apply in order. */
  values: ControlValues;
  steps: DemoStep[];
}

export interface DemoReply {
  values: ControlValues;
  /** Validation errors by control name. */
  errors: Record<string, string>;
  notice: string;
  /** Null if the values were rejected. */
  frame: Frame | null;
}

export interface Frame {
  sentence: string;
  /** By table name: a JSON object of columns by name. */
  tables: Record<string, string>;
  /** A JSON array of `ReadoutNode`. */
  readouts: string;
  /** The names of the charts to hide. */
  hidden: string[];
  options: Record<string, ControlOptions>;
}

export interface ControlOptions {
  labels: [value: string, label: string][];
  /** The values of the options that the frame used. */
  chosen: string[];
}

/** A text node or an element. */
export type ReadoutNode =
  | string
  | [tag: string, attributes: Record<string, string>, children: ReadoutNode[]];

export interface FileChunk {
  /** The file control, as `DEMO.name`. */
  slot: string;
  /** The upload id, which is the control's value. */
  ticket: string;
  /** The chunk's offset in the file, in bytes. */
  at: number;
  last: boolean;
  base64: string;
}

export interface ExerciseRequest {
  code: string;
  cases: [call: string, expected: string, advice: string][];
}

/** All fields but `passed` are plain text about the first failure, or "". */
export interface ExerciseReport {
  /** The number of cases that passed. */
  passed: number;
  printed: string;
  call: string;
  expected: string;
  actual: string;
  error: string;
  advice: string;
}

export interface GoalRequest {
  /** The question's module. */
  name: string;
  demo: string;
  values: ControlValues;
}

export interface GoalVerdict {
  met: boolean;
  message: string;
}

export interface VariantRequest {
  /** The question's module. */
  name: string;
  seed: number;
}

/** HTML by `data-part`, already escaped. */
export type VariantParts = Record<string, string>;
