// The control API's answers about the run, its robots and their faults, as far as the page reads them. See ../../control/openapi.yaml.

interface Clock { time: number; paused: boolean }
interface Timing { count: number; p50: number; p95: number; p99: number; max: number }
interface Status extends Clock {
  intended: number;
  achieved: number;
  figures: Record<string, number>;
  counters: Record<string, number>;
  timings: Record<string, Timing | undefined>;
}
interface Brief { name: string; connected: boolean; acknowledged: boolean; mode: string; soc: number; speed: number; faults: number }
interface Fault { fault: string; on: string; do: string; name?: string; hits: number }
interface Setting { name: string; doc: string; default: string; choices?: string[] }
interface FaultKind { do: string; doc: string; on: string[]; instant: boolean; settings: Setting[] }
