package payload

import (
	"encoding"
	"encoding/json"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"time"
)

// A verdict says how the values of a type are encoded.
type verdict uintptr

const (
	standard    verdict = iota // by encoding/json
	plain                      // by the quick library, which treats it the same
	lossy                      // not at all: see hiddenPart
	verdictBits = 3
)

// verdicts remembers them: each slot is the address of a type, with its verdict
// in the lowest bits. These are facts about types, so no run can tell that they
// are kept. A map would cost a tenth of a message's time.
var verdicts [4096]atomic.Uintptr

func verdictOn(t reflect.Type) verdict {
	const probes = 16
	address := reflect.ValueOf(t).Pointer()
	for i := range uintptr(probes) {
		slot := &verdicts[(address/32+i)%uintptr(len(verdicts))]
		if kept := slot.Load(); kept&^verdictBits == address {
			return verdict(kept & verdictBits)
		} else if kept == 0 {
			v := newVerdict(t)
			slot.Store(address | uintptr(v))
			return v
		}
	}
	return newVerdict(t)
}

func newVerdict(t reflect.Type) verdict {
	switch {
	case hiddenPart(t, map[reflect.Type]bool{}) != nil:
		return lossy
	case judge(t, nil):
		return plain
	}
	return standard
}

// judge allows only what is known to be safe. Beyond that, the quick library
// writes a Duration as a string, ignores omitzero, orders embedded fields in
// another way on 32-bit machines, and overflows the stack on some cycles.
func judge(t reflect.Type, enclosing []reflect.Type) bool {
	switch t {
	case reflect.TypeFor[json.RawMessage]():
		// Layers wrap their users' payloads in one, so it must be quick. The price:
		// bytes after its first value are left out, where they should be an error.
		return true
	case reflect.TypeFor[time.Duration](), reflect.TypeFor[json.Number](), reflect.TypeFor[map[string][]string]():
		return false
	}
	if hasOwnForm(t) || slices.Contains(enclosing, t) {
		return false
	}
	enclosing = append(enclosing, t)
	switch t.Kind() {
	case reflect.Bool, reflect.String, reflect.Float32, reflect.Float64,
		reflect.Int, reflect.Int8, reflect.Int16, reflect.Int32, reflect.Int64,
		reflect.Uint, reflect.Uint8, reflect.Uint16, reflect.Uint32, reflect.Uint64:
		return true
	case reflect.Pointer, reflect.Slice:
		return judge(t.Elem(), enclosing)
	case reflect.Map:
		return t.Key().Kind() == reflect.String && judge(t.Key(), enclosing) && judge(t.Elem(), enclosing)
	case reflect.Struct:
		return judgeFields(t, enclosing)
	}
	return false
}

func hasOwnForm(t reflect.Type) bool {
	return slices.ContainsFunc([]reflect.Type{
		reflect.TypeFor[json.Marshaler](), reflect.TypeFor[json.Unmarshaler](),
		reflect.TypeFor[encoding.TextMarshaler](), reflect.TypeFor[encoding.TextUnmarshaler](),
	}, reflect.PointerTo(t).Implements)
}

var plainName = regexp.MustCompile(`^\w[\w-]*$`)

func judgeFields(t reflect.Type, enclosing []reflect.Type) bool {
	taken := map[string]bool{}
	for field := range t.Fields() {
		tag := field.Tag.Get("json")
		if tag == "-" || !field.IsExported() && !field.Anonymous {
			continue
		}
		name := strings.TrimSuffix(tag, ",omitempty")
		if name == "" {
			name = field.Name
		}
		if field.Anonymous || !plainName.MatchString(name) || taken[strings.ToLower(name)] || !judge(field.Type, enclosing) {
			return false
		}
		taken[strings.ToLower(name)] = true
	}
	return true
}
