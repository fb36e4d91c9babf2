package sim

import (
	"slices"
	"time"
)

// An agenda holds the entries of all timers that are set. Three tiers keep the
// work for each small; which tier has an entry never affects when it fires.
type agenda struct {
	// Most timers are set for the present instant. Keeping those apart saves
	// each a trip up and down a deeper heap.
	present heap
	// near has every other entry up to the horizon, which is Forever until the
	// heap would outgrow the processor's cache.
	near    heap
	horizon time.Duration
	spillAt int
	far     *buckets
	farSize int

	warmth uint64 // what warm has read, so that the compiler keeps the reads
}

const (
	firstSpill = 1024
	batchSize  = 96
)

func newAgenda() agenda {
	return agenda{present: make(heap, 0, 16), near: make(heap, 0, 32), horizon: Forever, spillAt: firstSpill}
}

func (a *agenda) size() int { return len(a.present) + len(a.near) + a.farSize }

// add takes an entry that is not for the present instant.
func (a *agenda) add(e entry) {
	if e.at > a.horizon {
		a.far.add(e)
		a.farSize++
	} else if a.near.push(e); len(a.near) > a.spillAt {
		a.spill()
	}
}

// next returns the heap whose top fires next, or nil if no timer is set.
func (a *agenda) next() *heap {
	for {
		if len(a.near) == 0 && a.farSize > 0 {
			a.refill()
		}
		h := &a.present
		if len(*h) == 0 || len(a.near) > 0 && a.near[0].before(&(*h)[0]) {
			h = &a.near
		}
		if len(*h) == 0 {
			return nil
		}
		if !(*h)[0].stale() {
			return h
		}
		h.pop()
	}
}

// spill sorts all but the present into buckets anew, and takes the first batch back.
func (a *agenda) spill() {
	all := a.near
	if a.far != nil {
		all = append(all, slices.Concat(a.far.lists[:]...)...)
	}
	a.far = &buckets{base: all[0].at}
	for _, e := range all {
		a.far.add(e)
	}
	a.near, a.farSize = nil, len(all)
	a.refill()
}

// refill moves the earliest batch of far entries to the empty near heap.
func (a *agenda) refill() {
	a.near, a.horizon = a.far.takeBatch(a.near)
	a.farSize -= len(a.near)
	a.spillAt = max(firstSpill, 2*len(a.near), a.farSize/2)
	if len(a.near) <= batchSize {
		a.warm()
	}
	a.near.arrange()
}

// A warmer is a timer's owner that can say what its firing will read.
type warmer interface {
	// Warm reads, and changes nothing. Step 0 reads the owner, and each further
	// step what the one before has found the address of.
	Warm(step int) (read uint64, more bool)
}

// warm brings into the cache what the batch will need. In a large cluster each
// firing waits for one cache miss after another; here many are under way at once.
func (a *agenda) warm() {
	var room [batchSize]warmer
	var read uint64
	for i := range a.near {
		read += a.near[i].timer.order + uint64(a.near[i].timer.period)
	}
	warmers := room[:0]
	for i := range a.near {
		if w, ok := a.near[i].timer.owner.(warmer); ok {
			warmers = append(warmers, w)
		}
	}
	for step, again := 0, true; again; step++ {
		again = false
		for _, w := range warmers {
			value, more := w.Warm(step)
			read, again = read+value, again || more
		}
	}
	a.warmth = read
}

// sweep removes stale entries.
func (a *agenda) sweep() {
	a.present.sweep()
	a.near.sweep()
	if a.far != nil {
		a.farSize = a.far.sweep()
	}
}
