// Package fifo is a first-in, first-out queue on a ring that grows on demand,
// so an idle queue costs nothing. Callers enforce their own bounds.
package fifo

// A Queue holds values in arrival order. The zero value is empty.
type Queue[T any] struct {
	ring       []T // its length is a power of two
	head, size int
}

// Len returns how many values wait.
func (q *Queue[T]) Len() int { return q.size }

// Push adds v at the back.
func (q *Queue[T]) Push(v T) {
	if q.size == len(q.ring) {
		q.grow()
	}
	q.ring[(q.head+q.size)&(len(q.ring)-1)] = v
	q.size++
}

// Pop removes the front value. The queue must not be empty.
func (q *Queue[T]) Pop() T {
	var zero T
	v := q.ring[q.head]
	q.ring[q.head] = zero
	q.head = (q.head + 1) & (len(q.ring) - 1)
	q.size--
	return v
}

func (q *Queue[T]) grow() {
	ring := make([]T, max(4, 2*len(q.ring)))
	n := copy(ring, q.ring[q.head:])
	copy(ring[n:], q.ring[:q.head])
	q.ring, q.head = ring, 0
}
