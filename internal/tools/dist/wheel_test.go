package main

import (
	"archive/zip"
	"bytes"
	"io/fs"
	"strings"
	"testing"

	"github.com/drl-trade/drl-trade/internal/version"
)

func TestEveryPlatformsWheelHoldsThePackageAndTheProgram(t *testing.T) {
	t.Chdir("../../..")
	release := "drl_trade-" + version.Number
	for _, text := range everyPlatform {
		var p platform
		p.os, p.arch, _ = strings.Cut(text, "/")
		name, contents, err := p.wheel(member{"program", 0o755, []byte("abc")}, member{name: "notices"})
		if err != nil || strings.HasSuffix(name, "-.whl") {
			t.Fatalf("%s: %s: %v", text, name, err)
		}
		wheel, err := zip.NewReader(bytes.NewReader(contents), int64(len(contents)))
		if err != nil {
			t.Fatal(err)
		}
		record, err := fs.ReadFile(wheel, release+".dist-info/RECORD")
		for _, want := range []string{
			"drl_trade/__init__.py,", "drl_trade/py.typed,",
			release + ".data/scripts/program,sha256=ungWv48Bz-pBQUDeXa4iI7ADYaOWF3qctBD_YfIAFa0,3\n",
		} {
			if !bytes.Contains(record, []byte(want)) {
				t.Errorf("%s lacks %s: %v", name, want, err)
			}
		}
	}
}
