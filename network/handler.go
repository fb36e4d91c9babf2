package network

import (
	"fmt"
	"slices"

	"github.com/simrun/simrun/internal/payload"
	"github.com/simrun/simrun/internal/wire"
)

// A route leads one type of message to its handler.
type route struct {
	messageType string
	deliver     func(*packet)
}

// On sets the handler for one type of message, with its payload decoded into a
// T as encoding/json would. A payload that does not fit is an error event.
//
// If *T has a method ParseJSON(data []byte) error, that decodes instead. It is
// given valid JSON other than null, and must not keep data.
func On[T any](n *Node, messageType string, handle func(from NodeID, payload T)) {
	scratch := new(T) // a local would escape, at an allocation a message
	n.addRoute(messageType, func(p *packet) {
		var zero T
		*scratch = zero
		if err := payload.Parse(p.payload(), scratch); err != nil {
			n.discard(p, problemf(ReasonBadPayload, "%v", err))
			return
		}
		from := p.sender()
		n.consume(p)
		handle(from, *scratch)
	})
}

// OnMessage is like [On], for a handler that takes the whole message undecoded.
func (n *Node) OnMessage(messageType string, handle Handler) {
	n.addRoute(messageType, func(p *packet) { n.deliverRaw(p, handle) })
}

func (n *Node) addRoute(messageType string, deliver func(*packet)) {
	if !wire.ValidType(messageType) {
		panic("network: a handler's message type must not be blank")
	}
	for _, r := range n.routes {
		if r.messageType == messageType {
			panic(fmt.Sprintf("network: %s already has a handler for %q", n.ID(), messageType))
		}
	}
	n.routes = append(n.routes, route{messageType, deliver})
}

func (n *Node) handles(messageType string) bool {
	return n.port.handler.Load() != nil || slices.ContainsFunc(n.routes, func(r route) bool { return r.messageType == messageType })
}

// dispatch gives a packet to the handler of its type, or else to the port's.
func (n *Node) dispatch(p *packet) {
	messageType := p.messageType()
	for i := range n.routes {
		if r := &n.routes[i]; r.messageType == messageType {
			r.deliver(p)
			return
		}
	}
	if handle := n.port.handler.Load(); handle != nil {
		n.deliverRaw(p, *handle)
		return
	}
	n.discard(p, problemf(ReasonNoHandler, "nothing handles this type"))
}

func (n *Node) deliverRaw(p *packet, handle Handler) {
	m := Message{Sender: p.sender(), Receiver: n.ID(), Type: p.messageType(), Payload: n.net.keepsakes.copy(p.payload()), Seq: p.seq}
	n.consume(p)
	handle(m)
}
