package faults

import (
	"cmp"
	"slices"
	"time"
)

// maxRecorded bounds the firings that one run keeps.
const maxRecorded = 200_000

// An Outcome tells what a plan did in one run.
type Outcome struct {
	// Counts has how many faults of each kind fired. A lasting fault counts once.
	Counts map[Kind]int
	// Idle lists the plan's entries, by index, that never fired, or struck nothing.
	Idle []int
	// Unusual lists the names that nodes asked about, in order of first ask.
	Unusual []string
	// Firings has every fault that fired, if scenarios.Options.Record was set and
	// there were at most 200,000. As the entries of a plan with the same latency
	// and no odds, they replay the run to the same hash. A Join that never came
	// is among them, since it kept its node down.
	Firings []Firing
}

// A Firing is one fault that fired, as an entry that fires only that once.
type Firing struct {
	Entry Entry
	// Index is that of the plan's entry that it came from, or -1 if it came by chance.
	Index int
	// Resolved is Entry with Self and Peer replaced.
	Resolved Entry
	// Began is when it first had an effect.
	Began time.Duration

	turn int
}

type ledger struct {
	counts    map[Kind]int
	fired     []bool
	recording bool
	firings   []Firing
}

// Record has the injector keep [Outcome.Firings].
func (in *injector) Record() { in.recording = true }

// count notes that a firing has had an effect.
func (in *injector) count(f *firing) {
	if f.counted {
		return
	}
	f.counted = true
	put(&in.counts, f.Kind, in.counts[f.Kind]+1)
	if f.index != byOdds {
		in.fired[f.index] = true
	}
	if len(in.firings) >= maxRecorded {
		in.recording, in.firings = false, nil
	}
	if !in.recording {
		return
	}
	once := f.Entry
	if f.index != byOdds {
		once = in.plan.Entries[f.index]
	}
	once.Times, once.Link = 0, once.Link.WithoutChance()
	if f.turn > 0 {
		once.When.Nth = max(once.When.Nth, 1) + f.turn
	}
	in.firings = append(in.firings, Firing{Entry: once, Index: f.index, Resolved: f.Entry, Began: in.loop.Now(), turn: f.turn})
}

func (in *injector) outcome() Outcome {
	o := Outcome{Counts: in.counts, Unusual: in.unusual}
	for index, fired := range in.fired {
		if !fired {
			o.Idle = append(o.Idle, index)
		}
	}
	if in.recording {
		o.Firings = in.recorded(o.Idle)
	}
	return o
}

func (in *injector) recorded(idle []int) (firings []Firing) {
	for _, index := range idle {
		if e := in.plan.Entries[index]; e.Kind == Join && in.Late(e.Node) {
			firings = append(firings, Firing{Entry: e, Index: index, Resolved: e})
		}
	}
	firings = append(firings, in.firings...)
	// Entries that fire together do so in the plan's order, which must be kept.
	// As unsigned numbers, those that came by chance sort last.
	slices.SortStableFunc(firings, func(a, b Firing) int {
		return cmp.Or(cmp.Compare(uint(a.Index), uint(b.Index)), cmp.Compare(a.turn, b.turn))
	})
	return firings
}
