package cli

import (
	"context"
	"strings"
)

// recoverFirst finishes what a killed hookpkg left, for a command that writes
// something other than bundles. That command can work even if this fails.
func (a *app) recoverFirst(ctx context.Context, dryRun bool) {
	r := a.newRegistry(dryRun)
	defer r.Close()
	finished, files, err := r.RecoverOwn(ctx)
	if err != nil {
		a.warn("%v", err)
	}
	for _, file := range files {
		finished = append(finished, a.short(file))
	}
	if len(finished) > 0 {
		a.errOut.Wrap("", "Finished an interrupted change of "+strings.Join(finished, ", ")+".")
	}
}
