package protocol

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"time"
)

// Audio on the wire (section 2.8): signed 16-bit mono.
const (
	SampleRate   = 16000
	ChunkSamples = 256
	ChunkTime    = ChunkSamples * time.Second / SampleRate
)

// maxChunks is what the default profile's `total` can count.
const maxChunks = math.MaxUint16

// SkillChunks splits a rule bundle into the messages that load it.
func (p *Profile) SkillChunks(bundle []byte) (chunks []*SkillLoad, err error) {
	pieces := slices.Collect(slices.Chunk(bundle, p.Capacity(TypeSkillLoad)))
	switch {
	case len(pieces) == 0:
		return nil, errors.New("the bundle is empty")
	case len(pieces) > maxChunks:
		return nil, fmt.Errorf("the bundle takes %d chunks, and the limit is %d", len(pieces), maxChunks)
	}
	for i, piece := range pieces {
		chunks = append(chunks, &SkillLoad{Chunk: i, Total: len(pieces), Data: piece})
	}
	return chunks, nil
}

// AudioChunks splits samples into the messages that play them. They make one
// clip, or several if they last longer than one can.
func AudioChunks(samples []int16) (chunks []*CmdAudioPlay) {
	for clip := range slices.Chunk(samples, maxChunks*ChunkSamples) {
		pieces := slices.Collect(slices.Chunk(clip, ChunkSamples))
		for i, piece := range pieces {
			chunks = append(chunks, &CmdAudioPlay{Chunk: i, Total: len(pieces), PCM: piece})
		}
	}
	return chunks
}
