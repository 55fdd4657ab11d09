// The control API's answers about the run, its robots and their faults, as far as the page reads them. See ../../control/openapi.yaml.

interface Clock { time: number; paused: boolean }
interface Timing { count: number; p50: number; p95: number; p99: number; max: number; unanswered?: number }
type Timings = Record<string, Timing | undefined>;
interface Status extends Clock {
  intended: number;
  achieved: number;
  figures: Record<string, number>;
  counters: Record<string, number>;
  timings: Timings;
  recent: { since: number; timings: Timings };
  virtual: boolean;
}
interface Brief {
  name: string;
  connected: boolean;
  acknowledged: boolean;
  mode: string;
  soc: number;
  speed: number;
  faults: number;
  quiet?: number;
  silent?: boolean;
  unplugged?: boolean;
  safety_stop?: boolean;
}
interface Fault { id: string; fault: string; on: string; do: string; name?: string; hits: number }
interface Setting { name: string; doc: string; default: string; choices?: string[]; not_on?: string[] }
interface FaultKind { do: string; doc: string; on: string[]; instant: boolean; settings: Setting[] }

/** What the fleet's panels are given of one interval. */
interface FleetSample {
  status: Status;
  robots: Brief[];
  /** Where the interval lies on the plots, in real seconds during which the clock ran. */
  from: number;
  to: number;
  /** How fast a count grew, for each simulated second; NaN if none passed. */
  rate(count: (status: Status) => number): number;
  /** Simulated seconds for each real one. */
  pace: number;
}
