package check

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/simrun/simrun/internal/transcript"
	"github.com/simrun/simrun/network"
)

// The marks that make up a history.
const (
	invokeMark = "invoke"
	returnMark = "return"
)

type invocation[I any] struct {
	Op    int64 `json:"op"`
	Input I     `json:"input"`
}

type response[O any] struct {
	Op     int64 `json:"op"`
	Output O     `json:"output"`
}

// Invoke records, as the mark "invoke", that a client has begun an operation.
// The number op is the client's own. Workloads call Invoke and [Return] for you.
func Invoke[I any](client *network.Node, op int64, input I) {
	client.Mark(invokeMark, invocation[I]{op, input})
}

// Return records, as the mark "return", the answer to an operation. One that
// never returns has an unknown outcome: it may take effect at any later time,
// or never. An answer to no open operation is ignored.
func Return[O any](client *network.Node, op int64, output O) {
	client.Mark(returnMark, response[O]{op, output})
}

// An operation is an invocation and, if there was one, its response.
type operation[I, O any] struct {
	client network.NodeID
	input  I
	output O
	// began and ended place it among the others; ended is never if unanswered.
	began, ended        int64
	askedAt, answeredAt time.Duration
}

const never = 1<<63 - 1

// recordHistory collects operations, in order of invocation, as their marks come.
func recordHistory[I, O any](scope Scope) *[]*operation[I, O] {
	j := scope.judge()
	type key struct {
		client network.NodeID
		op     int64
	}
	history, open := new([]*operation[I, O]), map[key]*operation[I, O]{}
	// The order of events is exact, and finer than their times. Clocks that may
	// be apart say less, so each operation is stretched by the doubt.
	var serial int64
	place := func(at, stretch time.Duration) int64 {
		if serial++; j.skew > 0 {
			return int64(at + stretch)
		}
		return serial
	}
	OnMark(scope, invokeMark, func(m Mark[invocation[I]]) {
		op := &operation[I, O]{client: m.Node, input: m.Value.Input, began: place(m.Time, 0), ended: never, askedAt: m.Time}
		*history, open[key{m.Node, m.Value.Op}] = append(*history, op), op
	})
	OnMark(scope, returnMark, func(m Mark[response[O]]) {
		if op := open[key{m.Node, m.Value.Op}]; op != nil {
			op.output, op.ended, op.answeredAt = m.Value.Output, place(m.Time, j.skew), m.Time
			delete(open, key{m.Node, m.Value.Op})
		}
	})
	return history
}

const maxHistoryLines = 10

// historyBefore lists the last operations that began before the culprit's answer.
func historyBefore[I, O any](culprit *operation[I, O], ops []*operation[I, O]) string {
	ops = slices.DeleteFunc(slices.Clone(ops), func(op *operation[I, O]) bool { return op == culprit || op.began > culprit.ended })
	var text strings.Builder
	for _, op := range append(ops[max(len(ops)+1-maxHistoryLines, 0):], culprit) {
		answer := "no answer yet"
		if op.ended <= culprit.ended {
			answer = "got " + transcript.Clip(asJSON(op.output)) + " at " + transcript.Seconds(op.answeredAt)
		}
		fmt.Fprintf(&text, "%s  %s  %s  %s\n", transcript.Seconds(op.askedAt), op.client, transcript.Clip(asJSON(op.input)), answer)
	}
	return text.String()
}

func asJSON[T any](value T) string {
	text, _ := json.Marshal(value) // it came from JSON, so it has a JSON form
	return string(text)
}

// clashHint points to the likely cause when a mark of the clients' does not decode.
func clashHint(mark string) string {
	if mark != invokeMark && mark != returnMark && mark != "timeout" {
		return ""
	}
	return "; clients make marks of that name, all of one type, so give any other a name of its own"
}
