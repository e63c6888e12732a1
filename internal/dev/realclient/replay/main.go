//go:build realclient

// Replay plays the recordings to the real Claude Code, and reports or records where
// it now behaves differently.
//
//	go run -tags realclient ./internal/dev/realclient/replay [-client VERSION] [-record] [FILE...]
//
// Without files it plays every recording. To follow a new release, replay
// against it, read the differences, record, and fix what the tests then show.
// To add a case, write it without "observed" and record it.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"path/filepath"

	"github.com/google/go-cmp/cmp"

	"github.com/hookpkg/hookpkg/internal/dev/realclient"
	"github.com/hookpkg/hookpkg/internal/dev/recording"
)

// attempts is how often a case may differ before that counts. Cases with
// timeouts or background hooks depend on the machine's load.
const attempts = 3

func main() {
	version := flag.String("client", realclient.Version, "Claude Code's `version` on npm")
	record := flag.Bool("record", false, "write what is observed into the files")
	flag.Parse()

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := run(ctx, os.Stdout, *version, *record, flag.Args())
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "replay:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, out io.Writer, version string, record bool, paths []string) error {
	client, err := realclient.Install(ctx, version)
	if err != nil {
		return err
	}
	if len(paths) == 0 {
		paths = allRecordings()
	}
	var differ, broken int
	for _, path := range paths {
		seen, diff, err := replay(ctx, client, path)
		if err == nil && record {
			err = rewrite(path, seen)
		}
		switch {
		case ctx.Err() != nil:
			return ctx.Err()
		case err != nil:
			broken++
			_, _ = fmt.Fprintf(out, "%s: %v\n", path, err)
		case diff != "":
			differ++
			_, _ = fmt.Fprintf(out, "%s (-recorded +now):\n%s", path, diff)
		}
	}
	summary := fmt.Sprintf("version %s: %d the same, %d different, %d not played", version, len(paths)-differ-broken, differ, broken)
	if broken > 0 || differ > 0 && !record {
		return errors.New(summary)
	}
	_, err = fmt.Fprintln(out, summary)
	return err
}

func allRecordings() []string {
	paths, _ := filepath.Glob(filepath.Join(recording.Dir(), "*", "*", "*.json")) // the pattern is well formed
	return paths
}

// replay plays the case in one file, and returns how that differs from its recording.
func replay(ctx context.Context, client *realclient.Client, path string) (seen *realclient.Observation, diff string, err error) {
	c, err := recording.Read(path)
	if err != nil {
		return nil, "", err
	}
	for range attempts {
		if seen, err = client.Play(ctx, c); err != nil {
			continue
		}
		c.Observed.Client = seen.Client
		if diff = cmp.Diff(c.Observed, seen.Observed); diff == "" {
			break
		}
	}
	return seen, diff, err
}
