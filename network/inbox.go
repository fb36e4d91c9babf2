package network

import (
	"time"

	"github.com/simrun/simrun/internal/backstage"
	"github.com/simrun/simrun/internal/digest"
	"github.com/simrun/simrun/internal/draw"
	"github.com/simrun/simrun/internal/fifo"
	"github.com/simrun/simrun/internal/wire"
	"github.com/simrun/simrun/sim"
)

// An inbox is a node's inbound queue. It fills while the node is paused or stalled.
type inbox struct {
	queue fifo.Queue[*packet]
	timer *sim.Timer // nil until the program has begun

	programReturned time.Duration

	// Under Block, the one message that waits for room.
	waiting  *packet
	patience *sim.Timer
}

func (n *Node) openInbox() {
	n.in.timer = n.NewTimer(n.drainInbox)
	backstage.Of(n.net.loop).SetSource(n.in.timer, draw.Name("in", string(n.ID())))
	if n.in.queue.Len() > 0 {
		n.in.timer.Reset(n.net.config.Queues.InService)
	}
}

// receive decodes and queues a packet that has reached the node.
func (n *Node) receive(p *packet) {
	if trouble := p.decode(n.site.id); trouble != nil {
		n.discard(p, trouble)
		return
	}
	config := &n.net.config.Queues
	if n.in.queue.Len() >= config.In {
		if config.Policy != DropOldest {
			n.overflow(p)
			return
		}
		n.discard(n.in.queue.Pop(), evicted("inbound"))
	}
	n.in.queue.Push(p)
	if n.in.timer != nil && !n.in.timer.Pending() {
		n.in.timer.Reset(config.InService)
	}
}

func (p *packet) decode(local NodeID) *problem {
	if f := p.flow; f != nil {
		var ok bool
		if p.payload, p.seq, ok = wire.DecodeAfter(f.head, p.data); ok {
			p.route, p.sender, p.messageType = f.route, f.from.id, f.messageType
			return nil
		}
	}
	e, err := wire.Decode(p.data)
	p.sender, p.messageType, p.payload, p.seq = NodeID(e.Sender), e.Type, e.Payload, e.Seq
	switch {
	case err != nil:
		return problemf(ReasonDecodeFailed, "%v", err)
	case e.Receiver != string(local):
		return problemf(ReasonWrongReceiver, "it is addressed to %s", e.Receiver)
	}
	p.route = digest.Route(e.Sender, e.Receiver, e.Type)
	return nil
}

func (n *Node) overflow(p *packet) {
	config := &n.net.config.Queues
	if config.Policy != Block || n.in.waiting != nil {
		n.discard(p, queueFull("inbound", config.In))
		return
	}
	if n.in.patience == nil {
		n.in.patience = backstage.Of(n.net.loop).NewTimer(draw.Name("in", string(n.ID())), func() {
			n.discard(n.in.takeWaiting(), blockTimeout("inbound", config))
		})
	}
	n.in.waiting = p
	n.in.patience.Reset(config.Timeout)
}

func (in *inbox) takeWaiting() *packet {
	p := in.waiting
	in.waiting = nil
	in.patience.Stop()
	return p
}

func (n *Node) drainInbox() {
	// The program's tasks first run at the instant that it returns, perhaps after
	// this. One of them may be about to set the handler.
	if n.net.loop.Now() == n.in.programReturned && !n.handles(n.in.queue.Front().messageType) {
		n.in.timer.Reset(time.Nanosecond)
		return
	}
	p := n.in.queue.Pop()
	if n.in.waiting != nil {
		n.in.queue.Push(n.in.takeWaiting())
	}
	if n.in.queue.Len() > 0 {
		n.in.timer.Reset(n.net.config.Queues.InService)
	}
	n.dispatch(p)
}

// consume ends a packet whose handler is about to run.
func (n *Node) consume(p *packet) {
	n.net.stats.Received++
	loop := backstage.Of(n.net.loop)
	loop.Hash(sim.MessageReceived, p.id, digest.Message(p.route, p.payload, p.seq))
	if loop.Wants(sim.MessageReceived) {
		loop.Publish(withContent(sim.Event{Type: sim.MessageReceived, Node: string(n.ID()), Peer: string(p.sender), ID: p.id, MessageType: p.messageType}, p.payload, p.seq))
	}
	p.release()
}

// discard ends a packet with an error at this node, its receiver.
func (n *Node) discard(p *packet, trouble *problem) {
	e := p.event()
	e.Node, e.Peer = string(n.ID()), e.Node
	n.net.report(e, trouble)
	p.release()
}

func (n *Node) closeInbox() {
	if n.in.waiting != nil {
		n.in.queue.Push(n.in.takeWaiting())
	}
	for n.in.queue.Len() > 0 {
		n.in.queue.Pop().Drop(faultDown)
	}
}
