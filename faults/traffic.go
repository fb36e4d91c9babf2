package faults

import (
	"slices"
	"time"

	"github.com/simrun/simrun/internal/draw"
	"github.com/simrun/simrun/network"
)

// traffic is what the injector knows about links and the messages on them.
type traffic struct {
	flows []flow // by packet.Flow
	links map[[2]network.NodeID]*link

	overlays []*firing
	// revision rises when the overlays change, so that flows look again.
	revision   int
	conditions map[Link]*conditions

	barriers  []barrier
	ambushes  []ambush
	caught    []*firing
	pinpoints map[Match][]int // entries by the one message that they name
	reorders  map[packet]*laggard
}

// A flow is the messages of one type on one link.
type flow struct {
	key        draw.Key
	conditions *conditions
	revision   int
	link       *link // nil until it needs one
}

type link struct {
	busyUntil time.Duration
	inBurst   bool
	started   bool // its chain has taken a first step
	laggards  []*laggard
}

func (in *injector) flowOf(p packet) *flow {
	if missing := p.Flow() + 1 - len(in.flows); missing > 0 {
		in.flows = append(in.flows, make([]flow, missing)...)
	}
	f := &in.flows[p.Flow()]
	if f.conditions == nil || f.revision != in.revision {
		f.key = in.key.Named(string(p.From())).Named(string(p.To())).Named(p.Type())
		f.conditions, f.revision = in.conditionsFor(p), in.revision
	}
	return f
}

func (in *injector) conditionsFor(p packet) *conditions {
	var merged Link
	apply := func(l *Link) {
		if l.match().covers(p.From(), p.To(), p.Type()) {
			merged.overrideWith(l)
		}
	}
	for i := range in.plan.Links {
		apply(&in.plan.Links[i])
	}
	for _, overlay := range in.overlays {
		apply(&overlay.Link)
	}
	if in.conditions[merged] == nil {
		put(&in.conditions, merged, newConditions(merged))
	}
	return in.conditions[merged]
}

func (in *injector) linkOf(f *flow, p packet) *link {
	if f.link == nil {
		ends := [2]network.NodeID{p.From(), p.To()}
		if in.links[ends] == nil {
			put(&in.links, ends, new(link))
		}
		f.link = in.links[ends]
	}
	return f.link
}

func (in *injector) degrade(f *firing) {
	announceEnd := in.announce(f, f.Link.From, f.Link.To, nil)
	in.overlays = append(in.overlays, f)
	in.revision++
	in.begin(f, func() {
		in.overlays = slices.DeleteFunc(in.overlays, func(other *firing) bool { return other == f })
		in.revision++
		announceEnd()
	})
}

// pinpointed reports whether the entry names one message of the whole run.
func (e *Entry) pinpointed() bool {
	m := e.Match
	return e.Kind.onMessages() && e.At == 0 && e.When == Cue{} && m.From != "" && m.To != "" && m.Type != "" && m.Nth > 0
}

func (in *injector) pinpoint(index int) {
	m := in.plan.Entries[index].Match
	put(&in.pinpoints, m, append(in.pinpoints[m], index))
}

func matchFor(p packet) Match { return Match{p.From(), p.To(), p.Type(), int(p.Nth())} }

// put makes the map on first use, since most runs need few of them.
func put[K comparable, V any](m *map[K]V, key K, value V) {
	if *m == nil {
		*m = map[K]V{}
	}
	(*m)[key] = value
}
