package bridge_test

import (
	"context"
	"errors"
	"io"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/drl-trade/drl-trade/market/classic"
	"github.com/drl-trade/drl-trade/market/env"
	"github.com/drl-trade/drl-trade/market/env/bridge"
	"github.com/drl-trade/drl-trade/market/env/envtest"
)

func TestAServedEnvironmentConformsAtTheOtherEnd(t *testing.T) {
	for name, newEnv := range map[string]func() env.Env{"cartpole": classic.CartPole, "pendulum": classic.Pendulum} {
		t.Run(name, func(t *testing.T) {
			requests, toServer := io.Pipe()
			answers, toClient := io.Pipe()
			served := make(chan error)
			go func() {
				served <- bridge.Serve(t.Context(), requests, toClient, bridge.Host{Name: name, NewEnv: newEnv})
			}()
			peer, err := bridge.Connect(t.Context(), answers, toServer, time.Minute)
			if err != nil {
				t.Fatal(err)
			}
			envtest.Run(t, peer.NewEnv)
			world := peer.NewEnv()
			if world.Reset(rand.New(rand.NewPCG(1, 2))); env.Err(world) != nil || peer.Name() != name {
				t.Errorf("%q ends with %v", peer.Name(), env.Err(world))
			}
			if peer.Close(); <-served != nil {
				t.Error("the server failed")
			}
		})
	}
}

// counter sums its actions, and ends at 3.
type counter struct{ sum int }

func (*counter) Spec() env.Spec               { return env.Spec{Features: 1, Actions: 3} }
func (c *counter) Reset(*rand.Rand) []float32 { c.sum = 0; return []float32{0.1} }
func (c *counter) Info() map[string]any       { return map[string]any{"sum": c.sum} }
func (c *counter) Step(a env.Action) env.Step {
	c.sum += a.Index
	return env.Step{Observation: []float32{float32(c.sum)}, Terminated: c.sum >= 3}
}

func TestTheServerAnswersEveryLine(t *testing.T) {
	dialogue := [][2]string{
		{`{"op":"spec"}`, `{"protocol":1,"features":1,"feature_names":["sum"],"actions":3}`},
		{`{"op":"step","action":1}`, `{"error":"no episode is in progress: reset first"}`},
		{`{"op":"reset"}`, `{"observation":[0.1],"info":{"sum":0}}`},
		{`{"op":"reset","env":7,"seed":0}`, `{"observation":[0.1],"info":{"sum":0}}`},
		{`{"op":"step","action":3}`, `{"error":"\"action\" must be a whole number from 0 to 2"}`},
		{`{"op":"step","action":2}`, `{"observation":[2],"reward":0,"terminated":false,"truncated":false,"info":{"sum":2}}`},
		{`{"op":"step","env":7,"action":1}`, `{"observation":[1],"reward":0,"terminated":false,"truncated":false,"info":{"sum":1}}`},
		{`{"op":"step","env":0,"action":1}`, `{"observation":[3],"reward":0,"terminated":true,"truncated":false,"info":{"sum":3}}`},
		{`{"op":"step","action":1}`, `{"error":"no episode is in progress: reset first"}`},
		{`{"op":"reset","packed":true}`, `{"packed":"zczMPQ==","info":{"sum":0}}`}, // 0.1 is 0x3dcccccd.
		{`{"op":"step","action":2}`, `{"packed":"AAAAQA==","reward":0,"terminated":false,"truncated":false,"info":{"sum":2}}`},
		{`{"op":"reset","env":-1}`, `{"error":"\"env\" must be from 0 to 9999"}`},
		{``, `{"error":"\"\" is not a JSON object: print anything else on standard error"}`},
	}
	var in, got, want strings.Builder
	for _, turn := range dialogue {
		in.WriteString(turn[0] + "\r\n")
		want.WriteString(turn[1] + "\n")
	}
	host := bridge.Host{NewEnv: func() env.Env { return new(counter) }, FeatureNames: []string{"sum"}}
	if err := bridge.Serve(t.Context(), strings.NewReader(in.String()), &got, host); err != nil || got.String() != want.String() {
		t.Errorf("%v, and the answers\n%swant\n%s", err, &got, &want)
	}
}

func TestControlsAreAListOfNumbers(t *testing.T) {
	step := func(action string) string {
		var out strings.Builder
		in := strings.NewReader(`{"op":"reset","seed":1}` + "\n" + `{"op":"step","action":` + action + "}")
		if err := bridge.Serve(t.Context(), in, &out, bridge.Host{NewEnv: classic.Pendulum}); err != nil {
			t.Fatal(err)
		}
		return out.String()
	}
	want := step("[2]")
	for _, same := range []string{" [ 2e0 ] ", "[99]", `[2],"env":0`} {
		if got := step(same); got != want || strings.Contains(got, "error") {
			t.Errorf("%s got %s", same, got)
		}
	}
	for _, bad := range []string{"2", "[]", "[1,2]", "[[1]]", `["1"]`, "[null]", "[1e999]", "[nan]", "[-inf]", "null"} {
		if got := step(bad); !strings.Contains(got, "finite number") {
			t.Errorf("%s got %s", bad, got)
		}
	}
}

// playAgainst takes one step with a peer that says what is given.
func playAgainst(ctx context.Context, answers io.Reader, timeout time.Duration) error {
	peer, err := bridge.Connect(ctx, answers, io.Discard, timeout)
	if err != nil {
		return err
	}
	defer peer.Close()
	world := peer.NewEnv()
	world.Reset(rand.New(rand.NewPCG(1, 2)))
	if step := world.Step(env.Action{}); !step.Done() {
		return errors.New("the episode goes on")
	}
	return env.Err(world)
}

const (
	opening = `{"protocol":1,"features":2,"actions":2}` + "\n" + `{"observation":[0,1]}` + "\n"
	flags   = `,"terminated":false,"truncated":false}`
)

func TestAFaultyPeerGetsAClearError(t *testing.T) {
	for answers, want := range map[string]string{
		``:                            `on "spec": it ended without an answer`,
		`Loading...`:                  `"Loading..." is not a JSON object`,
		`{"features":2,"actions":2}`:  `"protocol" must be 1`,
		`{"protocol":1,"features":2}`: `either a count of "actions"`,
		`{"protocol":1,"features":1,"low":[-Infinity],"high":[1]}`: `-Infinity is not a finite number`,
		`{"protocol":1,"features":1,"low":[2],"high":[1]}`:         `"low" above "high"`,
		opening:                         `on "step": it ended without an answer`,
		opening + `{"error":"no fuel"}`: `on "step": no fuel`,
		opening + `{"observation":[0, NaN],"reward":1` + flags:   `NaN is not a finite number`,
		opening + `{"observation":[0,null],"reward":1` + flags:   `null is not a finite number`,
		opening + `{"observation":[0,1e39],"reward":1` + flags:   `1e39 is not a finite number`,
		opening + `{"observation":[0],"reward":1` + flags:        `has 1 numbers, not 2`,
		opening + `{"observation":[0,1],"reward":NaN` + flags:    `NaN is not a finite number`,
		opening + `{"observation":[0,1],"reward":null` + flags:   `"reward" must be a finite number`,
		opening + `{"observation":[0,1],"reward":"1"` + flags:    `: "reward" cannot be a JSON string`,
		opening + `{"observation":[0,1],"reward":1,"done":true}`: `"terminated" and "truncated"`,
	} {
		if err := playAgainst(t.Context(), strings.NewReader(answers), time.Minute); !errors.Is(err, bridge.ErrPeer) || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", answers, err, want)
		}
	}
}

func TestWaitingForAPeerEnds(t *testing.T) {
	silence, writer := io.Pipe()
	defer func() { _ = writer.Close() }()
	if err := playAgainst(t.Context(), silence, time.Millisecond); !errors.Is(err, bridge.ErrPeer) || !strings.Contains(err.Error(), "no answer in 1ms") {
		t.Errorf("after the timeout: %v", err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if err := playAgainst(ctx, silence, time.Hour); !errors.Is(err, context.Canceled) {
		t.Errorf("after Ctrl-C: %v", err)
	}
}
