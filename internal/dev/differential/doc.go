// Package differential generates random layers and calls, and compares what
// `hookpkg explain` says with what the real Claude Code does. One test compares
// the hooks that fire, and the other the permission decisions.
//
//	go test -tags realclient ./internal/dev/differential -v -calls 1000 -seed 1
//
// A disagreement is printed with its reason. With -keep DIR its world is also
// written there as a case, ready to be cut down and recorded.
package differential
