// Package stack formats the stack of a user's code for a failure report.
package stack

import (
	"fmt"
	"path"
	"runtime"
	"slices"
	"strings"
)

const maxFrames = 48

// Here returns the caller's stack without the frames of the runtime and of
// simrun, which say nothing about the program.
func Here() string {
	var counters [maxFrames]uintptr
	frames := runtime.CallersFrames(counters[:runtime.Callers(2, counters[:])])
	_, thisFile, _, _ := runtime.Caller(0)
	root := strings.TrimSuffix(thisFile, "internal/stack/stack.go")
	var text strings.Builder
	for more := true; more; {
		var frame runtime.Frame
		if frame, more = frames.Next(); !isMachinery(frame, root) {
			fmt.Fprintf(&text, "%s\n\t%s:%d\n", frame.Function, frame.File, frame.Line)
		}
	}
	return text.String()
}

// isMachinery goes by the file, since a function that is inlined takes its
// caller's name.
func isMachinery(frame runtime.Frame, root string) bool {
	file, inModule := strings.CutPrefix(frame.File, root)
	if inModule && !strings.HasSuffix(file, "_test.go") {
		return slices.Contains([]string{"sim", "network", "network/mq", "faults", "actors", "scenarios/check"}, path.Dir(file))
	}
	return strings.HasPrefix(frame.Function, "runtime.") || strings.HasPrefix(frame.Function, "iter.")
}
