package faults

import (
	"cmp"
	"slices"

	"github.com/simrun/simrun/network"
	"github.com/simrun/simrun/sim"
)

type happeningKind uint8

const (
	marked happeningKind = iota
	sent
	received
	wrote
	asked   // Node.Unusual
	crashed // the disk decides what survives
	happeningKinds
)

// A happening is something that entries count. As a pattern, its empty fields
// match anything.
type happening struct {
	kind       happeningKind
	name       string
	node, peer network.NodeID
}

func (c Cue) pattern() happening {
	h := happening{name: cmp.Or(c.Mark, c.Sent, c.Received, c.Write), node: c.Node, peer: c.Peer}
	switch {
	case c.Sent != "":
		h.kind = sent
	case c.Received != "":
		h.kind = received
	case c.Write != "":
		h.kind = wrote
	}
	if h.name == Any {
		h.name = ""
	}
	return h
}

// A watch counts the happenings that fit one pattern. Waiters are filed under
// the count that they wait for, so their number does not slow a run.
type watch struct {
	count   uint64
	waiters map[uint64][]waiter
}

type waiter struct {
	// These order the waiters of one happening, in the same way when each turn
	// of an entry is written out as an entry of its own.
	entry, turn int
	wake        func(happening)
}

type watches struct {
	byPattern map[happening]*watch
	// shapes lists, for each kind, which combinations of fields are in use.
	shapes  [happeningKinds][]shape
	waiting [happeningKinds]int
}

type shape struct{ name, node, peer bool }

func (s shape) of(h happening) happening {
	pattern := happening{kind: h.kind}
	if s.name {
		pattern.name = h.name
	}
	if s.node {
		pattern.node = h.node
	}
	if s.peer {
		pattern.peer = h.peer
	}
	return pattern
}

// await calls wake at the nth happening from now that fits the pattern, unless
// cancel is called first.
func (w *watches) await(pattern happening, nth, entry, turn int, wake func(happening)) (cancel func()) {
	it := w.byPattern[pattern]
	if it == nil {
		if w.byPattern == nil {
			w.byPattern = map[happening]*watch{}
		}
		it = &watch{waiters: map[uint64][]waiter{}}
		w.byPattern[pattern] = it
		if s := (shape{pattern.name != "", pattern.node != "", pattern.peer != ""}); !slices.Contains(w.shapes[pattern.kind], s) {
			w.shapes[pattern.kind] = append(w.shapes[pattern.kind], s)
		}
	}
	due := it.count + uint64(max(nth, 1))
	it.waiters[due] = append(it.waiters[due], waiter{entry, turn, wake})
	w.waiting[pattern.kind]++
	return func() {
		i := slices.IndexFunc(it.waiters[due], func(other waiter) bool { return other.entry == entry && other.turn == turn })
		if i < 0 {
			return
		}
		w.waiting[pattern.kind]--
		if it.waiters[due] = slices.Delete(it.waiters[due], i, i+1); len(it.waiters[due]) == 0 {
			delete(it.waiters, due)
		}
	}
}

// notice counts a happening, and wakes those who waited for it.
func (w *watches) notice(h happening) {
	if w.waiting[h.kind] == 0 {
		return
	}
	var due []waiter
	var seen []*watch
	for _, s := range w.shapes[h.kind] {
		// A happening with an empty field fits two shapes with one pattern.
		if it := w.byPattern[s.of(h)]; it != nil && !slices.Contains(seen, it) {
			seen = append(seen, it)
			it.count++
			due = append(due, it.waiters[it.count]...)
			delete(it.waiters, it.count)
		}
	}
	w.waiting[h.kind] -= len(due)
	slices.SortStableFunc(due, func(a, b waiter) int { return cmp.Or(cmp.Compare(a.entry, b.entry), cmp.Compare(a.turn, b.turn)) })
	for _, waiter := range due {
		waiter.wake(h)
	}
}

// listen subscribes to the events that the plan's cues need.
func (in *injector) listen() {
	var needed [happeningKinds]bool
	for i := range in.plan.Entries {
		for _, cue := range [...]Cue{in.plan.Entries[i].When, in.plan.Entries[i].Until} {
			if cue != (Cue{}) {
				needed[cue.pattern().kind] = true
			}
		}
	}
	subscribe := func(kind happeningKind, eventType sim.EventType) {
		if needed[kind] {
			in.loop.Subscribe(func(e sim.Event) {
				in.notice(happening{kind, e.Name + e.MessageType, network.NodeID(e.Node), network.NodeID(e.Peer)})
			}, eventType)
		}
	}
	subscribe(marked, sim.Mark)
	subscribe(received, sim.MessageReceived)
	subscribe(wrote, sim.DiskWrite)
}
