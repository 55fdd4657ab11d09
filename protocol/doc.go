// Package protocol is the Isaac wire protocol: frames, the stream decoder,
// typed messages, the CBOR profile and recordings. It does no I/O of its own
// and is useful to a Go host without the simulator.
//
// It keeps two kinds of fact apart. What the protocol text states is fixed in
// code, and comments cite its sections. What the text leaves open (type ids,
// most layouts, several tables) is data in a [Profile], which users can
// override.
package protocol
