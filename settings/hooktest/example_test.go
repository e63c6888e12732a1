package hooktest_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/hookpkg/hookpkg/settings"
	"github.com/hookpkg/hookpkg/settings/hooktest"
)

func Example() {
	ctx := context.Background()
	project, err := filepath.Abs(filepath.Join("testdata", "guard"))
	if err != nil {
		log.Fatal(err)
	}
	files, err := hooktest.Find(ctx, settings.Paths{Start: project}, nil)
	if err != nil {
		log.Fatal(err)
	}
	runner := &hooktest.Runner{Environ: os.Environ()}
	for _, file := range files {
		for _, fault := range file.Faults {
			fmt.Println(fault)
		}
		for _, test := range file.Tests {
			report, err := runner.Run(ctx, test)
			if err != nil {
				log.Fatal(err)
			}
			fmt.Printf("%s: %q\n", test.Name, report.Problems)
		}
	}
	// Output:
	// a forced push is refused: []
	// a reset is refused: ["expected deny, got none"]
}
