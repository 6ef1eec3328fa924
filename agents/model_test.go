package agents

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/drl-trade/drl-trade/market/classic"
	"github.com/drl-trade/drl-trade/risk"
)

func tinyModel(t testing.TB, agent string) []byte {
	training := toyTraining(t, agent, 1)
	training.Settings.Hidden, training.Settings.Quantiles, training.Settings.OutcomeQuantiles = []int{2}, 2, 2
	return bytesOf(t, trained(t, training))
}

// resealed gives altered bytes a right checksum, so that the checks behind it are reached.
func resealed(data []byte) []byte {
	data = slices.Clone(data)
	at, sum := checksum(data)
	copy(data[at:], sum)
	return data
}

func TestASavedModelComesBackTheSame(t *testing.T) {
	saved := Model{Networks: map[string]*Network{}, Metadata: json.RawMessage(`{"checksum":"mine","limit":0.015}`)}
	for _, agent := range discreteAgents {
		saved.Networks[agent] = trained(t, toyTraining(t, agent, 5))
	}
	path := filepath.Join(t.TempDir(), "model")
	if err := saved.Save(path); err != nil {
		t.Fatal(err)
	}
	loaded, err := LoadModel(path)
	if err != nil || !bytes.Equal(loaded.Metadata, saved.Metadata) {
		t.Fatalf("loaded %s, %v", loaded.Metadata, err)
	}
	for name, network := range saved.Networks {
		if got, want := returnAt(loaded.Networks[name], []float32{1}, 1), returnAt(network, []float32{1}, 1); !reflect.DeepEqual(got, want) {
			t.Errorf("%s predicts %v, want %v", name, got, want)
		}
	}
	var again bytes.Buffer
	file, _ := os.ReadFile(path)
	if err := loaded.Write(&again); err != nil || !bytes.Equal(again.Bytes(), file) {
		t.Errorf("saving it again gave other bytes, %v", err)
	}
}

// The file is a dueling quantile network with scaled inputs. The quantiles were
// worked out from its tensors by the layout in docs/formats.md, without this package.
func TestAFileOfVersionOneStillOpens(t *testing.T) {
	model, err := LoadModel("testdata/version1.model")
	if err != nil {
		t.Fatal(err)
	}
	got := returnAt(model.Networks["net"], []float32{1}, 1)
	for i, want := range []float64{-0.735969, 0.208516, 1.183496} {
		wantNear(t, "a quantile", got.Values[i], want, 1e-5)
	}
}

func TestAnyDamageIsCaught(t *testing.T) {
	data := tinyModel(t, "qrdqn")
	for i := range data {
		flipped := slices.Clone(data)
		flipped[i] ^= 1 << (i % 8)
		for _, broken := range [][]byte{flipped, data[:i]} {
			if _, err := ParseModel(broken); err == nil || strings.Contains(err.Error(), "\n") {
				t.Fatalf("damage at byte %d: %v", i, err)
			}
		}
	}
}

func TestBadFilesAreNamedForWhatTheyAre(t *testing.T) {
	data := tinyModel(t, "qrdqn")
	altered := func(from, to string) []byte { return resealed(bytes.Replace(data, []byte(from), []byte(to), 1)) }
	for _, c := range []struct {
		want string
		file []byte
	}{
		{"not a drl-trade model", nil},
		{"not a drl-trade model", []byte("Date,Close\n2020-01-02,100\n")},
		{"cut short", data[:len(data)-1]},
		{"format version 2", altered(`"version":"1"`, `"version":"2"`)},
		{"--hidden must be", altered(`hidden\":[2]`, `hidden\":[0]`)},
		{"of shape [1 3]", altered(`hidden\":[2]`, `hidden\":[3]`)},
		{"not finite", resealed(append(slices.Clone(data[:len(data)-4]), 0, 0, 0xc0, 0x7f))},
	} {
		path := filepath.Join(t.TempDir(), "model")
		if err := os.WriteFile(path, c.file, 0o600); err != nil {
			t.Fatal(err)
		}
		if _, err := LoadModel(path); err == nil || !strings.Contains(err.Error(), c.want) || !strings.HasPrefix(err.Error(), path) {
			t.Errorf("got %v, want the path and %q", err, c.want)
		}
	}
}

func TestAFileCannotClaimMemoryThatItDoesNotFill(t *testing.T) {
	network := trained(t, toyTraining(t, "dqn", 1))
	network.settings.Hidden = []int{4096, 4096}
	data := bytesOf(t, network)
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	_, err := ParseModel(data)
	runtime.ReadMemStats(&after)
	if allocated := after.TotalAlloc - before.TotalAlloc; err == nil || allocated > 1<<20 {
		t.Errorf("allocated %d bytes, %v", allocated, err)
	}
}

// FuzzParseModel mends each file's header length and checksum, which would otherwise stop nearly all of them.
func FuzzParseModel(f *testing.F) {
	var seeds [][]byte
	for _, agent := range discreteAgents {
		seeds = append(seeds, tinyModel(f, agent))
	}
	actor := presetOf(f, "d4pg", "")
	actor.Hidden, actor.Quantiles = []int{2}, 2
	seeds = append(seeds, bytesOf(f, newRun(Training{Settings: actor, Problem: ProblemOf(classic.Pendulum().Spec())}).online))
	for _, data := range seeds {
		end := headerStart + binary.LittleEndian.Uint64(data)
		f.Add(data[headerStart:end], data[end:])
	}
	f.Fuzz(func(t *testing.T, header, body []byte) {
		length := binary.LittleEndian.AppendUint64(nil, uint64(len(header)))
		model, err := ParseModel(resealed(slices.Concat(length, header, body)))
		if err != nil {
			return
		}
		for _, network := range model.Networks {
			bytesOf(t, network)
			if problem := network.Problem(); problem.Actions > 0 {
				p := network.NewPredictor()
				p.Predict(make([]float32, problem.Shape.Size()))
				p.Return(new(risk.Distribution), 0, problem.Actions-1)
				p.Outcome(new(risk.Distribution), 0)
			}
		}
	})
}
