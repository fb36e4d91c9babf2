package payload

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"regexp"
	"slices"
	"testing"
	"time"
)

func TestAgreesWithEncodingJSON(t *testing.T) {
	// Plain types must stay on the quick path, or this would compare like with like.
	const plain, other = true, false
	holdToTwin[token](t, plain)
	holdToTwin[*token](t, plain)
	holdToTwin[scalars](t, plain)
	holdToTwin[containers](t, plain)
	holdToTwin[onePointer](t, plain)
	holdToTwin[wrapper](t, plain)
	holdToTwin[map[string]json.RawMessage](t, plain)
	holdToTwin[*json.RawMessage](t, plain)
	holdToTwin[nodeID](t, plain)
	holdToTwin[int64](t, plain)
	holdToTwin[uint64](t, plain)
	holdToTwin[float32](t, plain)
	holdToTwin[[]float64](t, plain)
	holdToTwin[[]byte](t, plain)
	holdToTwin[map[string]onePointer](t, plain)
	holdToTwin[map[nodeID]map[nodeID]int](t, plain)

	holdToTwin[omitting](t, other)
	holdToTwin[quoting](t, other)
	holdToTwin[embedding](t, other)
	holdToTwin[oddNames](t, other)
	holdToTwin[timed](t, other)
	holdToTwin[tree](t, other)
	holdToTwin[loop](t, other)
	holdToTwin[marshalers](t, other)
	holdToTwin[*marshalers](t, other)
	holdToTwin[map[string][]string](t, other)
	holdToTwin[json.Number](t, other)
	holdToTwin[map[int]string](t, other)
	holdToTwin[[2]*int](t, other)
	holdToTwin[map[string]any](t, other)
	holdToTwin[any](t, other)
}

func holdToTwin[T any](t *testing.T, wantPlain bool) {
	t.Run(reflect.TypeFor[T]().String(), func(t *testing.T) {
		rounds := 100
		if wantPlain {
			rounds = 1000
		}
		g := generator{rand.New(rand.NewPCG(3, 4))}
		for range rounds {
			var value T
			g.fill(reflect.ValueOf(&value).Elem(), 3)
			want, wantErr := json.Marshal(value)
			got, err := Append([]byte("head"), value)
			if string(got) != "head"+string(want) || fmt.Sprint(err) != fmt.Sprint(wantErr) {
				t.Fatalf("Append(%#v):\n got %s, %v\nwant head%s, %v", value, got, err, want, wantErr)
			}
			if err == nil {
				parseBothWays[T](t, want)
				parseBothWays[T](t, g.respell(want))
			}
		}
		if got := verdictOn(reflect.TypeFor[T]()); (got == plain) != wantPlain {
			t.Errorf("the verdict is %v", got)
		}
	})
}

func parseBothWays[T any](t *testing.T, data []byte) {
	t.Helper()
	var got, want T
	wantErr := json.Unmarshal(data, &want)
	reused := bytes.Clone(data)
	err := Parse(reused, &got)
	clear(reused) // as the network's pool will
	if !reflect.DeepEqual(got, want) || fmt.Sprint(err) != fmt.Sprint(wantErr) {
		t.Fatalf("Parse(%q):\n got %#v, %v\nwant %#v, %v", data, got, err, want, wantErr)
	}
}

type generator struct{ *rand.Rand }

func pick[T any](g generator, choices ...T) T { return choices[g.IntN(len(choices))] }

func (g generator) text() (text string) {
	for range g.IntN(4) {
		text += pick(g, "a", "Z", "longer than a word", "é", "😀", `"`, `\`, "/", "<&>", "\n", "\b\f", "\x00", "\x7f", "\u2028", "\ufffd", "\xff", "\xed\xa0\x80")
	}
	return text
}

func (g generator) float() float64 {
	if g.IntN(40) == 0 {
		return pick(g, math.NaN(), math.Inf(1), math.Inf(-1))
	}
	return pick(g, math.Copysign(0, -1), 1, 0.1, 1e-6, 9e-7, 1e20, 1e21, 5e-324, g.NormFloat64(), float64(math.Float32frombits(g.Uint32())))
}

// fill makes a value arbitrary, with a liking for zeros and extremes.
func (g generator) fill(v reflect.Value, depth int) {
	if depth < 0 || g.IntN(6) == 0 || !v.CanSet() {
		return
	}
	part := func(t reflect.Type) reflect.Value {
		v := reflect.New(t).Elem()
		g.fill(v, depth-1)
		return v
	}
	switch t := v.Type(); {
	case t == reflect.TypeFor[json.RawMessage]():
		v.SetBytes([]byte(pick(g, `{"a":1}`, " [1, 2]\n", `"<"`, `{`)))
	case v.CanInt():
		v.SetInt(pick(g, 1, -1, math.MinInt64, math.MaxInt64, g.Int64()>>g.IntN(64)))
	case v.CanUint():
		v.SetUint(pick(g, 1, math.MaxUint64, g.Uint64()>>g.IntN(64)))
	case v.CanFloat():
		v.SetFloat(g.float())
	case t.Kind() == reflect.Bool:
		v.SetBool(true)
	case t.Kind() == reflect.String:
		v.SetString(g.text())
	case t.Kind() == reflect.Interface:
		v.Set(part(reflect.TypeOf(pick[any](g, "", 0.0, time.Second, []any{}, token{}, &omitting{}))))
	case t.Kind() == reflect.Pointer:
		v.Set(part(t.Elem()).Addr())
	case t.Kind() == reflect.Map:
		v.Set(reflect.MakeMap(t))
		for range g.IntN(4) {
			v.SetMapIndex(part(t.Key()), part(t.Elem()))
		}
	case t.Kind() == reflect.Slice:
		v.Set(reflect.MakeSlice(t, 0, 0))
		for range g.IntN(4) {
			v.Set(reflect.Append(v, part(t.Elem())))
		}
	case t.Kind() == reflect.Array:
		g.fill(v.Index(0), depth-1)
	case t.Kind() == reflect.Struct:
		for i := range v.NumField() {
			g.fill(v.Field(i), depth-1)
		}
	}
}

var jsonToken = regexp.MustCompile(`"(\\.|[^"\\])*":?|[\w.+-]+`)

// respell changes one key or value, as a peer in another language, one of
// another version, or a corrupted bit might.
func (g generator) respell(data []byte) []byte {
	tokens := jsonToken.FindAllIndex(data, -1)
	if len(tokens) == 0 {
		return slices.Concat([]byte(" "), data, []byte("\n"))
	}
	at := pick(g, tokens...)
	old := string(data[at[0]:at[1]])
	text := pick(g, "null", "true", "-0", "-1", "1.0", "1e2", "300", "1e39", "1e999", "9007199254740993", "9223372036854775808",
		"25000000000000000000", "-25000000000000000000", `""`, `"1"`, `"1s"`, `"QQ=="`, `"QQ"`, `"\u0041\/"`, `"\ud83d\ude00"`, `"\ud83dx"`, "\"\xff\"",
		"[]", "[1,null]", `[null,"a"]`, "{}", `{"n":1,"n":2}`, " "+old+" ")
	if old[len(old)-1] == ':' {
		text = pick(g, string(bytes.ToUpper([]byte(old))), string(bytes.ToLower([]byte(old))), `"other":`, `"":`, `"\u006e":`, `"x":{"n":["}"]},`+old, old+"null,"+old)
	}
	changed := slices.Concat(data[:at[0]], []byte(text), data[at[1]:])
	if !json.Valid(changed) { // the envelope's codec lets only valid JSON through
		return data
	}
	return changed
}
