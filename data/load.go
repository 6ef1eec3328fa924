package data

import (
	"fmt"
	"io"
	"path/filepath"
	"slices"
)

// Load reads price files, or the built-in sample if there are no paths, and
// aligns their assets on the times at which any has a bar. The path "-" is
// standard input. It leaves out the bars that are certainly wrong, and does not call Tradable.
func Load(paths []string, options Options) (*Prices, error) {
	o, err := options.check()
	if err != nil {
		return nil, err
	}
	if len(paths) == 0 {
		return loadSample(o)
	}
	var files []*priceFile
	assets := 0
	for _, path := range paths {
		f, err := readPath(path, o.Stdin, func(name string, r io.Reader) (*priceFile, error) { return readPriceFile(name, r, o) })
		if err != nil {
			return nil, err
		}
		if i := slices.IndexFunc(files, func(g *priceFile) bool { return g.source.Name == f.source.Name }); i >= 0 {
			return nil, Usagef("%s is given twice", f.source.Name)
		}
		if assets += len(f.series); assets > MaxAssets && len(o.Assets) == 0 {
			return nil, inFile(f.source.Name, errTooManyAssets)
		}
		files = append(files, f)
	}
	return assemble(files, o)
}

// assemble chooses the files' assets and aligns them.
func assemble(files []*priceFile, o settings) (*Prices, error) {
	if err := nameApart(files); err != nil {
		return nil, err
	}
	chosen, err := choose(files, o.Assets)
	if err != nil {
		return nil, err
	}
	p := &Prices{}
	used := slices.DeleteFunc(slices.Clone(files), func(f *priceFile) bool { return len(f.series) == 0 })
	if p.Clock, err = commonClock(used); err != nil {
		return nil, err
	}
	for _, f := range files {
		if err := f.keepBars(o.end); err != nil {
			return nil, inFile(f.source.Name, err)
		}
		p.Sources, p.Notes = append(p.Sources, f.source), append(p.Notes, f.notes...)
	}
	if chosen, err = p.withBars(chosen, o); err != nil {
		return nil, err
	}
	if err := p.align(chosen, o.Features); err != nil {
		return nil, err
	}
	for k, s := range chosen {
		a := &p.Assets[k]
		a.lines, a.Adjusted = p.linesOf(s), a.Adjusted || p.Clock == Dates && s.adjustedByDefault()
	}
	if err := p.judge(o); err != nil {
		return nil, err
	}
	return p, nil
}

// nameApart names assets after their files where two files use one name.
func nameApart(files []*priceFile) error {
	fileStem := func(f *priceFile) string { return stem(f.source.Name) }
	folderAndStem := func(f *priceFile) string { return filepath.Base(filepath.Dir(f.source.Name)) + "/" + fileStem(f) }
	for _, rename := range []func(*priceFile) string{fileStem, folderAndStem, nil} {
		owners := map[string][]*series{}
		for _, f := range files {
			for _, s := range f.series {
				owners[s.name] = append(owners[s.name], s)
			}
		}
		for _, f := range files {
			for _, s := range f.series {
				switch rivals := owners[s.name]; {
				case len(rivals) == 1:
				case rename == nil || len(f.series) > 1:
					return fmt.Errorf("%s is in both %s and %s; keep it in one of them", s.name, rivals[0].file.source.Name, rivals[1].file.source.Name)
				default:
					s.name = rename(f)
				}
			}
		}
	}
	return nil
}

// choose returns the wanted series in the order asked for, and leaves the files only those.
func choose(files []*priceFile, wanted []string) ([]*series, error) {
	var every []*series
	var names, inFiles []string
	for _, f := range files {
		start := len(names)
		for _, s := range f.series {
			every, names = append(every, s), append(names, s.name)
		}
		if inFiles = append(inFiles, f.names...); f.names == nil {
			inFiles = append(inFiles, names[start:]...)
		}
	}
	if len(wanted) == 0 {
		return every, nil
	}
	picked, err := pick(names, wanted, inFiles)
	if err != nil {
		return nil, err
	}
	chosen := gather(every, picked)
	for _, f := range files {
		f.series = slices.DeleteFunc(f.series, func(s *series) bool { return !slices.Contains(chosen, s) })
	}
	return chosen, nil
}

// withBars leaves out assets without a bar, unless they were asked for or are all that a file has.
func (p *Prices) withBars(chosen []*series, o settings) ([]*series, error) {
	var full []*series
	var empty []string
	for _, s := range chosen {
		if len(s.rows) > 0 {
			full = append(full, s)
			continue
		}
		needed := len(o.Assets) > 0 || all(s.file.series, func(s *series) bool { return len(s.rows) == 0 })
		switch {
		case needed && o.To != "":
			return nil, Usagef("%s has no bar up to --to %s", s.name, printable(o.To))
		case needed:
			return nil, inFile(s.file.source.Name, fmt.Errorf("%w for %s", errNoPrices, s.name))
		}
		empty = append(empty, s.name)
	}
	if len(full) == 0 {
		return nil, inFile(p.Sources[0].Name, errNoPrices)
	}
	if len(empty) > 0 {
		p.Notes = append(p.Notes, fmt.Sprintf("Left out for having no price: %s.", listed(empty, 10)))
	}
	return full, nil
}
