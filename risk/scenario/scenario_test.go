package scenario

import (
	"math"
	"math/rand/v2"
	"reflect"
	"runtime"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/drl-trade/drl-trade/internal/approx"
	"github.com/drl-trade/drl-trade/risk"
	"github.com/drl-trade/drl-trade/risk/forecast"
)

// small is a volatility at which compounding is too slight to spoil a closed form.
const small = 0.00005

// fitted takes returns by asset and bar, with NaN before a listing.
func fitted(t *testing.T, returns [][]float64, weights ...float64) *Model {
	t.Helper()
	model, err := Fit(tracksOf(returns), weights)
	if err != nil {
		t.Fatal(err)
	}
	return model
}

func tracksOf(returns [][]float64) []Track {
	return Follow(len(returns), func(asset int) []forecast.Bar {
		bars := make([]forecast.Bar, len(returns[asset]))
		for t, r := range returns[asset] {
			if !math.IsNaN(r) {
				bars[t] = forecast.Bar{Priced: true, Listed: true, Return: r}
			}
		}
		return bars
	})
}

// market draws each bar's returns, in units of small.
func market(bars int, draw func(bar int, rng *rand.Rand) []float64) (returns [][]float64) {
	rng := rand.New(rand.NewPCG(1, 2))
	for bar := range bars {
		for asset, r := range draw(bar, rng) {
			if bar == 0 {
				returns = append(returns, nil)
			}
			returns[asset] = append(returns[asset], small*r)
		}
	}
	return returns
}

func near(t *testing.T, name string, got, want, share float64) {
	t.Helper()
	if !approx.Equal(got, want, share*math.Abs(want)) {
		t.Errorf("%s = %.4g, want %.4g within %g%%", name, got, want, 100*share)
	}
}

func normalTail(deviation float64) forecast.Tail {
	return forecast.Tail{VaR: 1.644854, CVaR: 2.062713}.Times(deviation)
}

// studentMixing turns a normal draw into Student's t with 6 degrees of freedom.
func studentMixing(uniform func() float64) float64 {
	return math.Sqrt(-3 / math.Log(uniform()*uniform()*uniform()))
}

// evenDraws gives the coordinates of one point of a Kronecker sequence. A history made of such
// points, shuffled, has its law almost exactly, so that what is left is the method's own error.
func evenDraws(point int) func() float64 {
	primes := []float64{2, 3, 5, 7, 11, 13, 17}
	return func() float64 {
		_, u := math.Modf(float64(point+1) * math.Sqrt(primes[0]))
		primes = primes[1:]
		return u
	}
}

// studentSum is the 5% tail of a sum of such draws.
func studentSum(bars int) forecast.Tail {
	law, rng := distuv.StudentsT{Sigma: 1, Nu: 6}, rand.New(rand.NewPCG(3, 4))
	switch q := law.Quantile(0.95); bars {
	case 1:
		return forecast.Tail{VaR: q, CVaR: (6 + q*q) / 5 * law.Prob(q) / 0.05}
	case 252:
		return normalTail(math.Sqrt(252 * law.Variance()))
	}
	sums := make([]float64, 100_000)
	for i := range len(sums) * bars {
		sums[i/bars] += studentMixing(rng.Float64) * rng.NormFloat64()
	}
	return forecast.TailOf(risk.Empirical(sums), 0.05)
}

func TestKnownAnswersOnEllipticalMarkets(t *testing.T) {
	// Each asset is its loading times a common draw, plus one of its own. So with weights w, the
	// portfolio's loading is 0.5·1 + 0.7·2 − 0.3·1.5 = 1.45, and its variance 1.45² + w·w = 2.9325.
	loadings, weights := []float64{1, 2, 1.5}, []float64{0.5, 0.7, -0.3}
	const loading, variance = 1.45, 2.9325
	laws := map[string]struct {
		mixing func(func() float64) float64
		tail   func(bars int) forecast.Tail
	}{
		"normal":  {func(func() float64) float64 { return 1 }, func(bars int) forecast.Tail { return normalTail(math.Sqrt(float64(bars))) }},
		"student": {studentMixing, studentSum},
	}
	for name, law := range laws {
		t.Run(name, func(t *testing.T) {
			order := rand.New(rand.NewPCG(1, 2)).Perm(MostBars)
			returns := market(MostBars, func(t int, _ *rand.Rand) (bar []float64) {
				uniform := evenDraws(order[t])
				common, mixing := distuv.UnitNormal.Quantile(uniform()), law.mixing(uniform)
				for _, l := range loadings {
					bar = append(bar, mixing*(l*common+distuv.UnitNormal.Quantile(uniform())))
				}
				return bar
			})
			horizons := []int{1, 10, 21, 252}
			s := fitted(t, returns, weights...).Simulate(Options{Horizons: horizons})
			for _, bars := range horizons {
				got, want := s.Estimate(bars, 0.05), law.tail(bars).Times(small*math.Sqrt(variance))
				t.Logf("%d bars: VaR %.3f and CVaR %.3f of the truth", bars, got.VaR/want.VaR, got.CVaR/want.CVaR)
				near(t, "VaR", got.VaR, want.VaR, 0.03)
				near(t, "CVaR", got.CVaR, want.CVaR, 0.03)
				near(t, "chance of loss", got.ChanceOfLoss, 0.5, 0.03)
			}
			cvar := law.tail(1).CVaR * small * math.Sqrt(variance)
			for i, got := range s.Parts.Contributions(0.05) {
				near(t, "contribution", got, cvar*weights[i]*(loadings[i]*loading+weights[i])/variance, 0.03)
			}
		})
	}
}

func pair(bars int, correlation func(bar int) float64) [][]float64 {
	return market(bars, func(bar int, rng *rand.Rand) []float64 {
		z, rho := rng.NormFloat64(), correlation(bar)
		return []float64{z, rho*z + math.Sqrt(1-rho*rho)*rng.NormFloat64()}
	})
}

func always(value float64) func(int) float64 { return func(int) float64 { return value } }

func TestPartsAgreeWithTheWhole(t *testing.T) {
	model := fitted(t, pair(1503, always(0.8)), 1, -0.3)
	for _, bars := range []int{1, 10} {
		s := model.Simulate(Options{Horizons: []int{bars, 21}, Paths: 2000})
		cvar, parts := s.Estimate(bars, 0.025).CVaR, s.Parts.Contributions(0.025)
		near(t, "the sum of contributions", floats.Sum(parts), cvar, 1e-9)
		if !(parts[1] < 0) {
			t.Errorf("the hedge contributes %g", parts[1])
		}
		near(t, "the change on closing a little", cvar-s.Parts.Trimmed(1e-6, 0.025)[0], 1e-6*parts[0], 1e-3)
		share, _ := s.Parts.Within(cvar/4, 0.025, []bool{false, false})
		near(t, "the share within a quarter", share, 0.25, 1e-4)
		// Against a frozen long position, the hedge is best kept whole.
		share, _ = s.Parts.Within(cvar/4, 0.025, []bool{true, false})
		near(t, "the share of the hedge", share, 1, 1e-4)
	}
}

func TestThreadsChangeNothing(t *testing.T) {
	simulate := func(threads int, seed uint64) *Scenarios {
		defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(threads))
		return fitted(t, pair(300, always(0.5)), 0.5, 0.5).Simulate(Options{Horizons: []int{5}, Paths: 2000, Seed: seed})
	}
	if one := simulate(1, 1); !reflect.DeepEqual(one, simulate(7, 1)) || reflect.DeepEqual(one, simulate(1, 2)) {
		t.Error("the seed alone must fix the scenarios")
	}
}

func TestSamplingErrorIsTheSpreadOverSeeds(t *testing.T) {
	const seeds = 100
	model, vars, cvars := fitted(t, pair(3000, always(0)), 1, 1), []float64{}, []float64{}
	var stated forecast.Tail
	for seed := range uint64(seeds) {
		e := model.Simulate(Options{Horizons: []int{5}, Paths: 2000, Seed: seed}).Estimate(5, 0.05)
		vars, cvars = append(vars, e.VaR), append(cvars, e.CVaR)
		stated.VaR, stated.CVaR = stated.VaR+e.Error.VaR/seeds, stated.CVaR+e.Error.CVaR/seeds
	}
	near(t, "the VaR's error", stated.VaR, risk.Empirical(vars).StdDev(), 0.25)
	near(t, "the CVaR's error", stated.CVaR, risk.Empirical(cvars).StdDev(), 0.25)
}

func cvarOf(m *Model, bars int) float64 {
	return m.Simulate(Options{Horizons: []int{bars}, Paths: 10_000}).Estimate(bars, 0.05).CVaR
}

func TestALateListingStillHedges(t *testing.T) {
	returns := pair(3000, always(0.95))
	for bar := range 2700 {
		returns[1][bar] = math.NaN()
	}
	// Taken as flat or as independent before its listing, the hedge would leave over three times this.
	near(t, "CVaR", cvarOf(fitted(t, returns, 1, -1), 1), normalTail(small*math.Sqrt(2-2*0.95)).CVaR, 0.25)
}

func TestAMarketThatFollowsABarLaterMovesWithItsLeader(t *testing.T) {
	yesterday := 0.0
	returns := market(5000, func(_ int, rng *rand.Rand) []float64 {
		bar := []float64{rng.NormFloat64(), yesterday}
		yesterday = bar[0]
		return bar
	})
	// Over 21 bars, 20 draws count twice and 2 once. Rows drawn singly would give 28% less.
	near(t, "CVaR", cvarOf(fitted(t, returns, 1, 1), 21), normalTail(small*math.Sqrt(20*4+2)).CVaR, 0.08)
}

func TestAHedgeThatHasStoppedWorkingIsNotCountedOn(t *testing.T) {
	returns := pair(4000, func(bar int) float64 { return math.Copysign(0.7, float64(bar-3600)) })
	model := fitted(t, returns, 1, 0.5)
	near(t, "CVaR", cvarOf(model, 1), normalTail(small*math.Sqrt(1.25+0.7)).CVaR, 0.15)
	if parts := model.Simulate(Options{Horizons: []int{1}}).Parts.Contributions(0.05); !(parts[1] > parts[0]/4) {
		t.Errorf("contributions = %v, but the true ones are as 1.35 to 0.6", parts)
	}
}

func TestAStormRaisesRiskAndFades(t *testing.T) {
	garch := forecast.GARCH{Omega: 0.02, Alpha: 0.02, Gamma: 0.12, Beta: 0.9, Variance: 1}
	returns := market(3000, func(bar int, rng *rand.Rand) []float64 {
		if bar == 2980 {
			garch.Variance = 25
		}
		r := garch.Volatility() * rng.NormFloat64()
		garch.Observe(r)
		return []float64{r}
	})
	s := fitted(t, returns, 1).Simulate(Options{Horizons: []int{1, 21, 252}, Paths: 10_000})
	day, month, year := s.Returns(1), s.Returns(21), s.Returns(252)
	near(t, "today's volatility", day.StdDev(), small*garch.Volatility(), 0.3)
	if !(year.StdDev() < 0.9*math.Sqrt(252)*day.StdDev()) {
		t.Errorf("a year's deviation of %g keeps the day's %g", year.StdDev(), day.StdDev())
	}
	if depth := month.CVaR(0.01) / month.StdDev(); !(depth > 2.9) {
		t.Errorf("a month's 1%% CVaR is %.2f deviations, near the 2.67 of a volatility that stands still", depth)
	}
}

func TestPositionsDrift(t *testing.T) {
	returns := pair(5000, always(0))[:1]
	floats.Scale(0.03/small, returns[0])
	// The price is lognormal: a long position loses less than all, and a short one more.
	spread := 0.03 * math.Sqrt(252)
	for _, side := range []float64{1, -1} {
		got := fitted(t, returns, side).Simulate(Options{Horizons: []int{252}, Paths: 20_000}).Estimate(252, 0.05).VaR
		near(t, "VaR", got, -side*math.Expm1(-side*1.644854*spread-spread*spread/2), 0.06)
	}
}

func TestHindcastsAreWhatWasForecastThen(t *testing.T) {
	returns := market(1500, func(bar int, rng *rand.Rand) []float64 {
		size := 2 + math.Sin(float64(bar)/40)
		return []float64{size * rng.NormFloat64(), size * rng.NormFloat64()}
	})
	got := fitted(t, returns, 0.6, -0.4).Hindcasts([]int{1299}, 0.01)[0]
	then := fitted(t, [][]float64{returns[0][:1300], returns[1][:1300]}, 0.6, -0.4).Simulate(Options{Horizons: []int{1}})
	near(t, "VaR", got.VaR, then.Estimate(1, 0.01).VaR, 1e-9)
	near(t, "the outcome", got.Realised, 0.6*returns[0][1300]-0.4*returns[1][1300], 1e-12)
}

func TestAShortHistoryIsRefused(t *testing.T) {
	for bars, refused := range map[int]bool{1: true, LeastPrices - 1: true, LeastPrices: false} {
		if _, err := Fit(tracksOf(pair(bars, always(0))), []float64{1, 1}); (err != nil) != refused {
			t.Errorf("%d prices: %v", bars, err)
		}
	}
}
