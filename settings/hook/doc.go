// Package hook does with loaded hooks what the client does: it picks the
// handlers that fire for one occurrence of an event, runs them, reads their
// answers and combines these into an outcome.
//
// Names in comments such as "if-bash-prefix" are recorded cases.
package hook
