package sim

import "fmt"

// A Violation is the error of a run that broke a named property.
type Violation struct {
	Property string
	Message  string
}

func (v *Violation) Error() string { return v.Property + ": " + v.Message }

// Assert ends the run with a [Violation] of the named property unless holds is
// true. Unlike t.Fatal it fails this run alone, so the run can be shrunk.
func (p *Process) Assert(holds bool, property, format string, args ...any) {
	if !holds {
		p.fail(&Violation{property, p.host.name + ": " + fmt.Sprintf(format, args...)})
	}
}
