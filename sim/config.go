package sim

import (
	"cmp"
	"fmt"
	"io"
	"time"

	"github.com/isaac-tools/isaac-sim/boards"
	"github.com/isaac-tools/isaac-sim/bodies"
	"github.com/isaac-tools/isaac-sim/physics"
	"github.com/isaac-tools/isaac-sim/protocol"
)

// Config describes one robot: first what it is, which is plain data, and then
// what is attached to it. Only Body is required.
type Config struct {
	Body    *bodies.Body
	Profile *protocol.Profile
	World   *physics.World
	// BatterySpeed hastens charge and heat only; 0 means 1.
	BatterySpeed float64
	// Links connect the robot to hosts; by default, the first transport of
	// its primary board. Methods name a link by its index here.
	Links []Link

	// Seed and Number, the robot's place in its fleet, fix all randomness.
	Seed   uint64
	Number int
	// RobotID is the id of a registered robot. Without one, MQTT topics use the
	// body hash (section 3.2).
	RobotID *[32]byte

	// Epoch is where its clock starts, for one that joins a run in progress,
	// and BootAt how long after that it is switched on.
	Epoch, BootAt time.Duration
	// Varied gives it a charge and clocks of its own, unless its body is ideal.
	Varied bool
	// Activity makes it wander while idle, press its buttons and talk.
	Activity bool

	// Memory is what the primary has stored from earlier runs. With Persists,
	// each write is a Persist effect, and is acknowledged only after a Stored input.
	Memory   boards.Memory
	Persists bool
	// Unprovisioned keeps the robot off MQTT while it has no stored configuration.
	Unprovisioned bool
	// AutoConsent presses talk for each pairing challenge.
	AutoConsent bool
	// Voice lets the robot ask, by CallVoice effects, for its voice service.
	Voice bool

	// Arena, from NewArena, is needed in a shared world, and is the same for all its robots.
	Arena *Arena
	// Entropy is where a new identity's key comes from. Without it the key
	// follows from the seed, and so is public. If it fails, the board has no
	// identity, and an event says why.
	Entropy    io.Reader
	Microphone Microphone // nil hears silence
	// NewBoard, if set, gives the board at an index of the body each time that it
	// boots, in place of the modelled firmware. The board writes to outputs.
	NewBoard func(index int, outputs boards.Outputs) Board
	// Observers watch the robot, in order. OnEvent and OnFrame make one more.
	Observers []Observer
	OnEvent   func(Event)
	OnFrame   func(Traffic)
}

// Detached returns only the plain data of the config, without what is attached.
func (c Config) Detached() Config {
	c.Arena, c.Entropy, c.Microphone, c.NewBoard = nil, nil, nil, nil
	c.Observers, c.OnEvent, c.OnFrame = nil, nil, nil
	return c
}

// Name is the body's name and the robot's number, such as "isaac-0".
func (c *Config) Name() string { return fmt.Sprintf("%s-%d", c.Body.Name, c.Number) }

func (c *Config) idWith(memory *boards.Memory) string {
	if memory.RobotID != nil {
		return fmt.Sprintf("0x%x", memory.RobotID)
	}
	return fmt.Sprintf("0x%x", *cmp.Or(c.RobotID, &c.Body.Hash))
}

// ID is the robot id of its MQTT topics at first: "0x" and 64 lowercase hex
// digits. That of a stored pairing comes before RobotID.
func (c *Config) ID() string { return c.idWith(&c.Memory) }

// Check fails if a robot cannot be built from the config.
func (c *Config) Check() error {
	for _, link := range c.Links {
		if err := c.Body.RequireTransport(link.Transport); err != nil {
			return err
		}
	}
	return boards.CheckCalibration(c.Body)
}
