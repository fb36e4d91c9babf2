package scenarios

import (
	"fmt"

	"github.com/simrun/simrun/internal/transcript"
	"github.com/simrun/simrun/network"
	"github.com/simrun/simrun/sim"
)

// noteMisuse keeps the first error that points to a slip in the program.
func (r *run) noteMisuse(e sim.Event) {
	switch e.Reason {
	case network.ReasonNoHandler, network.ReasonBadPayload, network.ReasonEncodeFailed,
		network.ReasonInvalidMessage, network.ReasonWrongSender, network.ReasonUnknownReceiver, network.ReasonTooLarge:
		// Input for a node that is down has no handler either, but no type.
		if r.misuse == "" && (e.MessageType != "" || e.Reason != network.ReasonNoHandler) {
			r.misuse = fmt.Sprintf("at %s, %s: %s", transcript.Seconds(e.Time), transcript.Text(e), transcript.Safe(transcript.Clip(e.Detail)))
		}
	}
}
