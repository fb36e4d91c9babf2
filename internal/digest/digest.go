// Package digest sums up the content of an event for a run's hash. What many
// events have in common is summed once. Every stored hash depends on this
// package: it cannot change.
package digest

import (
	"github.com/cespare/xxhash/v2"

	"github.com/simrun/simrun/internal/draw"
)

// Route sums up what the messages of one type on one link have in common.
func Route(from, to, messageType string) draw.Key { return draw.Name(from, to, messageType) }

// Message sums up a message on its route.
func Message(route draw.Key, payload []byte, seq *int64) uint64 {
	content := route.With(xxhash.Sum64(payload))
	if seq != nil {
		content = content.With(uint64(*seq))
	}
	return uint64(content)
}

// Labels adds to a route the fields of an event that is no plain message.
func Labels(route draw.Key, reason, fault, name string, value []byte) draw.Key {
	return route.Named(reason).Named(fault).Named(name).With(xxhash.Sum64(value))
}
