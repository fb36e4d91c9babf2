package check

import (
	"cmp"
	"fmt"
	"hash/maphash"
	"maps"
	"slices"
	"sort"

	"github.com/anishathalye/porcupine"
)

// A Model says how an object would behave if operations came one at a time.
// S is its state, I an operation and O an answer.
type Model[S comparable, I any, O comparable] struct {
	Init S
	Step func(state S, input I) (next S, output O)
	// Key, if set, splits the history into objects that are checked apart,
	// which is far quicker.
	Key func(input I) string
	// ReadOnly, if set, names the operations that never change the state. Those
	// are left out when unanswered, which is quicker too.
	ReadOnly func(input I) bool
	// Shows, if set, reports whether an answer could be a sign that an operation
	// took effect. An unanswered one that no answer shows is left out. It must
	// never be false of an answer that the operation can have changed. If you
	// give a ready model another Step, see that this and ReadOnly still hold.
	Shows func(answer O, input I) bool
	// Budget is the most steps to try for one key before the verdict is unknown.
	// It counts steps, not time, so the verdict replays. The default is 1,000,000.
	Budget int
}

// For each step that it takes, the search keeps a bit for each operation.
const (
	maxOperationsPerKey = 30_000
	maxSearchBytes      = 512 << 20
)

// Linearizable declares that the clients' history, as [Invoke] and [Return]
// record it, could have come from the model with each operation taking effect
// at one moment between the two.
func Linearizable[S comparable, I any, O comparable](scope Scope, name string, model Model[S, I, O]) {
	j := scope.judge()
	history := recordHistory[I, O](scope)
	j.add(&Property{Name: name, Kind: Always, atEnd: func() *finding {
		var first *finding
		byKey := model.split(*history)
		for _, key := range slices.Sorted(maps.Keys(byKey)) {
			found := model.judge(byKey[key])
			if found != nil && (first == nil || !found.Unknown && (first.Unknown || found.Time < first.Time)) {
				first = found
			}
		}
		if first != nil {
			first.Property = name
			if first.Unknown {
				first.Time = j.time()
			}
		}
		return first
	}})
}

func (m Model[S, I, O]) split(history []*operation[I, O]) map[string][]*operation[I, O] {
	byKey := map[string][]*operation[I, O]{}
	for _, op := range history {
		key := ""
		if m.Key != nil {
			key = m.Key(op.input)
		}
		byKey[key] = append(byKey[key], op)
	}
	return byKey
}

// judge checks one object's history. If it fails, judge looks for the first
// answer that made it fail, since that is where a person should look.
func (m Model[S, I, O]) judge(ops []*operation[I, O]) *finding {
	if len(ops) > maxOperationsPerKey {
		return &finding{Unknown: true, Message: fmt.Sprintf("%d operations on one key; at most %d can be checked", len(ops), maxOperationsPerKey)}
	}
	switch m.checkUpTo(ops, never-1) {
	case porcupine.Ok:
		return nil
	case porcupine.Unknown:
		return &finding{Unknown: true, Message: fmt.Sprintf("%d operations on one key took the whole budget of %d steps or %d MiB; use more keys, leave fewer writes unanswered, or raise Model.Budget", len(ops), m.budget(), maxSearchBytes>>20)}
	}
	answered := slices.DeleteFunc(slices.Clone(ops), func(op *operation[I, O]) bool { return op.ended == never })
	slices.SortStableFunc(answered, func(a, b *operation[I, O]) int { return cmp.Compare(a.ended, b.ended) })
	culprit := answered[sort.Search(len(answered)-1, func(i int) bool {
		return m.checkUpTo(ops, answered[i].ended) == porcupine.Illegal
	})]
	return &finding{Time: culprit.answeredAt, History: historyBefore(culprit, ops),
		Message: fmt.Sprintf("%s asked %s and got %s, which no order of the operations explains", culprit.client, asJSON(culprit.input), asJSON(culprit.output))}
}

func (m Model[S, I, O]) budget() int { return cmp.Or(m.Budget, 1_000_000) }

// checkUpTo checks the history as it stood at one point.
func (m Model[S, I, O]) checkUpTo(ops []*operation[I, O], point int64) porcupine.CheckResult {
	var history []porcupine.Operation
	for _, op := range ops {
		switch {
		case op.ended <= point:
			history = append(history, porcupine.Operation{Input: op, Call: op.began, Return: op.ended})
		case op.began <= point && m.mayMatter(op, ops, point):
			// Placed after all the others, it has in effect not happened.
			history = append(history, porcupine.Operation{Input: op, Call: op.began, Return: never})
		}
	}
	return m.search(history, point)
}

// mayMatter reports whether an unanswered operation could explain any answer.
// Each one that is kept can double the search.
func (m Model[S, I, O]) mayMatter(open *operation[I, O], ops []*operation[I, O], point int64) bool {
	if m.ReadOnly != nil && m.ReadOnly(open.input) {
		return false
	}
	return m.Shows == nil || slices.ContainsFunc(ops, func(op *operation[I, O]) bool {
		return op.ended <= point && op.ended >= open.began && m.Shows(op.output, open.input)
	})
}

// A hashed state spares Porcupine comparing it with all the others that the
// same operations can lead to. The hash changes its speed, never its steps.
type hashed[S comparable] struct {
	state S
	hash  uint64
}

func (m Model[S, I, O]) search(history []porcupine.Operation, point int64) porcupine.CheckResult {
	// Porcupine calls Step on a goroutine of its own, where a panic would end the program.
	var panicked any
	steps, kept, seed := 0, 0, maphash.MakeSeed()
	spent := func() bool { return steps > m.budget() || kept > maxSearchBytes }
	legal := porcupine.CheckOperations(porcupine.Model{
		Init: func() any { return hashed[S]{state: m.Init} },
		Hash: func(state any) uint64 { return state.(hashed[S]).hash },
		Step: func(state, input, _ any) (ok bool, next any) {
			if steps++; spent() || panicked != nil {
				return false, state // refusing every step unwinds the search
			}
			defer func() { panicked = recover() }()
			op := input.(*operation[I, O])
			after, output := m.Step(state.(hashed[S]).state, op.input)
			if op.ended <= point && output != op.output {
				return false, state
			}
			kept += len(history) / 8
			return true, hashed[S]{after, maphash.Comparable(seed, after)}
		},
	}, history)
	switch {
	case panicked != nil:
		panic(panicked)
	case legal:
		return porcupine.Ok
	case spent():
		return porcupine.Unknown
	}
	return porcupine.Illegal
}
