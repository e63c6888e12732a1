// Package schema states what Claude Code accepts. It parses files into handlers
// that know their position, and says how much Claude Code drops for each fault.
//
// The entry points are [Format.ReadFS] and [Format.Parse] for a file, the tables
// [Events], [Tools] and [Keys], and [JSON] for the JSON Schemas derived from them.
// [Text], [Node] and [FS] are the types that the other packages share.
//
// Throughout this module, a name in parentheses in a comment, such as
// (managed-drop-ins), is a recording of Claude Code that shows the behaviour.
package schema
