package sim

import (
	"math/bits"
	"time"
)

// buckets is a radix heap: it files each entry under the highest bit in which its
// time differs from base, the earliest. That only ever reads and writes in a row.
type buckets struct {
	base  time.Duration
	lists [64][]entry
}

func (b *buckets) add(e entry) {
	list := &b.lists[bits.Len64(uint64(e.at^b.base))%64]
	*list = append(*list, e)
}

// takeBatch appends the earliest entries, of which there must be some. It takes
// every one up to the horizon: more than batchSize only if they share an instant.
func (b *buckets) takeBatch(batch []entry) (_ []entry, horizon time.Duration) {
	for bit := 0; bit < len(b.lists); bit++ {
		list := b.lists[bit]
		switch {
		case len(list) == 0:
			continue
		case bit == 0 || len(batch)+len(list) <= batchSize:
			batch, horizon = append(batch, list...), b.base|time.Duration(uint64(1)<<bit-1)
			b.lists[bit] = list[:0]
		case len(batch) > 0:
			return batch, horizon
		default:
			b.split(bit)
			bit = -1
		}
	}
	return batch, horizon
}

// split spreads the lowest list that has entries over those below it.
func (b *buckets) split(bit int) {
	list := b.lists[bit]
	b.lists[bit], b.base = list[:0], Forever
	for i := range list {
		b.base = min(b.base, list[i].at)
	}
	for _, e := range list {
		b.add(e)
	}
}

func (b *buckets) sweep() (size int) {
	for bit, list := range b.lists {
		b.lists[bit] = withoutStale(list)
		size += len(b.lists[bit])
	}
	return size
}
