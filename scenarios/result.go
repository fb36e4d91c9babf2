package scenarios

import (
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/simrun/simrun/faults"
	"github.com/simrun/simrun/internal/backstage"
	"github.com/simrun/simrun/network"
	"github.com/simrun/simrun/sim"
)

// A Verdict is the outcome of a run.
type Verdict string

// The verdicts.
const (
	Pass    Verdict = "pass"
	Fail    Verdict = "fail"
	Unknown Verdict = "unknown" // a limit or a check's budget ended first
)

// NoPanic is the property that a panic in a node or a check breaks.
const NoPanic = "no-panic"

// A Result is what came of a run.
type Result struct {
	Verdict Verdict
	// Property is the one that failed or could not be decided, if any.
	Property string
	// Message says what went wrong, and Time when. For a pass, Time is the end.
	Message string
	Time    time.Duration
	// History lists, for people, the last operations on the key of a failure of
	// check.Linearizable, one to a line.
	History string
	// Misuse describes the first error event that is no effect of faults or load,
	// such as a message that nothing handles. A run with corruption has none.
	Misuse string
	// Err is what stopped the run early, for errors.Is: sim.ErrPanic,
	// sim.ErrSpin, sim.ErrTooMany, network.ErrStorm, [ErrStuck] or [ErrExited].
	Err error
	// Node is the one whose turn ended the run, if one did, and Stack is a panic's.
	Node  network.NodeID
	Stack string
	// Parked lists tasks that were blocked when a run did not pass.
	Parked []sim.ParkedTask

	// Hash is sim.Loop.Hash at the end.
	Hash  uint64
	Stats network.Stats
	// Faults tells what fired. Its indexes count the scenario's Faults.Entries,
	// then its Inputs, then the entries that the algorithm declared.
	Faults faults.Outcome
	// Seen lists the sometimes-properties that held at some point.
	Seen []string

	idle []*faults.Entry
}

// Warnings tells of the entries that matched nothing in a run that passed, and of
// [Result.Misuse], so that no test passes emptily.
func (r Result) Warnings() (warnings []string) {
	if r.Verdict == Pass && r.Misuse != "" {
		warnings = append(warnings, r.Misuse)
	}
	if r.Verdict == Pass && r.Time == 0 {
		warnings = append(warnings, "the duration is 0, so no time passed")
	}
	const most = 20
	for _, e := range r.idle[:min(len(r.idle), most)] {
		warnings = append(warnings, "this entry matched nothing: "+formatEntry(*e))
	}
	if len(r.idle) > most {
		warnings = append(warnings, fmt.Sprintf("%d more entries matched nothing", len(r.idle)-most))
	}
	return warnings
}

// stoppedBy fills in the result of a run that an error ended.
func (r *Result) stoppedBy(err error) {
	r.Verdict, r.Message, r.Err = Unknown, err.Error(), err
	if failure, ok := errors.AsType[*sim.HostError](err); ok {
		r.Node, r.Stack = network.NodeID(failure.Host), failure.Stack
	}
	if violation, ok := errors.AsType[*sim.Violation](err); ok {
		r.Verdict, r.Property, r.Message, r.Err = Fail, violation.Property, violation.Message, nil
	} else if errors.Is(err, sim.ErrPanic) {
		r.Verdict, r.Property = Fail, NoPanic
	}
}

// judgedBy fills in the result of a run that no error ended.
func (r *Result) judgedBy(c *Cluster, complete bool) {
	found := backstage.Of(c).Finish(complete)
	if r.Verdict = Pass; found == nil {
		return
	}
	r.Verdict, r.Property, r.Message, r.Time, r.History = Fail, found.Property, found.Message, found.Time, found.History
	if found.Unknown {
		r.Verdict = Unknown
	}
}

// verdictValue is the Value of a trace's last event.
type verdictValue struct {
	Verdict Verdict       `json:"verdict"`
	At      time.Duration `json:"at"`
	Hash    string        `json:"hash"`
}

func (r *Result) event() sim.Event {
	value, _ := json.Marshal(verdictValue{r.Verdict, r.Time, fmt.Sprintf("%016x", r.Hash)}) // plain fields always encode
	return sim.Event{Type: sim.Verdict, Node: string(r.Node), Name: r.Property, Value: value, Detail: r.Message}
}
