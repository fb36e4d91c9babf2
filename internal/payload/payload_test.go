package payload

import (
	"errors"
	"strings"
	"testing"

	quick "github.com/segmentio/encoding/json"
)

func TestValuesWithNoJSONForm(t *testing.T) {
	ring, table, list := &tree{}, map[string]any{}, make(loop, 1)
	ring.Next, table["self"], list[0] = ring, table, list
	for name, value := range map[string]any{
		"a cycle of pointers": ring, "a cycle of maps": table, "a cycle of slices": list,
		"only unexported fields": struct{ term int }{1}, "such a struct within": struct{ Log []struct{ term int } }{}, "an error": errors.New("lost"),
		"a channel": make(chan int), "a function": struct{ F func() }{}, "a complex number": 1i, "a struct as a key": map[token]int{{}: 1},
	} {
		if got, err := Append([]byte("head"), value); err == nil || string(got) != "head" {
			t.Errorf("%s: got %q, %v; want an error and the buffer as it was", name, got, err)
		}
	}
}

// verbatim is its own JSON.
type verbatim string

func (v verbatim) AppendJSON(dst []byte) []byte { return append(dst, v...) }

func (v *verbatim) ParseJSON(data []byte) error {
	*v = verbatim(data)
	return nil
}

type forgetful struct{}

func (forgetful) AppendJSON([]byte) []byte { return []byte("1") }

func TestOwnMethods(t *testing.T) {
	for value, want := range map[any]string{verbatim("[1, 2]"): "head[1, 2]", (*verbatim)(nil): "headnull", nil: "headnull"} {
		if got, err := Append([]byte("head"), value); err != nil || string(got) != want {
			t.Errorf("Append(%#v) = %q, %v; want %q", value, got, err, want)
		}
	}
	for _, value := range []any{verbatim(""), verbatim(`1,"seq":2`), forgetful{}} {
		if got, err := Append([]byte("head"), value); !errors.Is(err, errNotJSON) || string(got) != "head" {
			t.Errorf("Append(%#v) = %q, %v; want it refused", value, got, err)
		}
	}
	for _, data := range []string{"", "[3]"} {
		var got verbatim
		if err := Parse([]byte(data), &got); err != nil || string(got) != data {
			t.Errorf("Parse(%q) = %q, %v", data, got, err)
		}
	}
}

func TestLongNumbersAreFoundAnywhere(t *testing.T) {
	for offset := range 45 {
		for _, digits := range []int{long - 1, long} {
			data := "12" + strings.Repeat(",", offset+1) + strings.Repeat("7", digits) + strings.Repeat(",", offset%2)
			if got := hasLongNumber([]byte(data)); got != (digits == long) {
				t.Errorf("hasLongNumber(%q) = %v", data, got)
			}
		}
	}
}

// BenchmarkPlainStruct shows what the checks cost over the bare library.
func BenchmarkPlainStruct(b *testing.B) {
	var value any = token{N: 7, Hop: 12345, Tag: "ring-token"}
	buffer, back := make([]byte, 0, 64), new(token)
	b.Run("payload", func(b *testing.B) {
		for b.Loop() {
			data, _ := Append(buffer, value)
			Parse(data, back)
		}
	})
	b.Run("library", func(b *testing.B) {
		for b.Loop() {
			data, _ := quick.Append(buffer, value, quick.EscapeHTML|quick.SortMapKeys)
			quick.Unmarshal(data, back)
		}
	})
}
