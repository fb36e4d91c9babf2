//go:build unix

package tutorial

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"gopkg.in/yaml.v3"

	"github.com/simrun/simrun/internal/display"
)

// recipe returns the first block under a heading of docs/sharding.md.
func (r *reader) recipe(heading string) string {
	page, err := os.ReadFile(filepath.Join(r.checkout, "docs", "sharding.md"))
	must(r.t, err)
	_, section, _ := strings.Cut(string(page), "### "+heading)
	blocks := blocksOf(section)
	if len(blocks) == 0 {
		r.t.Fatalf("sharding.md has no commands under %s", heading)
	}
	return strings.TrimSpace(blocks[0].text)
}

// In this cluster a Job ends at the third time that it is asked about. Sleeps are counted,
// so that a recipe that misses the end fails and does not wait for ever.
const mockKubectl = `sleep() { test $((sleeps += 1)) -le 10 || { echo still waiting; exit 1; }; }
ended() { test "$(cat "$1")" = ...; }
kubectl() {
	case "$*" in
	create*fuzz.yaml) : >simrun-fuzz ;;
	create*merge.yaml) ended simrun-fuzz && : >simrun-merge || exit 1 ;;
	"get job "*) printf . >>"$3"; if ended "$3"; then echo FailureTarget Failed; else echo FailureTarget; fi ;;
	logs*simrun-merge*) ended simrun-merge && echo verdict || echo ContainerCreating ;;
	*) exit 1 ;;
	esac
}
`

func TestKubernetesRecipeWaitsForEachJob(t *testing.T) {
	r := newReader(t)
	if output := r.do(mockKubectl + r.recipe("Kubernetes")); output != "verdict" {
		t.Errorf("it printed %q", output)
	}
}

func TestActionsRecipeOnAProjectFromInit(t *testing.T) {
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip("git is not installed")
	}
	r := newReader(t)
	// Vendoring also copies what only other systems import, which no build here has fetched.
	if output, err := exec.Command("go", "-C", r.checkout, "mod", "download").CombinedOutput(); err != nil {
		t.Skipf("simrun's dependencies cannot be fetched: %v\n%s", err, output)
	}
	r.install()
	source := filepath.Join(t.TempDir(), "source")
	must(t, os.Symlink(r.checkout, source))
	r.do("simrun init demo --checkout " + display.ShellWord(source))
	r.do("cd demo && git init && git add . && " + r.recipe("GitHub Actions"))
	// The runner has what git has: no checkout of simrun, no module cache and no network.
	r.do("git -C demo checkout-index --all --prefix=../runner/ && rm -rf demo")
	must(t, os.Remove(source))
	r.do(`export RUNNER_TEMP="$PWD" GOMODCACHE="$PWD/modules" GOFLAGS="-trimpath -buildvcs=false" PROGRAM=. SCENARIO=replicate.yaml SEEDS=4`)
	r.dir = filepath.Join(r.dir, "runner")

	var workflow struct {
		Jobs map[string]struct{ Steps []struct{ Run string } }
	}
	text, err := os.ReadFile(filepath.Join(r.checkout, "examples", "shards", "github-actions.yml"))
	must(t, err)
	must(t, yaml.Unmarshal(text, &workflow))
	script := func(job string) string {
		lines := []string{"set -e"}
		for _, step := range workflow.Jobs[job].Steps {
			lines = append(lines, step.Run)
		}
		return "(" + strings.Join(lines, "\n") + ")"
	}
	for shard := range 2 {
		r.do(fmt.Sprintf("export SHARD=%d/2; %s", shard, script("shard")))
	}
	output, _, err := r.shell(r.dir, script("merge"))
	if err == nil || !strings.Contains(output, "FAIL committed-everywhere") || strings.Contains(output, "missing") {
		t.Errorf("merge ended with error %v, and printed\n%s", err, output)
	}
	r.do("grep committed-everywhere results/junit.xml")
}
