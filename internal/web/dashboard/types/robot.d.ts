// The control API's answers about one robot, as far as the page reads them. See ../../control/openapi.yaml.

type Point = [number, number];
interface State extends Clock {
  name: string;
  pty?: string;
  tcp?: string;
  up?: string;
  values: Record<string, number | boolean | string | null | undefined>;
  display_text: string;
  boards: { id: string; mode: string; safety_ms: number | null }[];
  faults: Fault[];
}
interface Part { id: string; key: string }
interface Board extends Part { firmware: string; roles: string[]; bus: Part | null }
interface Actuator extends Part { kind: string; max: number; full_rpm: number; rad_per_us: number }
interface Sensor extends Part { class: string; x: number; y: number; yaw: number; ray: boolean }
interface World {
  walls: Point[][];
  table: Point[];
  lines: { points: Point[]; closed: boolean; width: number }[];
  lamps: Point[];
  dock: { at: Point; heading: number; reach: number } | null;
}
interface RobotBody {
  name: string;
  radius: number;
  wheeled: boolean;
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
