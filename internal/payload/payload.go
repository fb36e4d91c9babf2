// Package payload turns users' values into JSON and back, as encoding/json
// would. It is the one place that picks the JSON library: a quicker one for
// plain types, which a differential test holds to encoding/json.
package payload

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"strconv"

	quick "github.com/segmentio/encoding/json"

	"github.com/simrun/simrun/internal/wire"
)

type appender interface{ AppendJSON(dst []byte) []byte }

type parser interface{ ParseJSON(data []byte) error }

var errNotJSON = errors.New("AppendJSON wrote something that is not one JSON value")

// Append appends the JSON form of v to dst. With an error it returns dst as it was.
// Unlike encoding/json, it refuses a value that holds a struct whose fields are
// all unexported.
func Append(dst []byte, v any) ([]byte, error) {
	if own, ok := v.(appender); ok && !isNilPointer(v) {
		out := own.AppendJSON(dst)
		if len(out) < len(dst) || !wire.Valid(out[len(dst):]) {
			return dst, errNotJSON
		}
		return out, nil
	}
	if v == nil {
		return append(dst, "null"...), nil
	}
	switch t := reflect.TypeOf(v); verdictOn(t) {
	case lossy:
		return dst, fmt.Errorf("%v has no exported field, so JSON would lose all of it", hiddenPart(t, map[reflect.Type]bool{}))
	case plain:
		if out, err := quick.Append(dst, v, quick.EscapeHTML|quick.SortMapKeys); err == nil {
			return out, nil
		}
	}
	text, err := json.Marshal(v)
	return append(dst, text...), err
}

func isNilPointer(v any) bool {
	value := reflect.ValueOf(v)
	return value.Kind() == reflect.Pointer && value.IsNil()
}

// Parse fills *v, which must be zero, from one JSON value. Empty data stands for
// null. Unless v has a ParseJSON method, it keeps no reference to data.
func Parse[T any](data []byte, v *T) error { return ParserOf[T]().Parse(data, v) }

// A Parser is [Parse] with the choice of a way made once.
type Parser[T any] struct{ own, plain bool }

// ParserOf returns the parser of a type.
func ParserOf[T any]() Parser[T] {
	_, own := any((*T)(nil)).(parser)
	return Parser[T]{own, verdictOn(reflect.TypeFor[T]()) == plain}
}

// Parse is the function [Parse].
func (p Parser[T]) Parse(data []byte, v *T) error {
	switch {
	case len(data) == 0:
		return nil
	case p.own:
		return any(v).(parser).ParseJSON(data)
	case p.plain && !hasLongNumber(data):
		if quick.Unmarshal(data, v) == nil {
			return nil
		}
		*v = *new(T)
	}
	return json.Unmarshal(data, v)
}

// long is how many digits can overflow an int or a uint: 20, or on 32 bits 10.
const long = strconv.IntSize * 10 / 32

// hasLongNumber reports whether data has that many digits in a row. The quick
// library lets such an integer wrap around.
func hasLongNumber(data []byte) bool {
	for end := long; end <= len(data); {
		start := end
		for start > end-long && data[start-1]-'0' <= 9 {
			start--
		}
		if start == end-long {
			return true
		}
		end = start + long
	}
	return false
}
