package faults

import (
	"slices"
	"time"

	"github.com/simrun/simrun/internal/draw"
	"github.com/simrun/simrun/network"
)

// traffic is what the injector knows about links and the messages on them.
type traffic struct {
	links register[[2]network.NodeID, link]

	overlays []*firing
	// revision rises when the overlays change, so that flows look again.
	revision   int
	conditions register[Link, conditions]

	barriers  []barrier
	ambushes  []ambush
	caught    []*firing
	pinpoints map[Match][]int // entries by the one message that they name
	reorders  map[packet]*laggard
}

// A register numbers values from 1, so that a flow's notes can point to them.
type register[K comparable, V any] struct {
	numbers map[K]int32
	values  []*V
}

func (r *register[K, V]) number(key K, create func() *V) int32 {
	if r.numbers[key] == 0 {
		r.values = append(r.values, create())
		put(&r.numbers, key, int32(len(r.values)))
	}
	return r.numbers[key]
}

func (r *register[K, V]) at(number int32) *V { return r.values[number-1] }

type link struct {
	busyUntil time.Duration
	inBurst   bool
	started   bool // its chain has taken a first step
	laggards  []*laggard
}

// flowOf returns the conditions of a packet's flow, and the key of its draws.
func (in *injector) flowOf(p packet) (*conditions, draw.Key) {
	notes := p.Notes()
	if notes.Conditions == 0 || notes.Revision != in.revision {
		notes.Key = in.key.Named(string(p.From())).Named(string(p.To())).Named(p.Type())
		notes.Conditions, notes.Revision = in.conditionsFor(p), in.revision
	}
	return in.conditions.at(notes.Conditions), notes.Key
}

func (in *injector) conditionsFor(p packet) int32 {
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
	return in.conditions.number(merged, func() *conditions { return newConditions(merged) })
}

func (in *injector) linkOf(p packet) *link {
	notes := p.Notes()
	if notes.Link == 0 {
		notes.Link = in.links.number([2]network.NodeID{p.From(), p.To()}, func() *link { return new(link) })
	}
	return in.links.at(notes.Link)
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
