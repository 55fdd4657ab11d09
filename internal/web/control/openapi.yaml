openapi: 3.0.3
info:
  title: isaac-sim control API
  version: "1"
  description: >
    Served by `isaac-sim run --http ADDR`. Requests are JSON or YAML, of at most 256 KiB.
    Times are simulated seconds, lengths metres and angles radians.
security: [{}, {token: []}]
paths:
  /api/status:
    get:
      summary: The clock, and the totals of the run so far.
      responses:
        "200": {description: The status., content: {application/json: {schema: {$ref: "#/components/schemas/Status"}}}}
        default: &problem {$ref: "#/components/responses/Problem"}
  /api/robots:
    get:
      summary: List the robots.
      parameters: [&robot {$ref: "#/components/parameters/Robot"}]
      responses:
        "200": {description: Oldest first., content: {application/json: {schema: {type: array, items: {$ref: "#/components/schemas/Brief"}}}}}
        default: *problem
    post:
      summary: Add robots, on the run's transports.
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                body: {type: string, description: "The name of one of the run's bodies, or a built-in; never a file. By default the run's first."}
                count: {type: integer, minimum: 1, maximum: 10000, default: 1}
      responses:
        "200": {description: Where the new robots are., content: {application/json: {schema: {type: array, items: {$ref: "#/components/schemas/Place"}}}}}
        default: *problem
  /api/robots/{name}:
    parameters: [&name {$ref: "#/components/parameters/Name"}]
    get:
      summary: The truth about one robot, at one instant.
      responses:
        "200": {description: Its state., content: {application/json: {schema: {$ref: "#/components/schemas/State"}}}}
        default: *problem
    delete:
      summary: Remove a robot, and close its ports.
      responses: &clock
        "200": {description: It is done., content: {application/json: {schema: {$ref: "#/components/schemas/Clock"}}}}
        default: *problem
  /api/robots/{name}/body:
    parameters: [*name]
    get:
      summary: What does not change about a robot, its world included.
      responses:
        "200": {description: Its body., content: {application/json: {schema: {$ref: "#/components/schemas/Body"}}}}
        default: *problem
  /api/robots/{name}/drive:
    parameters: [*name]
    post:
      summary: Drive a robot that has no host, for a second of real time; repeat the request to go on.
      description: >
        The commands are those of CMD_ACTUATOR, and 0 for an actuator that is left out. They pass the link's faults and the firmware,
        and count in no metric or check of a host. It ends as soon as a host is attached.
        It gets 409 while one is, if no link that carries commands is open, and for a robot of a scenario.
      requestBody:
        required: true
        content:
          application/json:
            schema: {type: object, additionalProperties: {type: integer}}
            example: {left: 600, right: 600}
      responses: *clock
    delete:
      summary: End the drive, and leave the boards idle.
      responses: *clock
  /api/robots/{name}/hold:
    parameters: [*name, {name: button, in: query, required: true, schema: {type: string}, example: talk}]
    post:
      summary: Hold a button for a second of real time; repeat the request to go on. The step `hold` has no such limit.
      responses: *clock
    delete:
      summary: Let the button go.
      responses: *clock
  /api/actions:
    parameters: [*robot]
    post:
      summary: Do one step of a scenario, or a list of them.
      description: >
        Any step that takes no time and runs no program. All are checked before any is done.
        Those that send frames do so as if from the attached host, and get 409 if there is none.
      requestBody:
        required: true
        content:
          application/json:
            schema: {oneOf: [{type: object}, {type: array, items: {type: object}}]}
            example: {press: talk}
      responses: *clock
  /api/faults:
    parameters: [*robot]
    get:
      summary: List the faults in force.
      responses: &faults
        "200": {description: The faults now in force., content: {application/json: {schema: {$ref: "#/components/schemas/Faults"}}}}
        default: *problem
    post:
      summary: Begin a fault, written as in a scenario.
      requestBody:
        required: true
        content:
          application/json:
            schema: {type: object, required: ["on", do]}
            example: {"on": usb, do: drop, for: 2s}
      responses: *faults
    delete:
      summary: End faults.
      parameters:
        - {name: name, in: query, schema: {type: string, default: all}, description: "Their `name`, `on` or `do`, or the `id` of one; 404 if none in force has it."}
      responses: *faults
  /api/pause:
    post:
      summary: Halt the clock. On the real clock, boards still answer their hosts. On the virtual clock, the host halts too.
      responses: *clock
  /api/resume:
    post:
      summary: Let the clock run.
      responses: *clock
  /api/step:
    post:
      summary: Run for a time, at the usual pace, and pause. The answer comes then.
      requestBody:
        content:
          application/json:
            schema: {type: object, properties: {for: {type: string, default: 20ms, description: At most 60s.}}}
      responses: *clock
  /api/events:
    parameters: [*robot]
    get:
      summary: Stream events, and on request frames, one JSON object a line.
      description: All that happens after the headers arrive is in the stream, or counted by an entry of the kind `dropped`.
      parameters:
        - {name: frames, in: query, schema: {type: boolean, default: false}}
        - name: after
          in: query
          description: >-
            Poll one robot, and hold no stream. Give `now`, and from then on the last answer's Next-After. Entries are gathered
            until 10 s after the last poll, for up to 256 robots, and an entry of the kind `dropped` stands for any that are missing.
          schema: {type: string}
      responses:
        "200":
          description: A stream ends with the run.
          headers: {Next-After: {description: The value of `after` for the next poll., schema: {type: string}}}
          content: {application/x-ndjson: {schema: {$ref: "#/components/schemas/Entry"}}}
        default: *problem
  /api/openapi.yaml:
    get:
      summary: This file.
      responses:
        "200": {description: OpenAPI 3., content: {application/yaml: {}}}
        default: *problem
  /metrics:
    get:
      summary: The totals, for Prometheus.
      responses:
        "200": {description: The text format., content: {text/plain: {}}}
        default: *problem
components:
  securitySchemes:
    token: {type: http, scheme: bearer, description: Needed if the simulator has ISAAC_SIM_HTTP_TOKEN set.}
  parameters:
    Name: {name: name, in: path, required: true, schema: {type: string}, example: isaac-0}
    Robot: {name: robot, in: query, schema: {type: array, items: {type: string}}, description: Only these robots; by default all.}
  responses:
    Problem:
      description: >
        400 for a mistake in the request or its query, 401 without the token, 403 for another site, 404 for an unknown route, robot or fault,
        405 for the wrong method, 409 for what this run cannot do now, 413 for too large a request, and 429 past 64 streams.
      content: {application/json: {schema: {type: object, required: [error], properties: {error: &text {type: string}}}}}
  schemas:
    Clock:
      type: object
      required: [time, paused]
      properties:
        time: &number {type: number}
        paused: &flag {type: boolean}
    Status:
      type: object
      additionalProperties: false
      properties:
        time: *number
        paused: *flag
        seed: &count {type: integer}
        intended: {type: integer, description: Frames that hosts should have had.}
        achieved: {type: integer, description: Frames that left for hosts.}
        figures: {type: object, additionalProperties: *number, description: "Named as in thresholds, like the next two."}
        counters: {type: object, additionalProperties: *count}
        timings: &timings
          type: object
          description: In ms. One with no samples is left out.
          additionalProperties:
            type: object
            additionalProperties: false
            properties: {count: *count, min: *number, p50: *number, p95: *number, p99: *number, max: *number, unanswered: *count}
        recent:
          type: object
          description: >
            The timings since a request for the status that is at least 0.9 s old in real time, or else since the run began.
            They hold the waits that ended in that time, and those still open at their lengths so far.
          additionalProperties: false
          properties:
            since: {type: number, description: The simulated time at which that began.}
            timings: *timings
        virtual: {type: boolean, description: The clock is virtual.}
    Brief:
      type: object
      additionalProperties: false
      properties:
        name: *text
        connected: *flag
        acknowledged: *flag
        mode: {type: string, description: "The primary's, or `off`."}
        soc: {type: number, description: From 0 to 1.}
        speed: *number
        faults: *count
        quiet: {type: integer, description: "Whole seconds for which the host has sent nothing, once that is too long. `acknowledged` stays true, since the board does not know."}
        silent: {type: boolean, description: "Nothing excuses `quiet`; the figure `silent` counts these."}
        unplugged: {type: boolean, description: "A link has the fault `disconnect`."}
        safety_stop: {type: boolean, description: "A board has made a safety stop, and has had no command or PING since."}
    Place:
      type: object
      description: As in the ready file.
      additionalProperties: false
      properties: {name: *text, body_hash: *text, robot_id: *text, pty: *text, tcp: *text, up: *text, down: *text, ble_address: *text}
    State:
      type: object
      additionalProperties: false
      properties:
        name: *text
        body_hash: *text
        robot_id: *text
        pty: *text
        tcp: *text
        up: *text
        down: *text
        ble_address: *text
        time: *number
        paused: *flag
        values:
          type: object
          description: Named as in scenarios. Each is a number, a flag or a name; null while unknown.
          additionalProperties: {nullable: true}
        host_read:
          type: object
          description: >
            The last readings of SENSE and ENC that reached a host, after noise and faults, with the names and units of `values`.
            They are kept from the first request for this robot, until there has been none for 30 s.
          additionalProperties: {type: object, additionalProperties: false, properties: {value: {nullable: true}, age: *number}}
        host_read_since: {type: number, description: When they began to be kept.}
        host_quiet: {type: integer, description: "Whole seconds for which its host has sent nothing, once that is too long; otherwise 0."}
        host_silent: {type: boolean, description: Nothing excuses that.}
        display_text: *text
        display_offset: {type: array, items: *number, description: The calibration's `offset_px`.}
        pairing:
          type: object
          nullable: true
          description: The last challenge.
          additionalProperties: false
          properties:
            status: {type: string, enum: [WAITING, SIGNED, REJECTED, TIMEOUT, BUSY, NO_IDENTITY]}
            ended: {type: number, nullable: true}
        neighbours:
          type: array
          description: The other robots of a shared world, nearest first.
          maxItems: 100
          items: {type: object, additionalProperties: false, properties: {name: *text, at: {type: array, items: *number}, heading: *number, radius: *number}}
        boards:
          type: array
          items:
            type: object
            additionalProperties: false
            properties:
              id: *text
              mode: *text
              safety_ms: {type: integer, nullable: true, description: "Left before a safety stop, if that timer is running."}
              stopped: {type: boolean, description: "From a safety stop until the next command, PING or change of mode."}
              safety_stops: {type: integer, description: "This board's, including any while it was driven by hand."}
              last_safety_stop: {type: number, nullable: true}
        faults: {$ref: "#/components/schemas/Faults"}
    Faults:
      type: array
      items:
        type: object
        additionalProperties: false
        properties:
          robot: *text
          fault: {type: string, description: As a scenario would write it.}
          "on": *text
          do: *text
          name: *text
          since: *number
          hits: {type: integer, description: Frames or readings that it has changed.}
          id: {type: string, description: "A name that no other fault has, such as `isaac-0#3`."}
    Entry:
      type: object
      additionalProperties: false
      required: [time, kind, text]
      properties:
        time: *number
        robot: *text
        kind: {type: string, description: "`frame`, `bytes` for those that are no frame, `dropped`, or an event's, such as `safety_stop`."}
        board: *text
        link: *text
        text: *text
        dir: {type: string, enum: [to_host, to_board]}
        type: *text
        hex: {type: string, description: All the bytes. Left out if they may hold a secret.}
        header: {type: string, description: "The header of a frame that has no `hex`."}
        fates:
          type: array
          description: What happened to it. Left out if it arrived as it was sent, and was not refused.
          items: {type: string, enum: [injected, duplicated, corrupted, truncated, delayed, dropped, link_lost, overflowed, unheard, swallowed, skipped, unfinished, refused]}
        outcome: {type: string, description: "The fates in words, with the delay or the NACK or ERR."}
        sent: {type: string, description: The frame as it was before a fault damaged it.}
        why: {type: string, description: The cause of an ERR or a NACK.}
    Body:
      type: object
      description: A part's `id` is for steps and faults, and its `key` for the names of values.
      additionalProperties: false
      properties:
        name: *text
        radius: *number
        track: *number
        wheeled: *flag
        in_scenario: {type: boolean, description: "A scenario judges it, so it cannot be driven by hand."}
        links: &texts {type: array, items: *text}
        transports: {type: array, items: *text, description: "Its host links, as named in faults and values."}
        boards:
          type: array
          items:
            type: object
            additionalProperties: false
            properties: {id: *text, key: *text, firmware: *text, roles: *texts, bus: {type: object, nullable: true, properties: {id: *text, key: *text}}}
        actuators:
          type: array
          items:
            type: object
            additionalProperties: false
            properties:
              id: *text
              key: *text
              kind: *text
              min: *count
              max: *count
              full_rpm: {type: number, description: "Rated, unloaded, at `max`; 0 for a servo."}
              rad_per_us: {type: number, description: How far a servo turns for each µs of pulse; 0 for any other kind.}
              simulated: {type: boolean, description: False for an unknown kind.}
              board: *text
              wheel: {type: string, enum: [left, right]}
              quantities: &quantities
                type: array
                description: The values that describe the part.
                items:
                  type: object
                  additionalProperties: false
                  properties:
                    name: *text
                    unit: {type: string, description: "`%` is for a fraction from 0 to 1."}
                    reported: {type: boolean, description: SENSE or ENC can carry it.}
        sensors:
          type: array
          items:
            type: object
            additionalProperties: false
            properties:
              id: *text
              key: *text
              class: *text
              role: *text
              board: *text
              x: *number
              "y": *number
              yaw: *number
              ray: {type: boolean, description: A range finder that looks level.}
              range: {type: object, description: "A range finder's reach, and what it reads beyond that.", properties: {max: *number, no_target: *number}}
              quantities: *quantities
        units: {type: object, additionalProperties: *text, description: Of the values that have one.}
        faults:
          type: array
          items:
            type: object
            additionalProperties: false
            properties:
              do: *text
              doc: *text
              "on": *texts
              instant: *flag
              settings: {type: array, items: {type: object, additionalProperties: false, properties: {name: *text, doc: *text, default: *text, choices: *texts, not_on: {type: array, items: *text, description: The targets that do not take this setting.}}}}
        world:
          type: object
          additionalProperties: false
          properties:
            table: &points {type: array, items: &point {type: array, items: *number, minItems: 2, maxItems: 2}}
            walls: {type: array, items: *points}
            solids: {type: array, items: *points, description: The outlines of obstacles.}
            lines: {type: array, items: {type: object, properties: {points: *points, closed: *flag, width: *number}}}
            lamps: *points
            dock: {type: object, nullable: true, properties: {at: *point, heading: *number, reach: *number}}
