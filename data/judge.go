package data

import "slices"

// judge applies the user's answers, and leaves out what is certainly wrong. What is still open is Tradable's to list.
//
// What is left out unasked is decided by the bars up to it, or else the run stops. So
// later rows may stop a run, but change no earlier decision.
func (p *Prices) judge(o settings) error {
	if err := p.answer(o.Remembered, o.requests); err != nil {
		return err
	}
	for i := range p.Assets {
		a := &p.Assets[i]
		p.omitOtherUnits(a)
		p.omitFrozen(a)
		p.omitWildOpens(a)
	}
	if slices.ContainsFunc(p.Assets, func(a Asset) bool { return len(a.Omissions) > 0 }) {
		p.closeUp()
	}
	return nil
}
