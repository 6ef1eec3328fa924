//go:build acceptance

package acceptance

import (
	"debug/buildinfo"
	"debug/elf"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/drl-trade/drl-trade/internal/version"
)

const repositoryRoot = "../../.."

// runIn gives a command's standard output.
func runIn(t *testing.T, dir, name string, args ...string) string {
	t.Helper()
	var stderr strings.Builder
	cmd := exec.Command(name, args...)
	cmd.Dir, cmd.Stderr = dir, &stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%v: %v\n%s%s", cmd.Args, err, out, &stderr)
	}
	return string(out)
}

// freshClone holds what is committed, and nothing else.
func freshClone(t *testing.T, repository string) string {
	clone := t.TempDir()
	runIn(t, repository, "git", "clone", "--quiet", ".", clone)
	return clone
}

// worksAlone runs the built-in backtest from an empty folder.
func worksAlone(t *testing.T, program string) {
	empty := t.TempDir()
	for command, want := range map[string]string{
		"--version":              version.Number,
		"completion bash":        "drl-trade",
		"backtest --policy cvar": "qrdqn-cvar",
	} {
		if out := runIn(t, empty, program, strings.Fields(command)...); !strings.Contains(out, want) {
			t.Errorf("%s printed no %s:\n%s", command, want, out)
		}
	}
	if left, _ := os.ReadDir(empty); len(left) > 0 {
		t.Errorf("it left %v behind", left)
	}
}

// The archives are opened with the system's own sha256sum, tar and unzip, on Linux.
func TestReleaseArchives(t *testing.T) {
	clone := freshClone(t, repositoryRoot)
	runIn(t, clone, "go", "run", "./internal/tools/dist")
	dist := filepath.Join(clone, "dist")
	within(t, "archives and wheels with a right checksum", float64(strings.Count(runIn(t, dist, "sha256sum", "--check", "SHA256SUMS"), ": OK")), 12, 12)

	for _, platform := range []string{"darwin_amd64", "darwin_arm64", "linux_amd64", "linux_arm64", "windows_amd64", "windows_arm64"} {
		folder, program := "drl-trade_"+version.Number+"_"+platform, "drl-trade"
		if strings.HasPrefix(platform, "windows") {
			runIn(t, dist, "unzip", "-q", folder+".zip")
			program += ".exe"
		} else {
			runIn(t, dist, "tar", "-xzf", folder+".tar.gz")
		}
		program = filepath.Join(dist, folder, program)
		checkBuild(t, program, platform)
		if notices := readText(t, filepath.Join(dist, folder, "THIRD-PARTY-NOTICES.txt")); !strings.Contains(notices, "gonum.org/v1/gonum") {
			t.Errorf("%s lacks its dependencies' licences", folder)
		}
		if platform == runtime.GOOS+"_"+runtime.GOARCH {
			worksAlone(t, program)
		}
	}

	again := runIn(t, freshClone(t, clone), "go", "run", "./internal/tools/dist", "linux/amd64", "windows/arm64")
	for line := range strings.Lines(again) {
		if !strings.Contains(readText(t, filepath.Join(dist, "SHA256SUMS")), line) {
			t.Errorf("another clone gave other bytes: %s", line)
		}
	}
}

func checkBuild(t *testing.T, program, platform string) {
	info, err := buildinfo.ReadFile(program)
	if err != nil {
		t.Fatal(err)
	}
	settings := map[string]string{}
	for _, s := range info.Settings {
		settings[s.Key] = s.Value
	}
	if settings["GOOS"]+"_"+settings["GOARCH"] != platform || settings["CGO_ENABLED"] != "0" {
		t.Errorf("%s was built with %v", program, settings)
	}
	if file, err := elf.Open(program); err == nil {
		defer file.Close() //nolint:errcheck // It is only read.
		if file.Section(".interp") != nil {
			t.Errorf("%s is not static", program)
		}
	}
}

func TestReleaseInstallsFromAFreshClone(t *testing.T) {
	bin := t.TempDir()
	t.Setenv("GOBIN", bin)
	runIn(t, freshClone(t, repositoryRoot), "go", "install", "./cmd/drl-trade")
	worksAlone(t, filepath.Join(bin, "drl-trade"))
}

func TestReleaseServesAnotherModule(t *testing.T) {
	clone, module := freshClone(t, repositoryRoot), t.TempDir()
	const ours = "github.com/drl-trade/drl-trade"
	writeText(t, filepath.Join(module, "main.go"), readText(t, filepath.Join("testdata", "ownrule", "main.go")))
	writeText(t, filepath.Join(module, "go.sum"), readText(t, filepath.Join(clone, "go.sum")))
	runIn(t, module, "go", "mod", "init", "example.com/ownrule")
	runIn(t, module, "go", "mod", "edit", "-require="+ours+"@v0.0.0", "-replace="+ours+"="+clone)
	out := runIn(t, module, "go", "run", "-mod=mod", ".")
	if t.Log(out); !strings.HasPrefix(out, "qrdqn-half 0.5\n") {
		t.Error("the rule did not hold half")
	}
}
