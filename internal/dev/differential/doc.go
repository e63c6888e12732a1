// Package differential holds one test, which generates random layers and calls and
// compares what `hookpkg explain` says will fire with what the real Claude Code fires.
//
//	go test -tags realclient ./internal/dev/differential -v -calls 1000 -seed 1
//
// A disagreement is printed with its handlers. With -keep DIR its world is also
// written there as a case, ready to be cut down and recorded.
package differential
