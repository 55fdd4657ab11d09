// The control API's answers about one robot, as far as the page reads them. See ../../control/openapi.yaml.

type Point = [number, number];
type Value = number | boolean | string | null | undefined;
interface State extends Clock {
  name: string;
  pty?: string;
  tcp?: string;
  up?: string;
  values: Record<string, Value>;
  host_read: Record<string, { value: Value; age: number } | undefined>;
  host_read_since: number;
  display_text: string;
  host_quiet: number;
  host_silent: boolean;
  display_offset: Point;
  pairing: { status: string; ended: number | null } | null;
  neighbours: { name: string; at: Point; heading: number; radius: number }[];
  boards: { id: string; mode: string; safety_ms: number | null; stopped: boolean; safety_stops: number; last_safety_stop: number | null }[];
  faults: Fault[];
}
interface Part { id: string; key: string }
interface Board extends Part { firmware: string; roles: string[]; bus: Part | null }
interface Quantity { name: string; unit: string; reported: boolean }
interface Device extends Part { board: string; quantities: Quantity[] }
interface Actuator extends Device { kind: string; simulated: boolean; wheel?: "left" | "right"; min: number; max: number; full_rpm: number; rad_per_us: number }
interface Sensor extends Device { class: string; role: string; x: number; y: number; yaw: number; ray: boolean; range?: { max: number; no_target: number } }
interface World {
  walls: Point[][];
  solids: Point[][];
  table: Point[];
  lines: { points: Point[]; closed: boolean; width: number }[];
  lamps: Point[];
  dock: { at: Point; heading: number; reach: number } | null;
}
interface RobotBody {
  name: string;
  radius: number;
  wheeled: boolean;
  in_scenario: boolean;
  transports: string[];
  boards: Board[];
  actuators: Actuator[];
  sensors: Sensor[];
  units: Record<string, string | undefined>;
  faults: FaultKind[];
  world: World;
}

/** A part of the robot view, which is given each new state. */
interface Panel { root: HTMLElement; update(state: State): void }
