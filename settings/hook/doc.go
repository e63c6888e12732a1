// Package hook does with loaded hooks what Claude Code does: it picks the
// handlers that fire for one occurrence of an event, runs them, reads their
// answers and combines these into an outcome.
//
// Start with [NewSession], and describe what happens with [Session.Occur]. Then
// [Session.Explain] says which handlers fire and why, without running any, and
// [Session.Run] runs them. [NeverReasons] says why a handler can never fire.
//
// Names in comments such as "if-bash-prefix" are recorded cases.
package hook
