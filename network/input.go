package network

import (
	"encoding/json"

	"github.com/simrun/simrun/internal/payload"
	"github.com/simrun/simrun/sim"
)

// OnInput sets the handler for input of the given name, which a scenario feeds
// to the node from outside the network.
func OnInput[T any](n *Node, name string, handle func(T)) {
	if n.inputs == nil {
		n.inputs = map[string]func([]byte) error{}
	}
	n.inputs[name] = func(data []byte) error {
		var value T
		err := payload.Parse(data, &value)
		if err == nil {
			handle(value)
		}
		return err
	}
}

func (net *Network) feed(id NodeID, name string, value json.RawMessage) {
	about := sim.Event{Node: string(id), Name: name}
	n := net.Node(id)
	if n == nil {
		net.report(about, problemf(ReasonNoHandler, "the node is down"))
		return
	}
	n.After(0, func() {
		n.Emit(sim.Event{Type: sim.Input, Name: name, Value: value})
		if handle := n.inputs[name]; handle == nil {
			net.report(about, problemf(ReasonNoHandler, "nothing handles this input"))
		} else if err := handle(value); err != nil {
			net.report(about, problemf(ReasonBadPayload, "%v", err))
		}
	})
}
