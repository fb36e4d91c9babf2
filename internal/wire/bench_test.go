package wire

import (
	"encoding/json"
	"strings"
	"testing"
)

// BenchmarkValid runs the scanner beside encoding/json's, on payloads of several shapes.
func BenchmarkValid(b *testing.B) {
	for _, c := range []struct{ name, text string }{
		{"flat", `{"n":12,"hop":3456,"tag":"ring-token"}`},
		{"nested", `{"term":3,"ok":true,"commit":-1,"entries":[{"term":3,"op":{"verb":"put","key":"x","value":"104.3;"}}]}`},
		{"long", `{"data":"` + strings.Repeat("AAEC", 300) + `"}`},
	} {
		for _, scanner := range []struct {
			name  string
			valid func([]byte) bool
		}{{"wire", Valid}, {"standard", json.Valid}} {
			b.Run(c.name+"/"+scanner.name, func(b *testing.B) {
				for data := []byte(c.text); b.Loop(); {
					if !scanner.valid(data) {
						b.Fatal("it is refused")
					}
				}
			})
		}
	}
}
