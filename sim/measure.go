package sim

import (
	"github.com/isaac-tools/isaac-sim/boards"
	"github.com/isaac-tools/isaac-sim/protocol"
	"github.com/isaac-tools/isaac-sim/sim/metrics"
)

// Metrics is what has been counted and timed so far. The robot keeps changing it.
func (r *Robot) Metrics() *metrics.Set { return &r.metrics }

// AddTo adds the robot to the totals of its run. A wait for the host that is
// still open counts at its length so far.
func (r *Robot) AddTo(totals *metrics.Totals) {
	totals.Set.Merge(&r.metrics)
	var open metrics.Set
	r.countOpenWaits(&open)
	totals.AddOpenWaits(&open)
	if _, silent := r.HostSilence(); silent {
		totals.Silent++
	}
	totals.Robots++
	totals.Connected += int(Truth(r.Connected()))
	totals.Acknowledged += int(Truth(r.Acknowledged()))
}

// Connected reports whether any link to a host has a session.
func (r *Robot) Connected() bool {
	for link := range r.config.Links {
		if r.IsUp(link) {
			return true
		}
	}
	return false
}

var counterOf = map[boards.NoteKind]metrics.Counter{
	boards.SafetyStop: metrics.SafetyStops, boards.NackSent: metrics.NacksSent,
	boards.UnknownType: metrics.ErrsSent, boards.Malformed: metrics.ErrsSent, boards.Refused: metrics.ErrsSent,
	boards.NackReceived: metrics.NacksReceived, boards.ErrReceived: metrics.ErrsReceived,
}

func (l *link) measureSent(frame protocol.Frame) {
	r := l.robot
	r.metrics.Counters[metrics.Sent]++
	switch t, _ := r.config.Profile.Type(frame.ID()); t {
	case protocol.TypePing:
		l.measureBoardPing(l.timeMsOf(frame))
	case protocol.TypeHello:
		if quirks := &r.nodes[0].quirks; quirks.BodyHash != nil || quirks.ProtoVer != nil {
			r.excuseSilence(r.now, forGood) // a host may refuse such a board
		}
	}
}

func (l *link) measureReceived(frame protocol.Frame) {
	if l.robot.manual != nil {
		return // The frame is not a host's.
	}
	l.robot.metrics.Counters[metrics.Received]++
	switch t, _ := l.robot.config.Profile.Type(frame.ID()); {
	case t == protocol.TypePing && frame.Intact():
		l.measureHostPing()
	case t == protocol.TypePong && frame.Intact():
		l.measurePong(l.timeMsOf(frame))
	}
}

// timeMsOf reads the t_ms of a PING or a PONG; 0 if it is malformed.
func (l *link) timeMsOf(frame protocol.Frame) uint32 {
	if l.parser == nil {
		l.parser = l.robot.config.Profile.NewParser()
	}
	m, err := l.parser.Parse(frame)
	if err != nil {
		return 0
	}
	return uint32(protocol.TypeOf(m).Fields()[0].Int(m))
}
